"""Our agents and any other clients, on the same levels and seeds."""
