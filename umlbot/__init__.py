"""From a discussion to a reviewed UML diagram."""
