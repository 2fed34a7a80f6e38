"""The rule of follow-through: it is for slips in work that is mostly right, in any algorithm."""

from collections.abc import Hashable
from fractions import Fraction

from tracer.basics.addresses import Address
from tracer.basics.sentences import Sentence, _, in_turn

FREE_SLIPS, GOOD_ANSWERS_PER_SLIP = 2, 3


class Allowance:
    """What a script has shown so far. An `answer` is any value that is equal for equal answers."""

    def __init__(self) -> None:
        # A slip is known by its name if it has one, and otherwise by its address.
        self._slips: set[str | Address] = set()
        self._good: list[Hashable] = []
        self._unexplained: set[Hashable] = set()

    def allows(self, answer: Hashable) -> bool:
        """Whether this answer may earn by following from what went before."""
        is_idle = answer in self._unexplained and all(good == answer for good in self._good)
        return not is_idle and self.can_recover(0)

    def can_recover(self, answers_left: int) -> bool:
        slips = len(self._slips)
        return slips <= max(FREE_SLIPS, (len(self._good) + answers_left) // GOOD_ANSWERS_PER_SLIP)

    def add_good(self, answer: Hashable) -> None:
        self._good.append(answer)

    def add_wrong(self, address: Address, answer: Hashable, slip: str | None) -> None:
        self._slips.add(slip or address)
        if not slip:
            self._unexplained.add(answer)

    def add_right_split(self, node: Address) -> None:
        """Nothing rests on wrong gains that led to the right split, so they are one slip."""
        gains = {
            s for s in self._slips if isinstance(s, Address) and s.candidate and s.node == node
        }
        if gains:
            self._slips = self._slips - gains | {node}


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
            "{good} answers that are right or follow. A common slip that is repeated counts once, "
            "and so do wrong gains that lead to the right split.",
            free=FREE_SLIPS,
            good=GOOD_ANSWERS_PER_SLIP,
        ),
        _("Repeating a wrong answer earns nothing until a different answer has been right."),
    )
