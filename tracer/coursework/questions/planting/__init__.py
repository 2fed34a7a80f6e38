"""A worked solution with one slip planted in it."""
