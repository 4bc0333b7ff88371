"""From an adapter's message to a conversation's inbox."""
