"""The recorder of given trees. They grow as any tree does, but every split is a given value."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from msgspec import structs

from tracer.basics import limits
from tracer.basics.arithmetic import Positions
from tracer.basics.errors import TracerError
from tracer.basics.kinds import Kind
from tracer.data.dataset import Dataset
from tracer.data.table import quoted
from tracer.data.trees.tables import table_for_trees
from tracer.engine.growing import GrowingNode, GrowingTree
from tracer.engine.lessons import lesson, prune_tree
from tracer.engine.recorder import BaseRecorder, Lesson
from tracer.scoring.criteria import CRITERIA
from tracer.scoring.scan import Scorer
from tracer.scoring.splits import Split
from tracer.settings.declared import Settings
from tracer.steps.families.apply import AppliedRun
from tracer.steps.problem import Problem
from tracer.steps.runs import Round
from tracer.steps.trees import Tree

_NEED_LABELS = ("prune", "ccp_alpha", "validation", "counts")


class Recorder(BaseRecorder):
    @classmethod
    def own_table(cls, data: Any, target: Any, chosen: Mapping[str, Any]) -> Dataset:
        if not chosen.get("trees"):
            raise TracerError(
                "apply needs trees: a file, or their text, as in `tracer apply trees.txt`."
            )
        return table_for_trees(chosen["trees"], data, target, Settings(**chosen))

    @classmethod
    def check(cls, problem: Problem) -> None:
        settings, data = problem.settings, problem.data
        if not problem.written_nodes:
            raise TracerError("apply needs trees.")
        fitting = [name for name, own in CRITERIA.items() if own.task == settings.task]
        if settings.criterion not in fitting:
            raise TracerError(f"For these trees, criterion is one of: {', '.join(fitting)}.")
        needs = [name for name in _NEED_LABELS if getattr(settings, name) is not None]
        needs += ["voting probability"] if settings.voting == "probability" else []
        if needs and not data.is_labelled:
            raise TracerError(f"{needs[0]} needs labelled rows in the leaves. Add --data.")
        if settings.counts and sum(not place.path for place in problem.written_nodes) > 1:
            raise TracerError("counts is for a single tree. For several, use --sample-weight.")
        if len(data) * len(problem.written_nodes) > limits.ROWS_TIMES_TREES * 10:
            raise TracerError("There are too many rows for so many nodes. Use fewer rows.")

    def follow(self, apply: Lesson) -> AppliedRun:
        self.done: list[Round] = []
        apply(self)
        return AppliedRun(self.problem, tuple(self.done), replaced=self.replaced)

    def trees(self) -> Iterator[GrowingTree]:
        problem, targets = self.problem, self.problem.own_targets()
        for root in (place for place in problem.written_nodes if not place.path):
            yield _GivenTree(self, root.tree, targets, int)

    def test_at(self, node: GrowingNode) -> Split | None:
        """It may send every row one way, or meet none."""
        split: Split | None = self.taken(node.place.of(Kind.SPLIT), None)
        if split is None:
            self._check_leaf(node)
            node.leave("empty" if node.is_empty else "given")
            return None
        self._check_branches(node, split)
        gain = node.scorer.gain(split, node.rows, node.summary) if len(node.rows) else 0
        node.best = split
        node.gain = self.number(node.place.of(Kind.GAIN), gain + self.arithmetic.number(0))
        return split

    def prune(self, tree: GrowingTree) -> None:
        """It is too late to stop these trees early, so their growth is replayed."""
        if tree.rules.prunes_early:
            lesson("error_pruning", "pre_pruning")(tree.root, tree.rules.cuts_ties)
        prune_tree(tree)

    def keep(self, tree: Tree) -> None:
        self.done.append(Round((tree,)))

    def _check_leaf(self, node: GrowingNode) -> None:
        value = node.place.of(Kind.VALUE)
        if not self.problem.data.is_labelled and value not in self.givens:
            raise TracerError(f"{node.place} is a leaf with no value. Give {value}, or add --data.")

    def _check_branches(self, node: GrowingNode, split: Split) -> None:
        data = self.problem.data
        stranded = np.setdiff1d(node.rows, np.concatenate(node.scorer.divide(split, node.rows)))
        if len(stranded):
            column, row = data.features[split.feature], stranded[0]
            raise self.problem.written_nodes[node.place].line.fault(
                f"{column.name} lacks a branch for {quoted(column.text(row))}, which row "
                f"{data.numbers[row]} needs."
            )


class _GivenTree(GrowingTree):
    def new_node(self, path: tuple[int, ...], scorer: Scorer, order: Positions) -> GrowingNode:
        """A root without rows counts none of each class."""
        node, classes = super().new_node(path, scorer, order), len(self.problem.data.classes)
        if node.is_empty and not path:
            nothing = self.problem.arithmetic.array(np.zeros(classes or 1))
            node.summary = structs.replace(node.summary, centre=nothing if classes else nothing[0])
        return node
