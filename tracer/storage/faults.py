"""Refusing a file whose parts don't fit together."""

from tracer.basics.errors import TracerError


def require(condition: object, fault: str) -> None:
    if not condition:
        raise TracerError(fault)
