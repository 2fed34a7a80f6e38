"""Homework on a stack."""

from tracer.coursework.families.defaults import Family

FAMILY = Family()
