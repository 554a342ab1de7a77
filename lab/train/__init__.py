"""All that is trained or fitted: the ensemble, the value model, the modules, the physics and vision."""
