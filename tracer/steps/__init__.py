"""Frozen records of what happened, and all that can be derived from them."""
