"""Nested boxes and lines, in five notations: architecture, component, deployment, package, C4."""
