"""From an answer file to what the student meant by each line."""
