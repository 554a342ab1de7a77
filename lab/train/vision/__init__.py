"""Trains vision's two networks and fits its digits."""
