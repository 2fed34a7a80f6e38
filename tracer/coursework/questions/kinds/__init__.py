"""The kinds of question, by what they are on."""
