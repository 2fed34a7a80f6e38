"""A run's pictures, as plain numbers."""
