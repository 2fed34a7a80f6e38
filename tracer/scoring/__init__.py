"""Criteria, losses, and the scan that scores a node's candidate splits."""

from tracer.basics.deferring import defer

defer(__name__, "c45")
