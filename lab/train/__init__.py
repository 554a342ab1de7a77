"""All that is trained or fitted: the ensemble, the value model, the physics and vision."""
