"""The parts of a run's story that differ between algorithms, as a single tree tells them."""

from collections.abc import Iterator, Sequence
from typing import Any

from tracer.basics import addresses
from tracer.basics.arithmetic import Array
from tracer.basics.expressions import Symbol
from tracer.data.dataset import Dataset, Rows
from tracer.document.blocks import Block, Step
from tracer.narration.figures.notation import hatted
from tracer.narration.figures.printing import Format
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.tree.gains import mean_format
from tracer.narration.tree.walkthrough import TreeStory, class_tie, class_tie_rule, target_subject
from tracer.narration.words import rows_phrase
from tracer.scoring.averages import leaders
from tracer.scoring.splits import Multiway
from tracer.steps.nodes import PlacedNode
from tracer.steps.runs import Prediction, Run
from tracer.steps.trees import Tree, preorder


class Story:
    title = "Decision tree"
    # What one round is called.
    unit = "tree"
    tie_name = "Tied vote"

    def __init__(self, n: Narrator, run: Run) -> None:
        self.n, self.run = n, run
        self.subject = target_subject(n)

    def conventions(self) -> Iterator[Part]:
        return iter(())

    def start(self) -> Iterator[Step]:
        return iter(())

    def round_count(self) -> int:
        return len(self.run.rounds)

    def round(self, number: int) -> Iterator[Step]:
        return self.tree_story(self.run.rounds[number - 1].tree).steps()

    def tree_story(self, tree: Tree) -> TreeStory:
        number = addresses.number_in(tree.prefix, "round")
        return TreeStory(self.n, tree, self.subject, self.learner(number) if number else ())

    def round_columns(self, numbers: Sequence[int]) -> list[Heading]:
        """The figures that sum up these rounds."""
        return []

    def ending(self) -> Iterator[Step]:
        """How the trees make one model."""
        yield Step("model", ("Predictions",), tuple(self.predictions(self.n.data, self.run.fitted)))

    def predictions(
        self, data: Dataset, prediction: Prediction, *parts: Heading, note: Part = ()
    ) -> Iterator[Block]:
        """A table of rows and their predictions, with the trees' `parts` or else the features."""
        n, rows = self.n, self.n.shown_rows(data)
        known = [*n.weight_columns(data, rows), n.target_column(data, rows)]
        columns = [*known, *parts] if parts else [*n.feature_columns(data, rows), *known]
        predicted = self.prediction_columns(prediction, rows)
        yield n.row_table(*columns, *predicted, rows=rows, of=data, note=note)
        yield from self.ties(prediction, data.numbers)

    def votes(self, prediction: Prediction) -> Array | None:
        """What the classes are ranked by. A single tree's ties are told at its leaves."""
        return prediction.scores if self.n.data.classes else None

    def ties(self, prediction: Prediction, numbers: Array, noun: str = "row") -> Iterator[Block]:
        votes = self.votes(prediction)
        if votes is not None and (tied := sorted(numbers[leaders(votes).sum(axis=0) > 1].tolist())):
            rule = f"{self.tie_name} on {rows_phrase(tied, noun)}: {class_tie_rule(self.n)}."
            yield self.n.answer(rule, tone="notice")

    def new_row(self, rows: Rows, position: int) -> Iterator[Block]:
        """How the model comes to its prediction of one new row."""
        n, tree = self.n, self.run.trees[0]
        path, value = self.path(tree, rows, position)
        yield n.answer(f"Its path: {path}.")
        if not n.data.classes:
            result = self.tree_story(tree).format(value)
            yield from n.work(hatted(n.letters.target), None, result, address=new_address(position))

    def prediction_format(self, values: Any) -> Format:
        return mean_format(self.n, self.subject, values, "prediction")

    def prediction_columns(self, prediction: Prediction, rows: Any) -> list[Heading]:
        n, values = self.n, prediction.values[rows]
        if n.data.classes:
            return [answers("Predicted", map(n.class_name, values))]
        spell = self.prediction_format(prediction.values)
        return [answers(hatted(n.letters.target), map(spell, values))]

    def path(self, tree: Tree, rows: Rows, position: int) -> tuple[str, Any]:
        """The tests that a row meets in a tree, and the value that it comes to."""
        n = self.n
        nodes = PlacedNode.root(n.problem, tree).path(n.problem.inputs_of(rows)[:, position])
        steps = [
            n.values.condition(node.parent.record.best, node.branch, is_known=False)
            for node in nodes
            if node.parent and node.parent.record.best
        ]
        last = nodes[-1].record
        if last.children and isinstance(last.best, Multiway):
            column = rows.features[last.best.feature]
            steps.append(f"{column.name} = {column.text(position)} has no branch, so it stops here")
        return " → ".join(steps) or "the tree is one leaf", last.value

    def path_table(self, rows: Rows, position: int, header: Part, *extra: Heading) -> Block:
        """A line for each of the first trees. The cells of `extra` are for every tree."""
        n, trees = self.n, self.run.trees[: self.n.room.trees]
        paths = [self.path(tree, rows, position) for tree in trees]
        values = [self.tree_story(t).value(v) for t, (_, v) in zip(trees, paths, strict=True)]
        headings = [
            Heading("Tree", [self.tree_label(tree) for tree in trees]),
            answers("Path", [path for path, _ in paths]),
            answers(header, values),
            *(heading._replace(cells=heading.cells[: len(trees)]) for heading in extra),
        ]
        return n.table(headings, n.left_out(len(trees), len(self.run.trees), "tree"))

    def tree_label(self, tree: Tree) -> Part:
        return addresses.number_in(tree.prefix, "round") or 1

    def shape_columns(self, trees: Sequence[Tree]) -> list[Heading]:
        roots = [tree.root for tree in trees]
        tests = [self.n.values.test(r.best) if r.children and r.best else "none" for r in roots]
        leaves = [sum(not node.children for _, node in preorder(root, "")) for root in roots]
        return [answers("Root split", tests), answers("Leaves", leaves)]

    def learner(self, number: int) -> Symbol:
        return self.n.letters.learner[number]


def verdict(n: Narrator, votes: Array, winner: Any) -> str:
    if leaders(votes).sum() > 1:
        return f"That is a tie. {class_tie(n, winner)}"
    return f"So the prediction is {n.class_name(winner)}."


def new_address(position: int, kind: str = "prediction") -> str:
    return f"new{position + 1}.{kind}"
