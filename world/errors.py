"""The error that every package raises for bad input."""


class InputError(Exception):
    """A file or an option cannot be used. The message is one line that names the cause."""
