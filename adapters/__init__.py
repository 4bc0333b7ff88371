"""Neutral message types and one folder per channel. Knows no UML. Internal."""
