"""Refusing a file whose parts don't fit together."""

from collections.abc import Iterator
from contextlib import contextmanager

from tracer.basics.errors import TracerError


def require(condition: object, fault: str) -> None:
    if not condition:
        raise TracerError(fault)


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Figures may each be in order and still not work together, as when one divides another."""
    try:
        yield
    except TracerError:
        raise
    except (ArithmeticError, LookupError, TypeError, ValueError, AssertionError) as error:
        raise TracerError(
            f"{name} is damaged. Its figures don't agree with one another. Save the trace again."
        ) from error
