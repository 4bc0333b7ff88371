"""A scene as a short list of primitives, from which PNG, SVG and PDF are all drawn."""
