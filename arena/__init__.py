"""A local competition server."""
