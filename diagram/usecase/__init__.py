"""Use case diagrams."""
