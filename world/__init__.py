"""The game as data and rules."""
