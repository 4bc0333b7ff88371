"""Moves the parts of a finished drawing along one axis, so that nothing meets or crosses anew."""
