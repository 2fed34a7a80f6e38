"""Frozen records of what happened, prediction from them, and JSON in and out."""
