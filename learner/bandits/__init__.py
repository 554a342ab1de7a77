"""Naive Sampling, which learns the settings of the tree search."""
