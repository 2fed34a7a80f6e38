"""Frames, arrays, files and bundled tables, read into one validated `Dataset`."""

from tracer.basics.deferring import defer

defer(__name__, "counted", "new_rows")
