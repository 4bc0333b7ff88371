"""The conversation: commands, sessions, wording, settings, the store and workers. Internal."""
