"""The equations of one criterion, for nodes and splits that are given as class counts."""

from collections.abc import Iterator
from fractions import Fraction

from tracer.basics.addresses import Address
from tracer.basics.expressions import Expression, Numeral, Summation, Symbol, Words, total
from tracer.basics.kinds import Kind
from tracer.basics.sentences import pgettext
from tracer.data.class_counts import CountedSplit, Counts
from tracer.document.blocks import Block, Equation
from tracer.narration.figures.notation import N, word_symbol
from tracer.narration.figures.printing import constant
from tracer.narration.worksheet import WorksheetStory
from tracer.scoring.criteria import GainRatio, Mixture
from tracer.steps.families.split import size
from tracer.steps.families.worksheet import places_in

BRANCH = Symbol("b")


def share(part: Fraction, whole: Fraction) -> Expression:
    if whole == 1:
        return constant(part)
    if part.denominator == whole.denominator == 1:
        return Numeral(f"{part}/{whole}")
    return constant(part) / constant(whole)


def weighted_symbol(impurity: Symbol) -> Symbol:
    return impurity[Words(str(pgettext("subscript", "split")))]


def gain_definitions(impurity: Symbol, gain: Symbol) -> Iterator[Block]:
    yield Equation(weighted_symbol(impurity), Summation(N[BRANCH] / N * impurity[BRANCH], BRANCH))
    yield Equation(gain, impurity - weighted_symbol(impurity))


class CriterionWorking:
    """`place` is the criterion's. Where there are others, its gain has its symbol beneath."""

    def __init__(self, story: WorksheetStory, criterion: Mixture, place: Address) -> None:
        self.story, self.criterion, self.place = story, criterion, place
        self.symbol = story.n.letters.of_criterion(criterion)
        self.is_ratio = isinstance(criterion, GainRatio)
        letter = story.n.letters.gain
        self.fall = letter[self.symbol] if place.parts else letter
        self.spread = word_symbol(pgettext("symbol", "SplitInfo"))
        self.gain = word_symbol(pgettext("symbol", "Ratio")) if self.is_ratio else self.fall

    def of_split(self, number: int, kind: Kind) -> Address:
        return self.place.within("split", number).of(kind)

    def branches(self, number: int, split: CountedSplit) -> list[Address]:
        """The address of each branch's impurity. An empty branch has no such figure."""
        return places_in(self.of_split(number, Kind.IMPURITY), "branch", len(split.counts))

    def impurity(self, name: str, counts: Counts, address: Address) -> list[Block]:
        shares = [share(count, size(counts)) for count in counts if count]
        working = self.criterion.formula(shares) if len(shares) > 1 else None
        return self.story.work(self.symbol[Words(name)] if name else self.symbol, working, address)

    def _filled(self, number: int, split: CountedSplit) -> list[tuple[str, Counts, Address]]:
        branches = zip(split.branches, split.counts, self.branches(number, split), strict=True)
        return [(name, counts, at) for name, counts, at in branches if any(counts)]

    def branch_impurities(
        self, number: int, split: CountedSplit, is_example: bool
    ) -> Iterator[Block]:
        most = 1 if self.story.n.is_brief else self.story.n.room.terms
        for index, (name, counts, at) in enumerate(self._filled(number, split)):
            if self.story.is_worked(is_example and index < most, at):
                yield from self.impurity(name, counts, at)

    def split(self, number: int, split: CountedSplit, is_example: bool) -> Iterator[Block]:
        story, filled = self.story, self._filled(number, split)
        shares = [share(size(counts), size(split.parent)) for _name, counts, _at in filled]
        terms = [part * story.figure(at) for part, (*_own, at) in zip(shares, filled, strict=True)]
        is_short = len(terms) <= story.n.room.terms
        weighted = self.of_split(number, Kind.WEIGHTED_IMPURITY)
        fall = story.figure(self.place.of(Kind.IMPURITY)) - story.figure(weighted)
        lines: list[tuple[Expression, Expression | None, Address]] = [
            (weighted_symbol(self.symbol), total(terms) if is_short else None, weighted)
        ]
        last: Expression | None = fall
        if self.is_ratio:
            top = self.of_split(number, Kind.INFORMATION_GAIN)
            bottom = self.of_split(number, Kind.SPLIT_INFORMATION)
            entropy = self.criterion.formula(shares) if is_short and len(shares) > 1 else None
            lines += [(self.fall, fall, top), (self.spread, entropy, bottom)]
            quotient = story.figure(top) / story.figure(bottom)
            last = quotient if story.run.figures[bottom] else None
        lines.append((self.gain, last, self.of_split(number, Kind.GAIN)))
        for symbol, working, address in lines:
            if story.is_worked(is_example, address):
                yield from story.work(symbol, working, address)
