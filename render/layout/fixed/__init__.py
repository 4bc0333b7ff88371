"""Shapes, lines and labels among shapes that must not move."""
