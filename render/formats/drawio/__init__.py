"""draw.io files: its own UML shapes in our layout, with every line attached."""
