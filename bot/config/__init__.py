"""What the operator sets, and what a chat may choose."""
