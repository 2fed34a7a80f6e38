"""The pieces that every family's solution has."""
