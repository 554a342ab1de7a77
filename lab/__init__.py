"""All that runs between competitions."""
