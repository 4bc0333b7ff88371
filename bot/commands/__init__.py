"""The commands, and how words and buttons name them."""
