"""The right answer, as a student would type it."""

from fractions import Fraction

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import round_half_away
from tracer.basics.kinds import Kind
from tracer.coursework.answers import LEAF, Answers, form_of
from tracer.coursework.marking.reading.replies import readings_of
from tracer.coursework.marking.reading.vocabulary import (
    BEFORE_SPLIT,
    BEFORE_VALUE,
    NO_SPLIT,
    NOTHING,
    typed_split,
)
from tracer.coursework.precision import Terms
from tracer.steps.problem import Problem
from tracer.writers.caching import cached

_LONGEST_FRACTION = 12


def written(answers: Answers, address: Address, terms: Terms) -> str:
    """With a word more, where a name in the table would let it be read in two ways."""
    text, form = plainly(answers, address, terms), form_of(address, answers.problem)
    if form not in ("node", "split"):
        return text
    if answers.get(address) is LEAF:
        spellings = NO_SPLIT.all
    elif form_of(answers.figure_of(address), answers.problem) == "split":
        spellings = text, f"{BEFORE_SPLIT} {text}"
    else:
        spellings = text, *(f"{word} {text}" for word in BEFORE_VALUE.all)
    return next((s for s in spellings if _is_clear(answers.problem, address, s)), text)


# A key has each answer twice: in print, and in its answer file.
@cached(64)
def _is_clear(problem: Problem, address: Address, text: str) -> bool:
    return len(readings_of(problem, address, text)) == 1


def plainly(answers: Answers, address: Address, terms: Terms) -> str:
    data, figure, value = answers.problem.data, answers.figure_of(address), answers.get(address)
    match form_of(figure, answers.problem):
        case "number":
            if isinstance(value, Fraction | int) and len(str(value)) <= _LONGEST_FRACTION:
                return str(value)
            return f"{round_half_away(value, terms.places_of(figure)):f}"
        case "class":
            return data.classes[data.labels.index(value)]
        case "rows":
            return " ".join(map(str, value)) or str(NOTHING)
        case "feature" if figure.kind is Kind.LEARNER:
            return answers.problem.learners.shown(answers.problem.learners.names.index(value))
        case "feature":
            return str(value)
        case "features":
            return ", ".join(value)
        case _:
            return str(NO_SPLIT) if value is LEAF else typed_split(value, data.features)
