"""Starting points for plans."""
