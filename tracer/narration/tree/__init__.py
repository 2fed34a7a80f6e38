"""One decision tree, alone or in an ensemble."""
