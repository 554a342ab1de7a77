"""Drafts in the manner of the competition's finals."""
