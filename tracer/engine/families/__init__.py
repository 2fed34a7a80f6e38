"""The recorder of each family of algorithms."""
