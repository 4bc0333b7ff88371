"""One HTML page to look at diagrams closely: the format `html`, and our MCP App."""
