"""Questions on pruning, on cross-validation, and on the validation rows."""

from collections.abc import Iterator

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _, capitalised
from tracer.coursework.answers import Answers
from tracer.coursework.figure_names import node_name
from tracer.coursework.questions.blanks import with_blanks
from tracer.coursework.questions.question import FIRST_TREE, WHOLE_MODEL, Question, QuestionKind
from tracer.document.blocks import Block
from tracer.narration.narrator import Heading, Narrator

_SIDES = (Kind.LEAF_ERRORS, Kind.SUBTREE_ERRORS, Kind.BRANCH_ERRORS)
_RATES = (Kind.OPTIMISTIC_ERROR, Kind.ESTIMATED_ERROR, Kind.VALIDATION_ERROR)


def _comparisons(answers: Answers, tree: Address) -> list[Address]:
    """To list the nodes of a tree that the student grows would be to give away its shape."""
    weighed = [c.place for c in answers.run.trees[0].comparisons if c.as_subtree is not None]
    is_shown = not answers.problem.settings.algorithm.takes("max_depth")
    nodes = [node for node in weighed if is_shown or node == tree.root]
    figures = [node.of(kind) for node in nodes for kind in _SIDES]
    return [*figures, tree.root.of(Kind.LEAVES_LEFT)] if figures else []


def _ask_comparisons(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    nodes = dict.fromkeys(address.node for address in question.figures if address.kind in _SIDES)
    if n.settings.prune == "pre":
        yield n.say(_("Give the validation errors as a leaf, and with leaves for children."))
    elif n.problem.raises_branches:
        yield n.say(
            _(
                "Once all below the node is pruned, give its errors as a leaf, as a subtree, and "
                "with its heaviest branch raised."
            )
        )
    else:
        yield n.say(_("Give the errors as a leaf, and as a subtree once all below it is pruned."))
    table = n.table([Heading(_("Node"), [capitalised(node_name(node)) for node in nodes])])
    raised = [_("Branch raised")] if n.problem.raises_branches else []
    figures = (node.of(kind) for node in nodes for kind in _SIDES[: 2 + len(raised)])
    yield with_blanks(table, [_("As a leaf"), _("As a subtree"), *raised], figures)
    yield n.say(_("How many leaves does the pruned tree have?"))


PRUNING = QuestionKind("pruning", _("Pruning"), 3, FIRST_TREE, _comparisons, _ask_comparisons, 3)

ERROR_RATES = QuestionKind(
    "error_rates",
    _("Error estimates"),
    2,
    FIRST_TREE,
    lambda answers, tree: map(tree.root.of, _RATES),
    room=2,
)


def _trials(answers: Answers, tree: Address) -> list[Address]:
    numbers = range(1, len(answers.run.trees[0].trials) + 1)
    errors = (Address(subtree=number, kind=Kind.CV_ERROR) for number in numbers)
    is_chosen = isinstance(answers.problem.settings.ccp_alpha, str)
    return [*errors, *([tree.of(Kind.CCP_ALPHA)] if is_chosen else [])]


def _ask_trials(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    numbers = [address.subtree for address in question.figures if address.subtree]
    yield n.say(_("Cross-validate each subtree of the pruning sequence, from the largest down."))
    yield with_blanks(n.table([Heading(_("Subtree"), numbers)]), [_("CV error")], question.figures)
    if question.place.of(Kind.CCP_ALPHA) in question.figures:
        yield n.say(_("From which price of a leaf upwards is the subtree that you keep the best?"))


CROSS_VALIDATION = QuestionKind(
    "cross_validation", _("Cross-validation"), 4, FIRST_TREE, _trials, _ask_trials, 6
)


def _validation(answers: Answers, place: Address) -> list[Address]:
    if not (data := answers.problem.validation):
        return []
    # Counted examples have no numbers on the sheet, so only their accuracy is asked.
    numbers = [] if answers.problem.settings.counts else data.numbers.tolist()
    rows = (Address(validation=number, kind=Kind.PREDICTION) for number in numbers)
    return [*rows, place.of(Kind.VALIDATION_ACCURACY), place.of(Kind.VALIDATION_MSE)]


def _ask_validation(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    if n.data.classes:
        yield n.say(
            _("Predict each validation row with the finished model, and give the accuracy.")
        )
    else:
        yield n.say(_("Predict each validation row with the finished model, and give the MSE."))
    numbers = [address.validation for address in question.figures if address.validation]
    if numbers:
        table = n.table([Heading(_("Validation row"), [_("Predicted")])])
        yield with_blanks(table, map(str, numbers), question.figures)


VALIDATION = QuestionKind(
    "validation", _("Validation"), 2, WHOLE_MODEL, _validation, _ask_validation, room=1
)
