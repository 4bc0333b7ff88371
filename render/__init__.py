"""From a typed diagram to placed shapes and files. Internal."""
