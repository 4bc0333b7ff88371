"""Changing an imported UMLet drawing, so that the rest stays as its author made it."""
