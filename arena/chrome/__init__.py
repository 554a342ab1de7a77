"""The level format of Angry Birds Chrome, in which the competition's organisers publish their levels."""
