"""The working of a vote on one row."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from tracer.basics.addresses import RUN, Address
from tracer.basics.expressions import Expression, Numeral, Relation, Symbol, Words, total
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn, listed, ngettext
from tracer.document.blocks import Block
from tracer.narration.figures.notation import hatted
from tracer.narration.tree.walkthrough import class_tie

if TYPE_CHECKING:
    from tracer.narration.vote.story import VoteStory

VOTES, MARGIN = Symbol("V"), Symbol("S")


class RowWorking:
    def __init__(self, story: "VoteStory", row: int) -> None:
        self.story, self.n, self.run, self.row = story, story.n, story.run, row
        self.members, self.said = story.run.members, story.run.members.predictions[row]
        self.is_short = len(self.said) <= story.most_terms

    def address(self, kind: Kind, code: int | None = None) -> Address:
        place = RUN if code is None else RUN.in_class(code, self.members.classes)
        return self.n.address(place, self.row, kind)

    def average(self) -> Iterator[Block]:
        n = self.n
        terms = [n.values.number(member, self.row) for member in n.data.features]
        name = hatted(n.letters.target)
        yield from self.story.work(name, self._mean(terms), self.address(Kind.PREDICTION))

    def majority(self) -> Iterator[Block]:
        n, story = self.n, self.story
        for code, name in enumerate(n.class_names):
            if not (voters := [m for m, said in enumerate(self.said) if said == code]):
                continue
            if self.is_short:
                backing = ngettext(
                    "{name} has the vote of {names}:",
                    "{name} has the votes of {names}:",
                    len(voters),
                )
                yield n.answer(backing.filled(names=story.named(voters), name=name))
            is_worked = story.is_weighted and self.is_short
            working = total(map(story.weight, voters)) if is_worked else None
            yield from story.work(VOTES[Words(name)], working, self.address(Kind.VOTES, code))
        if self.members.are_signs:
            minus, plus = (story.figure(self.address(Kind.VOTES, code)) for code in (0, 1))
            yield from story.work(MARGIN, plus - minus, self.address(Kind.MARGIN))
        yield from self._verdict(Kind.PREDICTION, _("So the vote goes to {name}."))

    def mean_probability(self) -> Iterator[Block]:
        n, members = self.n, self.members
        codes = range(members.classes) if members.width > 1 else [members.positive_class]
        for index, code in enumerate(codes):
            columns = n.data.features[index :: members.width]
            working = self._mean([n.values.number(column, self.row) for column in columns])
            address = self.address(Kind.MEAN, code if members.width > 1 else None)
            yield from self.story.work(self.story.mean_symbol(code), working, address)
        said = _("So the mean favours {name}.")
        if members.width == 1:
            mean, half = self.story.figure(self.address(Kind.MEAN)), Numeral("0.5")
            comparison = Relation(mean, ">" if mean.value > 0.5 else "<", half)
            said = _("As {comparison}, the mean favours {name}.").filled(comparison=comparison)
        yield from self._verdict(Kind.MEAN_PREDICTION, said)

    def _mean(self, terms: Sequence[Expression]) -> Expression | None:
        story = self.story
        if not self.is_short:
            return None
        if not story.is_weighted:
            return total(terms) / len(terms)
        weights = list(map(story.weight, range(len(terms))))
        return total(w * term for w, term in zip(weights, terms, strict=True)) / total(weights)

    def _verdict(self, kind: Kind, plain: Sentence) -> Iterator[Block]:
        n, address = self.n, self.address(kind)
        level, taken = self.run.level(address), self.run.figures[address]
        winner = n.replaced.get(address, taken)
        if len(level) > 1:
            tie = _("{names} tie.", names=listed(map(n.class_name, level)))
            yield n.answer(in_turn(tie, class_tie(n, winner)), tone="notice")
        else:
            yield n.answer(plain.filled(name=n.class_name(winner)))
        if taken != winner:
            given = _("Given: {name} is taken instead.", name=n.class_name(taken))
            yield n.say(given, tone="notice")
