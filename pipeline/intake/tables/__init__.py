"""Tables of tasks, people or steps, turned into a plan with no language model."""
