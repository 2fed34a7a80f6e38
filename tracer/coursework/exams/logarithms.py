"""A table of the logarithms that an exercise needs, among decoys that look just like them.

They are read off the worked solution, so the table knows nothing of entropy or of AdaBoost.
"""

import math
from collections.abc import Collection, Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from tracer.basics.arithmetic import round_half_away
from tracer.basics.expressions import Call, Expression, Numeral, Symbol, rewrite
from tracer.basics.kinds import Kind
from tracer.coursework.papers.paper import Paper, story_for
from tracer.coursework.variants.drafts import Chance
from tracer.document.blocks import Column, Equation, Row, SideBySide, Table, side_by_side
from tracer.document.walking import blocks_of
from tracer.narration.figures.calculator import evaluate, values_of
from tracer.narration.workings import ending_steps, figure_of, step_name

_X = Symbol("x")
# Tables side by side, and the fewest lines that hide a handful of logarithms.
_ABREAST, _FEWEST_LINES = 4, 4
# A fraction is listed as one while its terms are no larger.
_LARGEST_TERM = 999
_TRIES = 2000
_NEVER_BUILT_ON = (Kind.LOSS, Kind.LIMIT)


class Logarithms(NamedTuple):
    """Those to one `base`, which is None for natural ones."""

    base: Expression | None
    arguments: frozenset[Fraction]
    places: int


def needed(papers: Iterable[Paper]) -> list[Logarithms]:
    """Each has a place more than any answer, so that its rounding moves none."""
    found: dict[Expression | None, set[Fraction]] = {}
    places = 0
    for paper in papers:
        for call in _calls(paper, "full", "ln", "log"):
            if (values := values_of(call.arguments[0])) and values[0] != 1:
                found.setdefault(call.base, set()).add(Fraction(values[0]))
                places = max(places, *paper.terms.places.values())
    return [Logarithms(base, frozenset(own), places + 1) for base, own in found.items()]


def needs_more_than_logarithms(paper: Paper) -> bool:
    """Whether even the shortest working has a power of e."""
    return any(_calls(paper, "steps", "exp"))


def tables_of(logarithms: Logarithms, chance: Chance) -> SideBySide:
    """Shares are listed by their denominators, and other numbers by size."""
    base, arguments, places = logarithms
    are_fractions = all(max(x.as_integer_ratio()) <= _LARGEST_TERM for x in arguments)
    if not are_fractions:
        arguments = frozenset(_rounded(x, places - 1) for x in arguments)
    count = _ABREAST * max(_FEWEST_LINES, math.ceil(2 * len(arguments) / _ABREAST))
    listed = sorted(_with_decoys(arguments, count, chance, 0 if are_fractions else places - 1))
    if are_fractions and listed[-1] < 1:
        listed.sort(key=lambda x: x.denominator)

    def logarithm(of: Expression) -> Call:
        return Call("log" if base else "ln", (of,), base)

    rows = []
    for x in listed:
        shown = Numeral(str(x) if are_fractions else f"{round_half_away(x, places - 1):f}")
        value = round_half_away(evaluate(logarithm(shown)), places)
        rows.append(Row(((shown,), (Numeral(f"{value:f}"),))))
    columns, lines = (Column((_X,)), Column((logarithm(_X),))), math.ceil(len(rows) / _ABREAST)
    starts = range(0, len(rows), lines)
    return side_by_side(*(Table(columns, tuple(rows[at : at + lines])) for at in starts))


def _with_decoys(
    arguments: Collection[Fraction], count: int, chance: Chance, places: int
) -> set[Fraction]:
    """With no `places`, they are fractions. Where shares come with their complements, decoys do."""
    listed, models = set(arguments), sorted(arguments)
    are_paired = all(1 - x in arguments for x in arguments)
    most = max(x.denominator for x in arguments)
    for turn in range(_TRIES):
        if len(listed) >= count:
            break
        model, reach = chance.among(models), 2 + turn // count
        if places:
            decoy = _rounded(model * Fraction(2 ** (2 * chance.share() - 1)), places)
        else:
            terms = (
                term - reach + chance.below(2 * reach + 1) for term in model.as_integer_ratio()
            )
            decoy = Fraction(*(max(1, term) for term in terms))
        is_alike = decoy > 0 and decoy != 1 and (decoy < 1) == (model < 1)
        if is_alike and (places or decoy.denominator <= most + reach - 2):
            listed |= {decoy, 1 - decoy} if are_paired else {decoy}
    return listed


def _rounded(value: Fraction, places: int) -> Fraction:
    return max(Fraction(round_half_away(value, places)), Fraction(1, 10**places))


def _calls(paper: Paper, detail: str, *functions: str) -> Iterator[Call]:
    for equation in _equations(paper, detail):
        parts: list[Expression] = []
        rewrite(equation.working or Numeral("0"), parts.append)
        yield from (p for p in parts if isinstance(p, Call) and p.function in functions)


def _equations(paper: Paper, detail: str) -> Iterator[Equation]:
    """Of the steps up to the last that a question needs."""
    story = story_for(paper.answers, paper.terms, detail)
    asked = [paper.answers.figure_of(a) for question in paper.questions for a in question.about]
    names = {step_name(story, address) for address in asked}
    steps = [*story.start()]
    for number in range(1, paper.rounds + 1):
        steps += story.round(number)
    steps += ending_steps(story, names)
    last = max((at for at, step in enumerate(steps) if step.name in names), default=len(steps))
    for equation in blocks_of(Equation, (b for step in steps[: last + 1] for b in step.blocks)):
        figure = figure_of(equation)
        if not figure or figure in asked or figure.kind not in _NEVER_BUILT_ON:
            yield equation
