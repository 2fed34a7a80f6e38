"""A single tree in a file is one plain round."""

from tracer.storage.families import Family

FAMILY = Family
