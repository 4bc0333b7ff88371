"""Diagram source in any language: choosing an engine, caching, and repair."""
