"""What is remembered of a thread and of a chat."""
