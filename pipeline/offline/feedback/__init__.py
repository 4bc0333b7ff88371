"""Feedback with a small model: it chooses among a few verbs, and code makes edits of them."""
