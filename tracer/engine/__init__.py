"""The recorders, which keep each figure of a lesson: rounded, drawn or given."""
