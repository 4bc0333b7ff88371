"""One Markdown file per agent, shipped as package data."""
