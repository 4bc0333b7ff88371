"""`umlbot eval`: how faithful class diagrams are, measured against reference models."""
