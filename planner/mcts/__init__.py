"""Anytime tree search with five modules that switch independently, for any game with a forward model."""
