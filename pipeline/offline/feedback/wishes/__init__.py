"""Freely worded feedback that code can read, so that a small model has less to get wrong."""
