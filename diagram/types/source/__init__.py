"""Source in a language that another engine draws."""
