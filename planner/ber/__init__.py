"""AngryBER's view of a scene: its tree, the targets in reach, and the taps."""
