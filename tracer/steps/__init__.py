"""Frozen records of what happened, and all that can be derived from them."""

from tracer.basics.deferring import defer

defer(__name__, "divided", "estimates", "figures", "links", "matrices", "pruning")
