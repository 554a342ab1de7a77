"""Levels from screenshots, from Science Birds files and from a seed."""
