"""What the grammar of an English text says about its classes, with no language model."""
