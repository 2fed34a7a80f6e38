"""Checks for tables that could be read, but probably not as their author meant."""
