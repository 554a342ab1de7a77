"""Local rounds, with pixels and without."""
