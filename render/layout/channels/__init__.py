"""Right-angled lines in the channels between a grid's cells."""
