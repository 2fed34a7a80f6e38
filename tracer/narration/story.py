"""The parts of a run's story that differ between algorithms. Each family has its own Story."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array
from tracer.basics.expressions import Symbol
from tracer.basics.kinds import PRUNING_KINDS, Kind
from tracer.basics.sentences import Sentence, _, in_turn, pgettext
from tracer.data.dataset import Dataset, Rows
from tracer.document.blocks import Block, Step
from tracer.document.charts import Chart
from tracer.narration.common.scores import error_columns
from tracer.narration.figures.notation import hatted
from tracer.narration.figures.printing import Format
from tracer.narration.narrator import Heading, Narrator, Part, answers, joined
from tracer.narration.pieces import Name, Piece, StepPlan, made, step_for
from tracer.narration.tree import mixing
from tracer.narration.tree.gains import mean_format
from tracer.narration.tree.walkthrough import TreeStory, class_tie, target_subject, tied_rows_rule
from tracer.narration.words import ROUNDS, rows_phrase, showing_trees
from tracer.scoring.averages import is_tied
from tracer.scoring.splits import Multiway
from tracer.steps.nodes import PlacedNode
from tracer.steps.runs import Prediction, Run
from tracer.steps.trees import Tree

# No step works these out.
_ON_SHEETS_ALONE = (Kind.SLIP_LINE, Kind.CORRECTION, Kind.OTHER_GAIN, Kind.OTHER_SPLIT)
_STEPS_OF_A_TREE = {None: "tree", Kind.VALUE: "leaves"}
_STEPS_AT_THE_END: dict[Kind | None, str] = {
    Kind.PREDICTION: "model",
    Kind.IMPORTANCE: "importance",
    **dict.fromkeys(
        (Kind.VALIDATION_ACCURACY, Kind.VALIDATION_MSE, Kind.VALIDATION_R2), "validation"
    ),
}


class Story:
    """The `plan_` methods list a family's pieces, in steps, without making any."""

    title: Sentence
    ending_title = _("Result")
    words = ROUNDS
    tie_notice = _("Tied vote on {rows}: {rule}.")
    # Whether the line for each round has figures that the rounds' own working lacks.
    has_figures_by_round = False
    # The tellings that show these matrices. As pieces they can always be had.
    shows_confusion = shows_proximity = frozenset[str]()
    searches_splits = True
    # Whether importance is worked at the usual detail, and how the trees' are brought together.
    works_importance = False
    importance_rules: Mapping[str, Sentence] = {
        "per_tree": _("Each tree's totals are turned into shares, and these are averaged."),
        "pooled": _("The totals of all trees are pooled."),
        "per_split": _(
            "All trees' totals are pooled, and divided by the feature's number of splits."
        ),
    }

    def __init__(self, n: Narrator, run: Run) -> None:
        self.n, self.run = n, run
        self.subject = target_subject(n)

    def aim(self) -> Sentence:
        """The sentence that a solution opens with. It may have a place for {target}."""
        raise NotImplementedError

    def conventions(self) -> Iterator[Sentence]:
        return iter(())

    def fine_points(self) -> list[Sentence]:
        """What belongs in the small print, whether or not it is among the `conventions`."""
        return []

    def may_round(self) -> bool:
        """False only where it is known that every figure is shown in full."""
        return True

    def scoring_rule(self) -> Sentence | None:
        """How a split is chosen, where that has plainer words than the criterion's."""
        return None

    def tie_rules(self) -> Iterator[Sentence]:
        """For a family that searches for no splits. A sheet may leave these out."""
        return iter(())

    def own_data(self, most_rows: int) -> StepPlan | None:
        """The step named data, for a family that isn't given the usual table."""
        return None

    def plan_start(self) -> Iterator[StepPlan]:
        return iter(())

    def plan_round(self, number: int) -> Iterator[StepPlan]:
        return self.tree_story(self.run.rounds[number - 1].tree).plan()

    def method_rules(self) -> tuple[list[Sentence], list[Sentence]]:
        """The conventions that the algorithm's box takes over: for each node, and for the end."""
        return [], []

    def told_together(self, shown: Sequence[int]) -> list[int]:
        """In brief, the rounds that share one step, where each would have had a section."""
        return []

    def plan_together(self, numbers: Sequence[int]) -> Iterator[StepPlan]:
        return iter(())

    def plan_ending(self) -> Iterator[StepPlan]:
        """How the trees make one model."""
        raise NotImplementedError

    def new_row(self, rows: Rows, position: int) -> Iterator[Block]:
        """How the model comes to its prediction of one new row."""
        raise NotImplementedError

    def step_of(self, address: Address) -> Name:
        """The step that works a figure out. A family adds the figures that are its own."""
        if address.kind in PRUNING_KINDS:
            return Name(address.tree, "pruning")
        if address.kind in _ON_SHEETS_ALONE:
            return Name(address.tree, "sheet")
        if address.kind in (Kind.CONFUSION, Kind.PROXIMITY):
            return Name(RUN, address.kind.word)
        if address.validation:
            return Name(RUN, "validation")
        if address.kind is Kind.TOTAL_WEIGHT and address.parent:
            return Name(address.parent)
        if address.is_in_tree:
            word = _STEPS_OF_A_TREE.get(address.kind)
            return Name(address.tree, word) if word else Name(address.node)
        if address.new:
            return Name(address.place)
        return Name(RUN, _STEPS_AT_THE_END.get(address.kind, "scores"))

    def inner_story(self, address: Address) -> "Story | None":
        """That of the inner model which works this figure out, if one does."""
        return None

    def section_of(self, name: Name) -> Sentence | str:
        """The heading that a step of the ending comes under."""
        return self.ending_title

    def more_scores(self) -> Iterator[Block]:
        """Those that follow the accuracy or the MSE."""
        return iter(())

    def own_scores(self) -> Iterator[Block]:
        """For a summary, the scores that the ending would have worked."""
        return iter(())

    def own_plots(self) -> Mapping[str, Callable[..., list[Chart]]]:
        """The plots that only this family has, or that it draws in its own way."""
        return {}

    def row_weights(self, number: int) -> Array | None:
        """What the rows weigh as a round begins, in a family that reweights them."""
        return None

    def own_loss_chart(self) -> Chart | None:
        """For a family that lowers a loss of its own."""
        return None

    def start(self) -> Iterator[Step]:
        return made(self.n, self.plan_start())

    def round_count(self) -> int:
        return len(self.run.rounds)

    def round(self, number: int) -> Iterator[Step]:
        return made(self.n, self.plan_round(number))

    def round_title(self, number: int) -> Sentence:
        return self.words.title.filled(number=number, count=self.round_count())

    def fit_title(self, number: int) -> Sentence:
        return self.words.after(number)

    def tree_story(self, tree: Tree) -> TreeStory:
        number = tree.place.round
        return TreeStory(self.n, tree, self.subject, self.learner(number) if number else None)

    def round_columns(self, numbers: Sequence[int]) -> list[Heading]:
        """The figures that sum up these rounds."""
        return []

    def round_lead(self) -> Iterator[Block]:
        """The words above the table of rounds."""
        return iter(())

    def round_note(self) -> Sentence | None:
        return None

    def ending(self) -> Iterator[Step]:
        return made(self.n, self.plan_ending())

    def predictions(
        self, data: Dataset, prediction: Prediction, *parts: Heading, note: Sentence | None = None
    ) -> Iterator[Block]:
        """A table of rows and their predictions, with the trees' `parts` or else the features."""
        n, rows = self.n, self.n.shown_rows(data)
        known = [*n.weight_columns(data, rows), n.target_column(data, rows)]
        known = known if data.is_labelled else []
        columns = [*known, *parts] if parts else [*n.feature_columns(data, rows), *known]
        predicted = self.prediction_columns(prediction, rows)
        # With the learners' classes and a total for each of many, the line is full.
        is_full = parts and len(data.classes) > 2
        errors = [] if is_full else error_columns(n, data, prediction.values, rows)
        yield n.row_table(*columns, *predicted, *errors, rows=rows, of=data, note=note)
        yield from self.ties(prediction, data.numbers)

    def votes(self, prediction: Prediction) -> Array | None:
        """What the classes are ranked by. A single tree's ties are told at its leaves."""
        return prediction.scores if self.n.data.classes else None

    def ties(
        self,
        prediction: Prediction,
        numbers: Array,
        named: Callable[[Sequence[int]], Sentence] = rows_phrase,
    ) -> Iterator[Block]:
        votes = self.votes(prediction)
        if votes is not None and (tied := sorted(numbers[is_tied(votes)].tolist())):
            notice = self.tie_notice.filled(rows=named(tied), rule=tied_rows_rule(self.n))
            yield self.n.answer(notice, tone="notice")

    def prediction_format(self, values: Any) -> Format:
        return mean_format(self.n, self.subject, values, "prediction")

    def prediction_columns(self, prediction: Prediction, rows: Any) -> list[Heading]:
        n, values = self.n, prediction.values[rows]
        if n.data.classes:
            return [answers(_("Predicted"), map(n.class_name, values))]
        spell = self.prediction_format(prediction.values)
        return [answers(hatted(n.letters.target), map(spell, values))]

    def divided_row(self, tree: Tree, rows: Rows, position: int) -> "mixing.DividedRow | None":
        """If a missing cell sends the row to several leaves."""
        row = None if tree.tie_class is None else mixing.DividedRow(self.n, tree, rows, position)
        return row if row and row.is_divided else None

    def path(self, tree: Tree, rows: Rows, position: int) -> tuple[Part, Any]:
        """The tests that a row meets in a tree, and the value that it comes to."""
        n = self.n
        if row := self.divided_row(tree, rows, position):
            return row.in_brief(), row.value
        values = n.problem.inputs_of(rows)[:, position]
        nodes = PlacedNode.root(n.problem, tree).path(values)
        steps: list[Part] = [
            n.values.step(node.parent.record.best, node.branch, values)
            for node in nodes
            if node.parent and node.parent.record.best
        ]
        last = nodes[-1].record
        if last.children and isinstance(last.best, Multiway):
            column = rows.features[last.best.feature]
            steps.append(
                _(
                    "{feature} = {value} has no branch, so it stops here",
                    feature=column.name,
                    value=column.text(position),
                )
            )
        return joined(steps, " → ") or _("the tree is one leaf"), last.value

    def path_table(self, rows: Rows, position: int, header: Part, *extra: Heading) -> Block:
        """A line for each of the first trees. The cells of `extra` are for every tree."""
        n, trees = self.n, self.run.trees[: self.n.room.trees]
        paths = [self.path(tree, rows, position) for tree in trees]
        values = [self.tree_story(t).value(v) for t, (_path, v) in zip(trees, paths, strict=True)]
        headings = [
            Heading(_("Tree"), [self.tree_label(tree) for tree in trees]),
            answers(_("Path"), [path for path, _value in paths]),
            answers(header, values),
            *(heading._replace(cells=heading.cells[: len(trees)]) for heading in extra),
        ]
        return n.table(headings, n.left_out(len(trees), showing_trees(len(self.run.trees))))

    def tree_label(self, tree: Tree) -> Part:
        return tree.place.round or 1

    def shape_columns(self, trees: Sequence[Tree]) -> list[Heading]:
        roots, unsplit = [tree.root for tree in trees], pgettext("split", "none")
        tests = [self.n.values.test(r.best) if r.children and r.best else unsplit for r in roots]
        leaves = [len(tree.leaves()) for tree in trees]
        return [
            answers(_("Root split"), tests),
            answers(pgettext("their number", "Leaves"), leaves),
        ]

    def learner(self, number: int) -> Symbol:
        return self.n.letters.learner[number]


def verdict(n: Narrator, votes: Array, winner: Any) -> Sentence | None:
    if is_tied(votes):
        return in_turn(_("That is a tie."), class_tie(n, winner))
    return _("So the prediction is {name}.", name=n.class_name(winner))


def new_address(position: int, kind: Kind = Kind.PREDICTION) -> Address:
    return Address(new=position + 1, kind=kind)


def plan_model(title: Sentence | None, make: Callable[[], Iterable[Block]]) -> StepPlan:
    return step_for(Piece(RUN, "model", _("The finished model and its predictions"), make), title)
