"""Typed diagrams, their edits, rule checks and differences. No I/O. Internal."""
