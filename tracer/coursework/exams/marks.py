"""Points in whole or half marks: those of the parts, and those within a part."""

import math
from collections.abc import Sequence
from fractions import Fraction

from tracer.basics.errors import TracerError
from tracer.coursework.papers.paper import Paper
from tracer.coursework.questions.question import points_text


def in_units(paper: Paper, unit: Fraction, total: Fraction | None) -> Paper:
    """With each part worth a whole number of units. A `total` scales them to add up to it."""
    points = [part.points for part in paper.parts]
    if total is None:
        units = [own and max(1, math.floor(own / unit + Fraction(1, 2))) for own in points]
    else:
        shares = points if any(points) else [Fraction(1)] * len(points)
        least = unit * sum(map(bool, shares))
        if total % unit or total < least:
            raise TracerError(
                f"points = {points_text(total)} can't be shared among its {len(points)} parts in "
                f"steps of {points_text(unit)}. Take a multiple of that, from "
                f"{points_text(least)} up."
            )
        units = list(shared_out(int(total / unit), shares))
    parts = (part.worth(unit * own) for part, own in zip(paper.parts, units, strict=True))
    return paper._replace(parts=tuple(parts))


def shared_out(units: int, shares: Sequence[Fraction]) -> list[int]:
    """One to each share above 0, while they last. Each further one goes where most is owed."""
    owed = [units * share / (sum(shares) or 1) for share in shares]
    given = [0] * len(shares)
    for _unit in range(units):
        first = next((at for at, share in enumerate(shares) if share and not given[at]), None)
        neediest = max(range(len(given)), key=lambda at: owed[at] - given[at])
        given[neediest if first is None else first] += 1
    return given


def steps_of(units: int, answers: int) -> dict[int, int]:
    """The units that so many right answers earn, at each count where that rises."""
    return {math.ceil(Fraction(step * answers, units)): step for step in range(1, units + 1)}


def marks_text(points: Fraction) -> str:
    """Such as ½, 2 and 2½."""
    whole, rest = divmod(points, 1)
    return f"{whole or ''}½" if rest else str(whole)
