"""Child processes for work that must be stoppable."""
