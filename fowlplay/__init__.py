"""A client, agents and a practice server for the Angry Birds AI Competition."""
