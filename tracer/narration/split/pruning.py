"""Pruning one node from its counts: the estimate for each leaf, and the two sides compared."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from tracer.basics.addresses import RUN, Address
from tracer.basics.expressions import Expression, Symbol, Words
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _, in_turn, pgettext
from tracer.data.class_counts import Counts
from tracer.document.blocks import Block, TreeDiagram, TreeNode, side_by_side
from tracer.narration.figures.printing import constant
from tracer.narration.figures.sums import written_out
from tracer.narration.narrator import Heading, answers
from tracer.narration.pieces import IN_STEPS, Name, Piece, StepPlan
from tracer.narration.tree.error_pruning import (
    estimate_formulas,
    estimate_working,
    estimates_set_out,
)
from tracer.narration.worksheet import WorksheetStory
from tracer.steps.families.split import SplitRun, mistakes_in, size
from tracer.steps.families.worksheet import places_in

_N, _E, _U = map(Symbol, "NEU")
_LEAVES_WORKED, _BRANCHES_DRAWN = 4, 6


class Leaf(NamedTuple):
    name: str
    counts: Counts
    place: Address


class CountsPruning:
    def __init__(self, story: WorksheetStory, run: SplitRun) -> None:
        self.story, self.n, self.run = story, story.n, run
        places = places_in(RUN, "node", len(run.nodes))
        alone = str(pgettext("subscript", "parent")) if run.splits else ""
        self.nodes = [
            Leaf(node.name if len(places) > 1 else alone, node.parent, place)
            for node, place in zip(run.nodes, places, strict=True)
        ]
        self.splits = dict(zip(places_in(RUN, "split", len(run.splits)), run.splits, strict=True))
        self.leaves = [*self.nodes, *(b for at in self.splits for b in self._branches(at))]

    def plans(self) -> Iterator[StepPlan]:
        estimates = Piece(RUN, "estimates", _("Each leaf's estimated errors"), self._estimates)
        yield StepPlan(estimates.name, _("Estimated errors"), [estimates])
        for place, split in self.splits.items():
            piece = partial(Piece, place)
            pieces = [
                piece(
                    "pruning",
                    _("The subtree, compared with a leaf"),
                    partial(self._compared, place),
                ),
                piece(
                    "trees", _("The node before and after"), partial(self._drawn, place), IN_STEPS
                ),
            ]
            title = _("Pruning {name}", name=split.name) if len(self.splits) > 1 else _("Pruning")
            yield StepPlan(Name(place, "pruning"), title, pieces)

    def _branches(self, place: Address) -> list[Leaf]:
        split = self.splits[place]
        places = places_in(place, "branch", len(split.counts))
        prefix = f"{split.name}: " if len(self.splits) > 1 else ""
        own = zip(split.branches, split.counts, places, strict=True)
        return [Leaf(prefix + name, counts, at) for name, counts, at in own if any(counts)]

    def _estimates(self) -> Iterator[Block]:
        n, story, leaves = self.n, self.story, self.leaves
        formulas = [] if story.is_summary else list(estimate_formulas(n, self.run.has_fractions))
        worked: list[Block] = []
        is_short = len(leaves) <= _LEAVES_WORKED and not n.is_brief
        for leaf in leaves:
            if story.is_worked(is_short or leaf is leaves[0]):
                rows, wrong = size(leaf.counts), mistakes_in(leaf.counts)
                first, working = estimate_working(n, rows, wrong, constant)
                worked += first
                worked += story.work(self._name(leaf), working, leaf.place.of(Kind.LEAF_ERRORS))
        names = [_("Parent") if self.splits and not at.parts else name for name, _c, at in leaves]
        table = n.table(
            [
                *([Heading(_("Node"), names)] if len(leaves) > 1 else []),
                Heading(_N, [constant(size(leaf.counts)) for leaf in leaves]),
                answers(_E, [constant(mistakes_in(leaf.counts)) for leaf in leaves]),
                answers(_U, [self._figure(leaf.place, Kind.LEAF_ERRORS) for leaf in leaves]),
                answers(
                    _U / _N, [self._figure(leaf.place, Kind.ESTIMATED_ERROR) for leaf in leaves]
                ),
            ]
        )
        yield from estimates_set_out(n, formulas, worked, table)

    def _name(self, leaf: Leaf) -> Symbol:
        return _U[Words(leaf.name)] if leaf.name else _U

    def _figure(self, place: Address, kind: Kind) -> Expression:
        return self.story.figure(place.of(kind))

    def _compared(self, place: Address) -> Iterator[Block]:
        n, story, figures = self.n, self.story, self.run.figures
        name, errors = (
            _U[Words(str(pgettext("subscript", "subtree")))],
            place.of(Kind.SUBTREE_ERRORS),
        )
        terms = [self._figure(leaf.place, Kind.LEAF_ERRORS) for leaf in self._branches(place)]
        yield from story.work(name, written_out(n, terms), errors)
        share = story.figure(errors) / constant(size(self.splits[place].parent))
        yield from story.work(name / _N, share, place.of(Kind.ESTIMATED_ERROR))
        sides = figures[RUN.of(Kind.LEAF_ERRORS)], figures[errors]
        spell, tie = story.format_of(errors), None
        if self.run.is_level(place):
            tie = _("That is a tie.")
        else:
            spell = n.printer.told_apart(*sides, spell)
        said = _("The estimate is {leaf} as a leaf, and {subtree} as a subtree.")
        verdict = _("So the node is pruned.") if self._is_cut(place) else _("So the split stays.")
        yield n.answer(
            in_turn(said.filled(leaf=spell(sides[0]), subtree=spell(sides[1])), tie, verdict)
        )

    def _is_cut(self, place: Address) -> bool:
        return bool(self.run.figures[place.of(Kind.LEAVES_LEFT)] == 1)

    def _drawn(self, place: Address) -> Iterator[Block]:
        n, split = self.n, self.splits[place]
        if not self._is_cut(place) or len(split.counts) > _BRANCHES_DRAWN:
            return
        branches = (
            self._leaf(str(place.child(k)), counts, name)
            for k, (name, counts) in enumerate(zip(split.branches, split.counts, strict=True), 1)
            if any(counts)
        )
        is_unnamed = split.name == str(place.part("split"))
        test = n.text((_("Split {test}") if is_unnamed else _("{test}?")).filled(test=split.name))
        before = TreeNode(str(place.root), test, children=tuple(branches))
        yield side_by_side(
            [n.say(_("Before pruning:")), TreeDiagram(before)],
            [n.say(_("After pruning:")), TreeDiagram(self._leaf("root", split.parent, ""))],
        )

    def _leaf(self, address: str, counts: Counts, branch: str) -> TreeNode:
        n = self.n
        label = _("predict {name}", name=n.class_name(counts.index(max(counts))))
        detail = ", ".join(constant(count).text for count in counts)
        return TreeNode(address, n.text(label), (detail,), branch)
