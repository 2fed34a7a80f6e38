"""Given trees are plain rounds."""

from tracer.views.families import Family

FAMILY = Family()
