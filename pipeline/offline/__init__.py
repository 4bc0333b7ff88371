"""All that is special to small models."""
