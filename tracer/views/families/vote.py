"""A vote: no rounds, only figures."""

from tracer.views.families import Family

FAMILY = Family()
