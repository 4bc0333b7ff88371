"""Foreign SVG made safe and self-contained, and turned into PNG, JPEG or PDF."""
