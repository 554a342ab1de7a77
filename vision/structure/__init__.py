"""The blocks, crates, props and hills of a picture, and the zoom that it was taken at."""

from vision.structure.reading import Structure, read_structure
from vision.structure.standing import make_stand

__all__ = ["Structure", "make_stand", "read_structure"]
