"""Words in running text: their forms and their language."""
