"""Choosing a slip, and running on from it as from any given value.

A line's working is miswritten, and its result is what a calculator makes of that. So every line
adds up, those above the slip are the key's, and those below it follow from it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, NamedTuple

from msgspec import structs

from tracer.basics.addresses import Address, read_address
from tracer.basics.arithmetic import round_half_away
from tracer.basics.errors import TracerError, did_you_mean
from tracer.basics.expressions import Expression, Numeral, rewrite
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _
from tracer.coursework.answers import LEAF, Answers
from tracer.coursework.marking.follow_through import Track
from tracer.coursework.marking.slips import explanations, likely_slips
from tracer.coursework.options import Options
from tracer.coursework.precision import Terms, is_near, margin, places_to_ask
from tracer.coursework.questions.planting.lines import equations_of, lines_of
from tracer.coursework.questions.planting.miswriting import miswritten
from tracer.coursework.tables import columns_of
from tracer.coursework.variants.drafts import Chance
from tracer.document.blocks import Equation
from tracer.narration.documents import story_of
from tracer.narration.figures.calculator import values_of
from tracer.scoring.criteria import Mixture
from tracer.steps.trees import walk

# A slip is further from the right value than this many times what marking allows.
_MARGINS_AWAY = 3
_LONGEST_FRACTION = 9


class Slip(NamedTuple):
    """`line` counts from 1. `value` is the wrong result, as it is printed."""

    address: Address
    line: int
    value: str


class Miswriting(NamedTuple):
    """A line as it goes wrong. `name` is that of a common slip, if it is one."""

    equation: Equation
    value: str
    fault: Sentence
    name: str = ""


class Planter:
    def __init__(self, key: Answers, options: Options) -> None:
        self.key, self._wanted, self._tolerance = key, options.slip, options.tolerance
        self.lines, self.slip_in = cache(self._lines), cache(self._slip_in)
        self.right_equations = cache(self._right_equations)

    @cached_property
    def terms(self) -> Terms:
        return Terms(places_to_ask(self.key.problem), {}, True, self._tolerance)

    def _lines(self, tree: Address) -> list[Address]:
        return lines_of(self.key, tree)

    def _right_equations(self, tree: Address) -> list[Equation | None]:
        return self._equations(self.key, tree)

    def _equations(self, answers: Answers, tree: Address) -> list[Equation | None]:
        showing = replace(answers.problem.settings, detail="full", digits=self.terms.places)
        if showing.arithmetic == "exact" and not self._is_exact(tree):
            showing = replace(showing, arithmetic="float")
        return equations_of(story_of(answers.run, showing), answers, self.lines(tree))

    def _is_exact(self, tree: Address) -> bool:
        """In fractions, each of AdaBoost's weights would quote every line before it."""
        is_reweighted = any(address.kind is Kind.ALPHA for address in self.lines(tree))
        return self.key.problem.arithmetic.is_exact and not is_reweighted

    def _slip_in(self, tree: Address) -> Slip | None:
        if not (lines := self.lines(tree)):
            return None
        if isinstance(self._wanted, Mapping):
            return self._as_given(self._wanted, tree)
        for address, wrong in self._choices(tree):
            slip = Slip(address, lines.index(address) + 1, wrong.value)
            equations = self.equations(tree, slip)
            if equations and not self._betrays(equations, slip):
                return slip
        if self._wanted:
            raise TracerError(
                f'The slip "{self._wanted}" would not show in this solution, or another line '
                "would give its correction away. Name another, or leave slip out."
            )
        raise TracerError(
            "find_slip has no line to slip in: either the slip would not show, or the right "
            "result stands in another line. Raise digits, change the table, or make variants."
        )

    def _as_given(self, wanted: Mapping[str, str], tree: Address) -> Slip:
        lines = self.lines(tree)
        given = [(a, value) for name, value in wanted.items() if (a := read_address(name)) in lines]
        if len(given) != 1:
            raise TracerError(f"slip must give just one of: {', '.join(map(str, lines))}.")
        address, typed = given[0]
        assert address
        value = self._printed(tree, address, Fraction(typed))
        if not self._shows(address, Fraction(value)):
            raise TracerError(
                f"slip gives {address} as {value}, which is too near the right value."
            )
        return Slip(address, lines.index(address) + 1, value)

    def _choices(self, tree: Address) -> Iterator[tuple[Address, Miswriting]]:
        """Any line is as likely as another. In a line, the common slips come first."""
        lines, named, wanted = self.lines(tree), explanations(self.key.problem), self._wanted
        at = read_address(wanted) if isinstance(wanted, str) else None
        if isinstance(wanted, str) and wanted not in named and at not in lines:
            hint = did_you_mean(wanted, [*named, *map(str, lines)])
            raise TracerError(f'slip is "{wanted}", which is no slip or line of find_slip. {hint}')
        problem = self.key.problem
        chance = Chance(columns_of(problem), problem.settings.random_state, tree)
        for address in [at] if at else chance.shuffled(lines):
            ways = chance.shuffled(list(self.miswritings(tree, address)))
            for way in sorted(ways, key=lambda way: not way.name):
                if at or wanted in (None, way.name):
                    yield address, way

    def miswritings(self, tree: Address, address: Address) -> Iterator[Miswriting]:
        """Those whose result is plainly wrong at the digits that are printed."""
        right = self.right_equations(tree)[self.lines(tree).index(address)]
        if right is None or right.working is None:
            return
        common = [(name, v) for name, v in likely_slips(self.key, address) if v is not None]
        for working, fault in miswritten(right.working):
            if not (values := values_of(working)) or isinstance(values[0], complex):
                continue
            text = self._printed(tree, address, values[0])
            if self._shows(address, Fraction(text)) and not self._is_absurd(address, values[0]):
                is_rounded = self._is_exact(tree) and Fraction(text) != values[0]
                line = Equation(right.name, None, working, Numeral(text), is_rounded)
                name = next((name for name, v in common if self._is_near(address, text, v)), "")
                yield Miswriting(line, text, explanations(self.key.problem).get(name, fault), name)

    def miswriting(self, tree: Address, slip: Slip) -> Miswriting:
        """A teacher's own value may come from no working. It is then a slip of arithmetic."""
        value = Fraction(slip.value)
        ways = (w for w in self.miswritings(tree, slip.address) if Fraction(w.value) == value)
        if found := min(ways, key=lambda way: not way.name, default=None):
            return found
        right = self.right_equations(tree)[slip.line - 1]
        if right is None:
            raise TracerError(f"{slip.address} has no working to slip in. Give slip another line.")
        line = structs.replace(right, result=Numeral(slip.value))
        return Miswriting(line, slip.value, _("The arithmetic is wrong."))

    def equations(self, tree: Address, slip: Slip) -> list[Equation | None]:
        """The solution with its slip, or nothing if the later lines can't follow from that."""
        track, right = Track(self.key, self.terms, tree.round or 1), self.right_equations(tree)
        root = self.key.grown(tree)
        # The sheet says that the splits stand, whatever the slip would make of them.
        for place, node in walk(root.record, tree.root) if root else ():
            track.hold(place.of(Kind.SPLIT), node.best if node.children else LEAF)
        track.take(slip.address, Fraction(slip.value))
        slipped = track.main
        if slipped is self.key or any(slipped.get(a) is None for a in self.lines(tree)):
            return []
        later = self._equations(slipped, tree)[slip.line :]
        if not all(map(_still_adds_up, right[slip.line :], later)):
            return []
        return [*right[: slip.line - 1], self.miswriting(tree, slip).equation, *later]

    def _betrays(self, equations: Sequence[Equation | None], slip: Slip) -> bool:
        """Whether the right value stands in another line, to be copied from there."""
        value, others = self.key.get(slip.address), [*equations]
        del others[slip.line - 1]
        numerals = (text for line in filter(None, others) for text in _numerals_in(line))
        return any(self._is_near(slip.address, text, value) for text in numerals)

    def _printed(self, tree: Address, address: Address, value: Any) -> str:
        is_exact = self._is_exact(tree) and isinstance(value, Fraction)
        if is_exact and len(str(value)) <= _LONGEST_FRACTION:
            return str(value)
        return f"{round_half_away(value, self.terms.places_of(address)):f}"

    def _is_absurd(self, address: Address, value: Any) -> bool:
        """Nobody would need to check a line to see that a gain can't be below zero."""
        assert address.kind
        criterion = self.key.problem.criterion
        if address.kind is Kind.GAIN:
            return bool(value < 0 <= self.key.get(address))
        if address.kind is Kind.IMPURITY and isinstance(criterion, Mixture):
            return (
                not 0 <= value <= criterion.of_shares([1 / criterion.classes] * criterion.classes)
            )
        return address.kind.most is not None and not 0 <= value <= address.kind.most

    def _is_near(self, address: Address, text: str, value: Any) -> bool:
        return is_near(self.key.problem, self.terms, address, Fraction(text), value)

    def _shows(self, address: Address, wrong: Fraction) -> bool:
        right, problem = self.key.get(address), self.key.problem
        unit = Fraction(1, 10) ** self.terms.places_of(address)
        allowed = max(unit, margin(problem, self.terms, address, right))
        return bool(abs(wrong - Fraction(right)) > _MARGINS_AWAY * allowed)


def _still_adds_up(right: Equation | None, line: Equation | None) -> bool:
    """A line that has lost its working would look like a second slip."""
    return right is None or (line is not None and (line.working is None) <= (right.working is None))


def _numerals_in(line: Equation) -> list[str]:
    parts: list[Expression] = []
    for side in filter(None, (line.working, line.result)):
        rewrite(side, parts.append)
    return [part.text for part in parts if isinstance(part, Numeral)]
