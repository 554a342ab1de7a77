"""A round as a page or an animation, afterwards or live."""
