"""Questions on one tree: its root's impurity, its first split, and all its nodes."""

import math
from collections.abc import Iterator

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, capitalised
from tracer.coursework.answers import Answers
from tracer.coursework.families import family_of
from tracer.coursework.figure_names import tree_name
from tracer.coursework.questions.blanks import candidate_columns, with_blanks
from tracer.coursework.questions.question import EACH_TREE, FIRST_TREE, Question, QuestionKind
from tracer.document.blocks import Block
from tracer.narration.narrator import Narrator

_MOST_CANDIDATES = 14
_LINES_FOR_STUMP, _LINES_FOR_ONLY_TREE = 2, 10
# By whether the root is settled, and whether the tree is pruned.
_TREE_TASKS = {
    (False, False): _("Grow the tree and draw it, with each split and {leaves}."),
    (False, True): _("Grow the tree, prune it and draw it, with each split and {leaves}."),
    (True, False): _("Finish the tree and draw it, with each split and {leaves}."),
    (True, True): _("Finish the tree, prune it and draw it, with each split and {leaves}."),
}


IMPURITY = QuestionKind(
    "impurity",
    _("The root"),
    1,
    FIRST_TREE,
    lambda answers, tree: [tree.root.of(Kind.IMPURITY)],
    room=2,
)


def spread_of_candidates(count: int, most: int = _MOST_CANDIDATES) -> range:
    """Every number, or an even spread. Picking the best ones would point to the winner."""
    return range(1, count + 1, math.ceil(count / most) or 1)


def _gains_and_split(answers: Answers, tree: Address) -> list[Address]:
    split = tree.root.of(Kind.SPLIT)
    node = answers.node(split)
    count = len(node.listing.gains) if node else 0
    # To list the only candidate would be to name the split.
    if count == 1:
        return [split, split.of(Kind.GAIN)]
    numbers = spread_of_candidates(count)
    return [*(split.of_candidate(number, Kind.GAIN) for number in numbers), split]


def _ask_split(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    split, gain = question.place.root.of(Kind.SPLIT), n.problem.criterion.gain_noun
    root, numbers = answers.node(split), [a.candidate for a in question.figures if a.candidate]
    assert root is not None
    if numbers:
        said = _("Work out the {gain} of these candidates, which are only some, at the root.")
        if len(numbers) == len(root.listing.gains):
            said = _("Work out the {gain} of each candidate split at the root.")
        yield n.say(said.filled(gain=gain))
        table = n.table(candidate_columns(n, answers, question.figures))
        yield with_blanks(table, [capitalised(gain)], (a for a in question.figures if a.candidate))
    if split in question.figures and split.of(Kind.GAIN) in question.figures:
        yield n.say(_("Which split does the root take, and what is its {gain}?", gain=gain))
    elif split in question.figures:
        yield n.say(_("Which split does the root take?"))
    elif not numbers:
        yield n.say(_("Give the {gain} of the root's split.", gain=gain))


class _Split(QuestionKind):
    def gives_away(self, answers: Answers, place: Address) -> bool:
        """Only a root that ends as a leaf would need a second line, for its value."""
        return answers.figure_of(place.root).kind is Kind.VALUE

    def label(self, answers: Answers, place: Address, address: Address) -> Sentence:
        if address.candidate:
            return _("The {gain} of each candidate", gain=answers.problem.criterion.gain_noun)
        return super().label(answers, place, address)


SPLIT = _Split("split", _("The first split"), 4, FIRST_TREE, _gains_and_split, _ask_split, room=2)


def _ask_tree(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    leaves = _("each leaf's value")
    if n.problem.criterion.task == "classification":
        leaves = _("each leaf's class")
    elif n.settings.algorithm.fits_residuals:
        leaves = _("each leaf's value before the learning rate")
    is_pruned = bool(n.settings.ccp_alpha or n.settings.prune) or n.settings.min_split_loss > 0
    yield n.say(
        _TREE_TASKS[question.place.root in question.settled, is_pruned].filled(leaves=leaves)
    )


class _Tree(QuestionKind):
    def heading(self, answers: Answers, place: Address) -> Sentence:
        if family_of(answers.problem).is_round_a_tree:
            return capitalised(tree_name(answers.problem, place))
        return super().heading(answers, place)

    def lines_to_work(self, answers: Answers) -> int:
        settings = answers.problem.settings
        if settings.max_depth == 1:
            return _LINES_FOR_STUMP
        return self.room if settings.algorithm.is_ensemble else _LINES_FOR_ONLY_TREE

    def label(self, answers: Answers, place: Address, address: Address) -> Sentence:
        return _("Nodes")


TREE = _Tree("tree", _("The tree"), 4, EACH_TREE, Answers.nodes, _ask_tree, 4, asks_nodes=True)
