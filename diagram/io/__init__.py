"""Diagram JSON, in and out."""
