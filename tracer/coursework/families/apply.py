"""Homework on given trees."""

from tracer.basics.sentences import _
from tracer.coursework.families.defaults import Family


class Apply(Family):
    is_round_a_tree = True
    round_name, round_heading = _("tree {number}"), _("Tree")


FAMILY = Apply()
