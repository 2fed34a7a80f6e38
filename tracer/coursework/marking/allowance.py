"""The rule of follow-through: it is for slips in work that is mostly right, in any algorithm."""

from collections import Counter, defaultdict
from fractions import Fraction

from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn

FREE_SLIPS, GOOD_ANSWERS_PER_SLIP = 2, 5


class Allowance:
    """What a script has shown so far. An `answer` is the text that was typed."""

    def __init__(self) -> None:
        # By column, how often each slip was made there. One that has no name is under None.
        self._wrong: dict[Address, Counter[str | None]] = defaultdict(Counter)
        self._good: Counter[Address] = Counter()
        self._answers: set[str] = set()
        self._unexplained: set[str] = set()

    def allows(self, answer: str) -> bool:
        """Whether this answer may earn by following from what went before."""
        is_idle = answer in self._unexplained and self._answers <= {answer}
        return not is_idle and self._is_within(self._slips(), 0)

    def can_recover(self, answers_left: int) -> bool:
        unnamed = sum(n[None] for column, n in self._wrong.items() if not column.candidate)
        return self._is_within(unnamed, answers_left)

    def add_good(self, address: Address, answer: str) -> None:
        self._good[_column(address)] += 1
        self._answers.add(answer)

    def add_wrong(self, address: Address, answer: str, slip: str | None) -> None:
        self._wrong[_column(address)][slip] += 1
        self._answers.add(answer)
        if not slip:
            self._unexplained.add(answer)

    def add_right_split(self, node: Address) -> None:
        """Nothing rests on wrong gains that led to the right split, so they are one slip."""
        gains = node.of_candidate(1, Kind.GAIN)
        if made := self._wrong.get(gains):
            self._wrong[gains] = Counter([made.most_common(1)[0][0]])

    def _slips(self) -> int:
        """A named slip is one habit, however often it shows, if it fills most of a column."""
        made = [(column, *pair) for column, slips in self._wrong.items() for pair in slips.items()]
        habits = {name for column, name, count in made if name and count > self._good[column]}
        return len(habits) + sum(count for _column, name, count in made if name not in habits)

    def _is_within(self, slips: int, more_good: int) -> bool:
        return slips <= max(FREE_SLIPS, (self._good.total() + more_good) // GOOD_ANSWERS_PER_SLIP)


def _column(address: Address) -> Address:
    """The same figure for any row or candidate, and the same kind anywhere in a tree."""
    if address.candidate:
        return structs.replace(address, candidate=1)
    return address.tree.of(address.kind)


def stated_rule(credit: Fraction) -> Sentence | None:
    """For the key."""
    if not credit:
        return _("An answer that follows from an earlier slip earns nothing.")
    earns = _("An answer that follows correctly from earlier slips earns its points.")
    if credit < 1:
        earns = _(
            "An answer that follows correctly from earlier slips earns {share}% of its points.",
            share=f"{float(100 * credit):.4g}",
        )
    return in_turn(
        earns,
        _(
            "This holds while there have been at most {free} slips, or at most one for every "
            "{good} answers that are right or follow. A common slip made down most of a column "
            "counts once, and so do wrong gains that lead to the right split.",
            free=FREE_SLIPS,
            good=GOOD_ANSWERS_PER_SLIP,
        ),
        _("One wrong answer written on line after line earns nothing."),
    )
