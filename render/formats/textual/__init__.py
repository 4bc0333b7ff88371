"""What PlantUML and Mermaid share: finding, reading and writing diagrams as lines of text."""
