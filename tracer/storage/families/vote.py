"""A vote in a file."""

from tracer.storage.families.worksheet import WorksheetFamily

FAMILY = WorksheetFamily
