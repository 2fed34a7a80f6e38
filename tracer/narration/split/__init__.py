"""Splits that are compared from their class counts."""
