"""The pieces that every family's solution has."""

from tracer.basics.deferring import defer

defer(__name__, "notes", "proximity", "validation")
