"""From a scene to the shots that are possible in it."""
