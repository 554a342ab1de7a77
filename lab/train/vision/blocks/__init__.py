"""Trains the network of `vision.structure` on piles of painted and cut-out blocks."""
