"""The places where a student answers, each with all that is needed to mark it without Tracer."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from tracer.coursework.marking.reading.vocabulary import NOTHING
from tracer.coursework.precision import Range


class Slip(NamedTuple):
    """The wrong numbers that a common slip leads to, and what the student is told."""

    ranges: tuple[Range, ...]
    feedback: str


class Choice(NamedTuple):
    """`feedback` names the slip that leads to a wrong one, if there is any."""

    text: str
    is_right: bool = False
    feedback: str = ""


@dataclass(frozen=True)
class NumberGap:
    """`answer` is the `value` to the `places` that are asked for. The first slip to fit counts."""

    answer: str
    value: Fraction
    places: int
    accepted: tuple[Range, ...]
    slips: tuple[Slip, ...]


@dataclass(frozen=True)
class ChoiceGap:
    """For a class, a split, or the name of a learner or a feature."""

    answer: str
    choices: tuple[Choice, ...]
    is_for_class: bool


@dataclass(frozen=True)
class RowsGap:
    """A list of row numbers, in increasing order."""

    rows: tuple[int, ...]

    @property
    def answer(self) -> str:
        return self.spellings[0]

    @property
    def spellings(self) -> list[str]:
        """For a platform that compares text."""
        joined = (between.join(map(str, self.rows)) for between in (" ", ",", ", "))
        return list(dict.fromkeys(joined if self.rows else no_rows()))


def no_rows() -> tuple[str, ...]:
    """What may be typed for an empty list."""
    return (*NOTHING.all, "-")


Gap: TypeAlias = NumberGap | ChoiceGap | RowsGap
