"""Frames, arrays, files and bundled tables, read into one validated `Dataset`."""
