"""Reviews a diagram without changing it: against requirements, and against other diagrams."""
