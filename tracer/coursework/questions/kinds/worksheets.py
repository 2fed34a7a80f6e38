"""Questions on exercises without trees. Each asks for every figure of some kinds."""

from collections.abc import Iterator
from functools import partial

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, capitalised
from tracer.coursework.answers import Answers
from tracer.coursework.families import family_of
from tracer.coursework.questions.blanks import (
    with_some_blanks,
)
from tracer.coursework.questions.question import START, Question, QuestionKind
from tracer.document.blocks import Block
from tracer.narration.narrator import Heading, Narrator
from tracer.steps.families.worksheet import Worksheet


def _figures(
    kinds: tuple[Kind, ...], part: str, without: str, answers: Answers, place: Address
) -> list[Address]:
    """Kind by kind. They may have to be in a `part`, or be `without` one."""
    known = answers.run.figures if isinstance(answers.run, Worksheet) else ()
    found = (a for a in known if (not part or a.part(part)) and not a.part(without))
    return sorted(
        (a for a in found if a.kind in kinds), key=lambda a: (kinds.index(a.kind), a.score)
    )


def _ask(task: Sentence, n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    """A blank for each figure, with a column for what it is and a line for what it is of."""
    family = family_of(answers.problem)
    cells = {tuple(map(str, family.what_and_whose(answers, a))): a for a in question.figures}
    names = [family.what_and_whose(answers, address) for address in question.figures]
    columns = {str(what): capitalised(what) for what, _whose in names}
    lines = {str(whose): capitalised(whose or _("Answer")) for _what, whose in names}
    figures = [[cells.get((what, whose)) for what in columns] for whose in lines]
    labels = Heading("", list(lines.values()))
    yield n.say(task)
    yield with_some_blanks(n, labels, map(str, columns.values()), figures)


class OnWorksheet(QuestionKind):
    def label(self, answers: Answers, place: Address, address: Address) -> Sentence:
        return family_of(answers.problem).what_and_whose(answers, address)[0]


def _kind(
    name: str,
    title: Sentence,
    points: int,
    task: Sentence,
    *kinds: Kind,
    part: str = "",
    without: str = "",
) -> QuestionKind:
    figures = partial(_figures, kinds, part, without)
    return OnWorksheet(name, title, points, START, figures, partial(_ask, task), room=2)


KINDS = (
    _kind("nodes", _("Impurity"), 1, _("Work out the impurity."), Kind.IMPURITY, without="branch"),
    _kind(
        "branches",
        _("The branches"),
        3,
        _("Work out the impurity of each branch."),
        Kind.IMPURITY,
        part="branch",
    ),
    _kind(
        "gains",
        _("The gains"),
        4,
        _("Weigh the branches by their sizes, and work out what each split gains."),
        *(Kind.WEIGHTED_IMPURITY, Kind.INFORMATION_GAIN, Kind.SPLIT_INFORMATION, Kind.GAIN),
    ),
    _kind("winner", _("The best split"), 1, _("Name the split that wins."), Kind.WINNER),
    _kind(
        "accuracy",
        _("Accuracy"),
        1,
        _("Give the share of the examples that are predicted rightly."),
        Kind.ACCURACY,
    ),
    _kind(
        "estimates",
        _("Estimated errors"),
        4,
        _("Estimate how many errors each would make as a leaf."),
        Kind.LEAF_ERRORS,
    ),
    _kind(
        "verdict",
        _("Pruning"),
        2,
        _("Add up the branches' estimates, and decide. A node that is pruned leaves 1 leaf."),
        *(Kind.SUBTREE_ERRORS, Kind.LEAVES_LEFT),
    ),
    _kind(
        "alphas",
        _("The members' weights"),
        2,
        _("Turn each member's error into its weight."),
        Kind.ALPHA,
    ),
    _kind("votes", _("The totals"), 3, _("Total the votes for each class."), Kind.VOTES),
    _kind(
        "combined",
        _("The prediction"),
        2,
        _("Give what the members predict together."),
        Kind.PREDICTION,
    ),
    _kind(
        "means",
        _("The mean probability"),
        2,
        _("Average the members' probabilities, and give the class that this favours."),
        *(Kind.MEAN, Kind.MEAN_PREDICTION),
    ),
    _kind(
        "combined_error",
        _("The error"),
        1,
        _("Compare the combined predictions with the true values."),
        *(Kind.ERROR_RATE, Kind.MEAN_ERROR_RATE, Kind.MSE),
        without="member",
    ),
    _kind(
        "left_out",
        _("Left out of a sample"),
        2,
        _("Consider any one row of the table."),
        *(Kind.LEFT_OUT, Kind.DRAWN),
    ),
    _kind(
        "vote_error",
        _("Independent members"),
        3,
        _("Suppose that the members err independently."),
        *(Kind.EVEN_SPLIT, Kind.VOTE_ERROR),
    ),
    _kind(
        "bound",
        _("Without independence"),
        2,
        _("Bound the vote's error by Markov's inequality, or by 1 if that is less."),
        Kind.ERROR_BOUND,
    ),
)
