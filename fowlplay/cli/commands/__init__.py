"""A file for each command, with its options and its work.

All are imported for `--help`, so each imports what is slow only once it runs.
"""
