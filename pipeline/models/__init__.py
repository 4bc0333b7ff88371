"""Language model providers behind one small interface."""
