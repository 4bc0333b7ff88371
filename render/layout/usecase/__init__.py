"""The layout of use case diagrams, with straight lines."""
