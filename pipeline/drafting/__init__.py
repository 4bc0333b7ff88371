"""What a model is asked to write, and how its answer changes a diagram."""
