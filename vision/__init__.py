"""From a picture to a scene, page, score, trail and motion."""
