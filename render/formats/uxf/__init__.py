"""UXF, the file format of UMLet."""
