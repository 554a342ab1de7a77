"""Recorded shots and pictures: reading, predicting and replaying them."""
