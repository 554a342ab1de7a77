"""Fits the world model to shots that were really played."""
