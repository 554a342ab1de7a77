"""Shots worth simulating, and the positions that they leave."""
