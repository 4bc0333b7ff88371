"""Activity diagrams."""
