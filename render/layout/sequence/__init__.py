"""Sequence diagrams, laid out on a grid of our own."""
