"""Mermaid source: a grammar, a reader and a writer per diagram type."""
