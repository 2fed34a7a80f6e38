"""Trees that an exercise gives."""
