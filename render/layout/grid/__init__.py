"""Which cell of a grid each node stands in."""
