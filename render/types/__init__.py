"""What drawing knows of each diagram type."""
