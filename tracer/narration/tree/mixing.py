"""A row that a tree divides among its branches, and the prediction that is mixed from its parts."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.expressions import Numeral, Words, total
from tracer.basics.sentences import Sentence, _, listed, ngettext, pgettext
from tracer.data.dataset import Rows
from tracer.document.blocks import Block
from tracer.narration.figures.notation import hatted
from tracer.narration.figures.printing import Format
from tracer.narration.narrator import Heading, Narrator, Part, answers, joined
from tracer.narration.tree.missing import as_weight
from tracer.steps.trees import End, Node, Tree, mixed_shares


class DividedRow:
    def __init__(self, n: Narrator, tree: Tree, rows: Rows, position: int) -> None:
        self.n, self.tree = n, tree
        self.values = n.problem.inputs_of(rows)[:, position]
        self.ends = tree.ends(self.values)
        self.share = n.format("probability", (), size=0.5)

    @property
    def is_divided(self) -> bool:
        return len(self.ends) > 1

    @property
    def value(self) -> Any:
        return self.tree.predict(self.values[:, None])[0]

    @property
    def shares(self) -> Any:
        return mixed_shares(self.ends)

    def in_brief(self) -> Sentence:
        tested = (node.best for end in self.ends for node in self._nodes(end)[:-1] if node.best)
        lacking = dict.fromkeys(s.feature for s in tested if np.isnan(self.values[s.feature]))
        return ngettext(
            "divided into {count} part, because it has no value for {features}",
            "divided into {count} parts, because it has no value for {features}",
            len(self.ends),
            features=listed(self.n.data.features[feature].name for feature in lacking),
        )

    def working(self, spell: Format, address: Address | None) -> Iterator[Block]:
        """`spell` is for the leaves' values, if they are numbers."""
        n, ends = self.n, self.ends[: self.n.room.leaves]
        yield n.answer(_("It is {divided}.", divided=self.in_brief()))
        headings = [
            answers(_("Path"), map(self._path, ends)),
            answers(pgettext("of a divided row", "Part"), map(self._part, ends)),
            *self._class_columns(ends),
        ]
        if not n.data.classes:
            headings.append(answers(_("Leaf"), [spell(end.node.value) for end in ends]))
        showing = ngettext(
            "Showing {shown} of {count} part", "Showing {shown} of {count} parts", len(self.ends)
        )
        yield n.table(headings, n.left_out(len(ends), showing))
        is_short = len(self.ends) <= n.room.terms
        if not n.data.classes:
            working = total(self.share(e.part) * spell(e.node.value) for e in self.ends)
            name, result = hatted(n.letters.target), spell(self.value)
            yield from n.work(name, working if is_short else None, result, address=address)
        else:
            yield from self._one_share(ends)
            yield n.say(_("We weight each leaf's shares by the part of the row that reaches it:"))
        for code in self._classes():
            reached = [end for end in self.ends if end.shares[code]]
            working = total(self.share(e.part) * self.share(e.shares[code]) for e in reached)
            result = self.share(self.shares[code])
            yield from n.work(n.chance_of(code), working if is_short else None, result)

    def _one_share(self, ends: list[End]) -> Iterator[Block]:
        """Of the first leaf that is mixed."""
        n = self.n
        for end in [end for end in ends if np.count_nonzero(end.shares) > 1][:1]:
            code, weights = int(np.flatnonzero(end.shares)[0]), end.node.summary.centre
            said = _("A class's share is its part of the leaf's weight. On the path {path}:")
            yield n.answer(said.filled(path=self._path(end)))
            name = Words(str(_("Share of {name}", name=n.class_name(code))))
            working = as_weight(n, weights[code]) / as_weight(n, end.node.summary.weight)
            yield from n.work(name, working, self.share(end.shares[code]))

    def _classes(self) -> list[int]:
        return np.flatnonzero(self.shares > 0).tolist() if self.n.data.classes else []

    def _class_columns(self, ends: list[End]) -> Iterator[Heading]:
        for code in self._classes():
            header = _("Share of {name}", name=self.n.class_name(code))
            yield answers(header, [self.share(end.shares[code]) for end in ends])

    def _nodes(self, end: End) -> list[Node]:
        nodes = [self.tree.root]
        for branch in end.path:
            nodes.append(nodes[-1].children[branch - 1])
        return nodes

    def _path(self, end: End) -> Part:
        steps = zip(self._nodes(end), end.path, strict=False)
        condition = self.n.values.condition
        return joined((condition(n.best, b - 1, is_known=False) for n, b in steps if n.best), " → ")

    def _part(self, end: End) -> Part:
        """With the weights that it comes from, where the row is divided only once."""
        steps = pairwise(self._nodes(end))
        splits = [
            pair for pair in steps if pair[0].best and np.isnan(self.values[pair[0].best.feature])
        ]
        if len(splits) > 1 or self.n.problem.arithmetic.is_exact:
            return self.share(end.part)
        whole, own = (
            self.n.printer.numeral(as_weight(self.n, s.summary.weight)).text for s in splits[0]
        )
        # A stacked fraction would make each line twice as high.
        return self.n.equals(Numeral(f"{own}/{whole}"), self.share(end.part))
