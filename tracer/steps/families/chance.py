"""What `chance` is asked: sizes of bootstrap samples, and votes by their members' errors."""

from fractions import Fraction
from typing import NamedTuple, TypeAlias

from tracer.basics.arithmetic import fraction_of
from tracer.settings.declared import Settings

# One for each member of a vote.
Errors: TypeAlias = tuple[Fraction, ...]


class Sampling(NamedTuple):
    """`sizes` pairs each number of rows with its draws. A fixed number of draws has no limit."""

    sizes: list[tuple[int, int]]
    draws_per_row: Fraction | None


def sampling_of(settings: Settings) -> Sampling:
    rows, most = settings.rows or (), settings.max_samples
    if isinstance(most, int):
        return Sampling([(n, most) for n in rows], None)
    share = fraction_of(most or 1.0)
    return Sampling([(n, max(1, int(share * n))) for n in rows], share if rows else None)


def votes_of(settings: Settings) -> list[Errors]:
    """Each number of members with each error, and then the members whose errors are listed."""
    errors, counts = list(map(fraction_of, settings.error or ())), settings.members or ()
    listed = [tuple(map(fraction_of, settings.errors))] if settings.errors else []
    return [*((error,) * count for count in counts for error in errors), *listed]
