"""A vote among members whose predictions are given."""
