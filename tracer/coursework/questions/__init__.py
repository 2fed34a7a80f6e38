"""The kinds of question, and which of them a sheet asks."""
