"""Questions that have a learner drawn among the rows."""

from collections.abc import Iterator

import numpy as np
from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array
from tracer.basics.errors import TracerError
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn
from tracer.coursework.answers import Answers
from tracer.coursework.questions.kinds.trees import TREE
from tracer.coursework.questions.question import (
    EACH_ROUND,
    EACH_TREE,
    Question,
    QuestionKind,
    in_words,
    just,
)
from tracer.document.blocks import Block
from tracer.document.planes import Plane
from tracer.narration.documents import story_of
from tracer.narration.narrator import Narrator
from tracer.narration.pictures.planes import MOST_CATEGORIES, TreePlane
from tracer.narration.story import Story

_LINES_WITHOUT_ROWS = 8


class _Paper(TreePlane):
    """The rows alone. The order of categories, and residuals up the side, would give hints."""

    def blank(self) -> Plane:
        rows = np.flatnonzero(self.tree.targets.weights > 0)
        plane = self._plane("", self._table(), rows, np.ones(len(self.n.data)))
        table = structs.replace(plane.table, rows=())
        return structs.replace(plane, boxes=(), x_cuts=(), y_cuts=(), table=table, is_extra=True)

    def _order(self, feature: int) -> list[int]:
        return list(range(len(self.n.data.features[feature].categories or ())))

    def _outcome_axis(self) -> tuple[str, tuple[str, ...], Array]:
        if self.story.is_for_classes or self._learns_target:
            return super()._outcome_axis()
        return "", (), np.zeros(len(self.n.data))


def _plane(story: Story, place: Address, kind: type[TreePlane] = TreePlane) -> TreePlane:
    tree = next(tree for tree in story.run.trees if tree.place == place)
    return kind(story.tree_story(tree), story.row_weights(place.round))


def _require_plane(answers: Answers, name: str) -> None:
    """With more features, the choice of two axes would tell which of them the tree tests."""
    features = answers.problem.data.features
    if len(features) > 2:
        raise TracerError(
            f"{name} needs a plane, and there are {len(features)} features. Choose one or two, as "
            f'in features = ["{features[0].name}", "{features[1].name}"].'
        )
    for feature in features:
        if feature.has_gaps or len(feature.categories or ()) > MOST_CATEGORIES:
            raise TracerError(
                f"{name} needs a place in the plane for every row, but {feature.name} has missing "
                f"cells or over {MOST_CATEGORIES} categories. Choose another feature."
            )


class _Drawing(QuestionKind):
    """It stands for its tree's nodes. Each subclass says what to draw."""

    is_drawing = True

    def task(self, n: Narrator) -> Sentence:
        raise NotImplementedError

    def asking(self, n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
        task = self.task(n) if question.is_on_paper or not question.figures else None
        yield n.say(in_turn(task, *_requests(n, question)))
        plane = _plane(story_of(n.run, n.settings), question.place, _Paper)
        if isinstance(plane, _Paper) and plane.has_rows:
            yield plane.blank()

    def lines_to_work(self, answers: Answers) -> int:
        data = answers.problem.data
        return self.room if len(data) and data.is_labelled else _LINES_WITHOUT_ROWS

    def label(self, answers: Answers, place: Address, address: Address) -> Sentence:
        kind = TREE if address.is_node else HEAVIER_ROWS
        return kind.label(answers, place, address)


def _requests(n: Narrator, question: Question) -> Iterator[Sentence]:
    if any(address.is_node for address in question.figures):
        if n.problem.criterion.task == "classification":
            yield _("Give the tree's splits, and each leaf's class.")
        else:
            yield _("Give the tree's splits, and each leaf's value.")
    if any(address.kind is Kind.HEAVIER_ROWS for address in question.figures):
        yield _LIST_HEAVIER


def _nodes(answers: Answers, tree: Address) -> list[Address]:
    _require_plane(answers, "draw_partition")
    return answers.nodes(tree)


class _Partition(_Drawing):
    def task(self, n: Narrator) -> Sentence:
        if n.problem.criterion.task == "classification":
            return _("Draw the regions that the tree's leaves make, and write its class in each.")
        if n.settings.algorithm.fits_residuals:
            return _(
                "Draw the regions that the tree's leaves make, and write in each its value before "
                "the learning rate."
            )
        return _("Draw the regions that the tree's leaves make, and write its value in each.")

    def solution(self, story: Story, answers: Answers, question: Question) -> Iterator[Block]:
        yield _plane(story, question.place).partition()


DRAW_PARTITION = _Partition(
    "draw_partition", _("The partition"), 4, EACH_TREE, _nodes, room=4, asks_nodes=True
)

_LIST_HEAVIER = _("List the rows that gain weight in this round.")


HEAVIER_ROWS = QuestionKind(
    "heavier_rows",
    _("The rows that gain weight"),
    1,
    EACH_ROUND,
    just(Kind.HEAVIER_ROWS),
    in_words(_LIST_HEAVIER),
    room=1,
)


def _nodes_and_heavier(answers: Answers, tree: Address) -> list[Address]:
    if answers.get(tree.of(Kind.HEAVIER_ROWS)) is None:
        raise TracerError("draw_stump is for adaboost, which reweights rows. Try draw_partition.")
    _require_plane(answers, "draw_stump")
    return [*answers.nodes(tree), tree.of(Kind.HEAVIER_ROWS)]


class _Stump(_Drawing):
    def task(self, n: Narrator) -> Sentence:
        said = _("Draw this round's tree among the rows, and write what it says in each region.")
        if n.settings.max_depth == 1:
            said = _("Draw this round's stump among the rows, and write what it says on each side.")
        return _("{draw} Ring the points that gain weight.", draw=said)

    def solution(self, story: Story, answers: Answers, question: Question) -> Iterator[Block]:
        rows, plane = (
            answers.get(question.place.of(Kind.HEAVIER_ROWS)),
            _plane(story, question.place),
        )
        yield plane.scatter((np.isin(story.n.data.numbers, rows), _("Gains weight")))


DRAW_STUMP = _Stump(
    "draw_stump", _("The stump"), 4, EACH_TREE, _nodes_and_heavier, room=2, asks_nodes=True
)
