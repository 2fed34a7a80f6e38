"""One decision tree, alone or in an ensemble."""

from tracer.basics.deferring import defer

defer(
    __name__,
    "barred",
    "c45",
    "contest",
    "counted",
    "missing",
    "mixing",
    "offers",
    "pruning",
    "raising",
)
