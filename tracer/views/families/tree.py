"""A single tree is one plain round."""

from tracer.views.families import Family

FAMILY = Family()
