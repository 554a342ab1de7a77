"""Rounds through a proxy that misbehaves."""
