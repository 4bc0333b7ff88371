"""`umlbot mcp`: drawing for assistants, over the Model Context Protocol."""
