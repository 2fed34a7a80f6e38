"""A run as JSON, and back. `schema` is the file; the other modules each translate a part of it."""
