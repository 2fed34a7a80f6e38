"""Chances in a file."""

from tracer.storage.families.worksheet import WorksheetFamily

FAMILY = WorksheetFamily
