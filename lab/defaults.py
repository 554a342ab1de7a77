"""Defaults that the command line shows too. Nothing is imported here, so that `--help` stays quick."""

PATIENCE = 120
"""Seconds of silence after which a client counts as hung."""
ROLLOUTS_A_SHOT = 200
"""In an evaluation: about a second of one core."""
LOCAL_SHOTS = 2000
"""To train on, when nothing else is given."""
