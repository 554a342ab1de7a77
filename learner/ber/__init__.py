"""AngryBER's regression ensemble."""
