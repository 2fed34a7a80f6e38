"""Tracer's speed and memory. docs/speed.md gives the method and the results."""
