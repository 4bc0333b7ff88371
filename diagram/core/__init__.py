"""What all diagram types are made of. It knows none of them."""
