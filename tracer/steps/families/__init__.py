"""The record of each family of algorithms."""
