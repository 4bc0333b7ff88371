"""One message being handled, and what its handler can use."""
