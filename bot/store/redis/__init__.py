"""The store for any number of processes."""
