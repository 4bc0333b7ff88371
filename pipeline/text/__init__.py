"""What rules can tell from words: their forms, plain replies and edits, and secrets."""
