"""All that runs during a competition."""
