"""The root splits of a member's trees in one table: a column for each fold, and for all rows."""

from collections.abc import Sequence

from tracer.basics.sentences import _, in_turn
from tracer.document.blocks import Block
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.stack.models import ModelStory

_MOST_LINES = 8


class Roots:
    """`fits` are trees of one member."""

    def __init__(self, n: Narrator, fits: Sequence[ModelStory]) -> None:
        self.n, self.fits, self.searches = n, fits, [fit.root_search for fit in fits]
        self.shown = [search.candidates for search in self.searches]
        if len(self._tests()) > _MOST_LINES:
            self.shown = [search.best_candidates() for search in self.searches]
        self.gains = [
            {search.n.values.test(one.split): one.gain for one in shown}
            for search, shown in zip(self.searches, self.shown, strict=True)
        ]

    def _tests(self) -> list[str]:
        """By feature, and then by threshold."""
        places = {
            search.n.values.test(one.split): (one.split.feature, getattr(one.split, "value", 0))
            for search, shown in zip(self.searches, self.shown, strict=True)
            for one in shown
        }
        return sorted(places, key=places.__getitem__)

    def is_within(self, other: "Roots") -> bool:
        pairs = zip(self.gains, other.gains, strict=True)
        is_alike = self.fits[0].criterion == other.fits[0].criterion
        return is_alike and all(own.items() <= others.items() for own, others in pairs)

    def table(self) -> Block:
        n, tests, first = self.n, self._tests(), self.searches[0].scores
        spell = max(search.scores.gain_format for search in self.searches)
        lines = (_("{gain} for {test}", gain=first.gain_letter, test=test) for test in tests)
        columns = [Heading(_("At the root"), [first.symbol, *lines])]
        for fit, search, gains in zip(self.fits, self.searches, self.gains, strict=True):
            made = search.node.winner and search.n.values.test(search.node.winner.split)
            cells: list[Part] = [
                ("• " if test == made else "", spell(gains[test])) if test in gains else "–"
                for test in tests
            ]
            column = answers(_("All rows"), [spell(search.node.record.summary.impurity), *cells])
            if fold := fit.place.part("fold"):
                header = _("Without fold {fold}", fold=fold)
                column = column._replace(header=header, tiers=(_("Without fold"), fold))
            columns.append(column)
        counts = zip(self.shown, self.searches, strict=True)
        note = None
        if any(len(shown) < len(search.node.listing.gains) for shown, search in counts):
            note = _("Each column has only the best of its candidates.")
        elif any(len(gains) < len(tests) for gains in self.gains):
            note = _("A dash marks a split that is no candidate on those rows.")
        return n.table(columns, in_turn(_("A dot marks the split made."), note))
