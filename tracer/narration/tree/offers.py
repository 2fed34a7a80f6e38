"""In brief, all that C4.5 weighs at a node is one table, from the counts to the gain ratio."""

from collections.abc import Callable, Iterator

from tracer.basics.arithmetic import at_least
from tracer.basics.sentences import Sentence, _, ngettext, separated
from tracer.document.blocks import Block
from tracer.narration.narrator import Heading, Part, answers
from tracer.narration.tree.c45 import has_numbers
from tracer.narration.tree.candidates import CLASS_COLUMNS, Parting, Style
from tracer.narration.tree.contest import shown_offers
from tracer.narration.tree.gains import NodeScores
from tracer.narration.tree.missing import KnownRowsTable
from tracer.scoring import c45
from tracer.scoring.c45 import Offer
from tracer.steps import divided
from tracer.steps.trees import Candidate


def offered(scores: NodeScores) -> list[Candidate]:
    """Each feature's split. One that its charge uses up is no candidate, and has no number."""
    node = scores.node
    indices = {feature: at for at, feature in enumerate(node.listing.features.tolist())}
    offers, _note = shown_offers(scores.n, node, [offer for offer in node.offers if offer.split])
    return [
        node.scored(None, offer.split, 0) if offer.fault else node.candidate(indices[offer.feature])
        for offer in offers
        if offer.split
    ]


class OfferTable(KnownRowsTable):
    @staticmethod
    def style_for(node: object, candidates: object) -> Style:
        return Style(is_multiway=True, names_rows=False)

    @property
    def listed(self) -> int:
        return sum(bool(offer.split) for offer in self.node.offers)

    @property
    def lists_classes(self) -> bool:
        return len(self.n.class_names) > 2

    def lead(self) -> Iterator[Block]:
        if self.n.once("offers"):
            yield self.n.say(_("The next table compares the features' splits."))

    def total_columns(self) -> Iterator[Heading]:
        scores, spell = self.scores, self.scores.impurity_format
        # A page has no room for both this and the net gain.
        yield from () if has_numbers(self.n) else [next(super().total_columns())]
        yield self.column(scores.information, lambda parts: spell(parts.decrease))
        if has_numbers(self.n):
            yield self._by_offer(scores.charge, lambda o, _one: spell(o.charge) if o.cuts else "")
            yield self._by_offer(_("Net gain"), lambda offer, _one: spell(offer.gain))

        def spread(offer: Offer, one: Parting) -> Part:
            parts = self.assessments[one.candidate.split]
            return "–" if offer.fault else spell(parts.split_information)

        yield self._by_offer(scores.split_information, spread)

    def gain_column(self) -> Heading:
        def ratio(offer: Offer, one: Parting) -> Part:
            figure = self.scores.gain_format(one.candidate.gain)
            return "–" if offer.fault else ("* " * self._is_barred(offer), figure)

        return self._by_offer(self.scores.gain_letter, ratio)

    def notes(self) -> Iterator[Sentence | None]:
        offers = list(map(self._offer, self.partings))
        if any(offer.fault for offer in offers) and self.n.once("charges"):
            yield _("A cut needs a net gain above 0.")
        if any(map(self._is_barred, offers)) and self.n.once("below the average"):
            if has_numbers(self.n):
                yield _("A starred split cannot win: its net gain is below the average.")
            else:
                yield _("A starred split cannot win: its gain is below the average.")
        average = c45.average_gain(divided.candidates_among(self.node.offers)) or 0
        allowed = (one for one in offers if not (one.fault or self._is_barred(one)))
        if not all(at_least(one.gain, average) for one in allowed):
            yield _("J48 lets a split compete if it is within 0.001 of the average.")
        if 2 < len(self.n.class_names) <= CLASS_COLUMNS and self.n.once("class columns"):
            yield _("The classes are in the order {names}.", names=separated(self.n.class_names))
        yield from super().notes()

    def _offer(self, one: Parting) -> Offer:
        return next(o for o in self.node.offers if o.feature == one.candidate.split.feature)

    def _by_offer(self, header: Part, cell: Callable[[Offer, Parting], Part]) -> Heading:
        return answers(header, self.by_split(lambda one: cell(self._offer(one), one)))

    def _is_barred(self, offer: Offer) -> bool:
        average = c45.average_gain(divided.candidates_among(self.node.offers))
        return not (offer.fault or average is None or c45.reaches(offer, average))

    def asides(self, one: Parting) -> Iterator[Part]:
        if cuts := self._offer(one).cuts:
            yield ngettext("({count} cut)", "({count} cuts)", len(cuts.gains))
        yield from super().asides(one)
