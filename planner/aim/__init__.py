"""From a point to the shot that hits it."""
