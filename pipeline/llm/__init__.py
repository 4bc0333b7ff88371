"""Language models: the providers, the prompts, and asking for a typed answer."""
