"""One decision tree, alone or in an ensemble."""

from tracer.basics.deferring import defer

defer(__name__, "barred", "c45", "counted", "missing", "mixing", "offers", "pruning", "raising")
