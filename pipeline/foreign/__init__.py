"""Diagram source in any language: choosing an engine, and caching its pictures."""
