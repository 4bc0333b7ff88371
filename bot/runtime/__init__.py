"""Running conversations: workers, their turns, and delivering what those post."""
