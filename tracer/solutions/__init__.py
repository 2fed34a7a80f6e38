"""A run with what it takes to show it, in each format."""
