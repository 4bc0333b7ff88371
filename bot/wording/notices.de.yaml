"It has no instructions.": "Er enthält keine Anweisungen."
