"""Exact diagrams from source code and schemas, which are parsed and never run."""
