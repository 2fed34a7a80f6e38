"""Questions on a stack."""

from collections.abc import Iterable, Iterator
from functools import partial

from tracer.basics.addresses import Address
from tracer.basics.expressions import Symbol
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _
from tracer.coursework.answers import Answers
from tracer.coursework.families import family_of
from tracer.coursework.questions.blanks import with_some_blanks
from tracer.coursework.questions.kinds.worksheets import OnWorksheet
from tracer.coursework.questions.question import START, Question, QuestionKind
from tracer.document.blocks import Block
from tracer.narration.narrator import Heading, Narrator, Part
from tracer.narration.stack.story import StackStory
from tracer.narration.story import Story

_MOST_NEW_ROWS = 3
_Z, _BETA = Symbol("z"), Symbol("β")


def _members(answers: Answers) -> list[Address]:
    """Those that a student fits."""
    run = answers.run
    own = family_of(answers.problem).other_models(run)
    refits = (at for at in run.inner if at.part("member") and not at.part("fold"))
    return [at for at in refits if run.inner[at] in own]


def _out_of_fold(answers: Answers, place: Address) -> Iterator[Address]:
    numbers = sorted(answers.problem.data.numbers.tolist())
    return (at.of_row(n, Kind.OUT_OF_FOLD) for at in _members(answers) for n in numbers)


def _of_kinds(kinds: tuple[Kind, ...], answers: Answers, place: Address) -> list[Address]:
    figures = answers.run.figures_at_end() if answers.run.inner else ()
    found = (address for address, _value in figures if address.kind in kinds)
    return sorted(found, key=lambda at: (not at.parts, at.part("member")))


def _both_levels(answers: Answers, place: Address) -> Iterator[Address]:
    run, own = answers.run, _members(answers)
    for number in (
        range(1, min(len(answers.new_rows or ()), _MOST_NEW_ROWS) + 1) if run.inner else ()
    ):
        prediction = Address(new=number, kind=Kind.PREDICTION)
        yield from (prediction.under(member) for member in own)
        yield prediction


def _symbol(n: Narrator, address: Address) -> Part:
    member, other = address.part("member"), address.part("with")
    match address.kind:
        case Kind.PRODUCTS:
            return Symbol("S")[member, other] if other else Symbol("s")[member]
        case Kind.COEFFICIENT | Kind.INTERCEPT:
            return _BETA[member]
    return _Z[member] if member else n.data.target.name


def _ask_out_of_fold(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    yield n.say(_("Fit each member without each fold in turn, and predict the rows of that fold."))
    members = {address.model: _symbol(n, address) for address in question.figures}
    numbers = sorted({address.row for address in question.figures})
    lines = ([member.of_row(row, Kind.OUT_OF_FOLD) for row in numbers] for member in members)
    asked = [[at if at in question.figures else None for at in line] for line in lines]
    yield with_some_blanks(n, Heading(_("Row"), list(members.values())), numbers, asked)


def _ask_in_a_line(
    task: Sentence, label: Sentence, n: Narrator, answers: Answers, question: Question
) -> Iterator[Block]:
    yield n.say(task)
    headers = (_symbol(n, address) for address in question.figures)
    yield with_some_blanks(n, Heading("", [label]), headers, [question.figures])


def _ask_both_levels(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    yield n.say(_("Refit the members to all the rows, and take each new row through both levels."))
    models = {address.model: _symbol(n, address) for address in question.figures}
    numbers = range(1, question.figures[-1].new + 1)
    rows = (Address(new=number, kind=Kind.PREDICTION) for number in numbers)
    asked = [
        [at if at in question.figures else None for at in map(row.under, models)] for row in rows
    ]
    yield with_some_blanks(n, Heading(_("New row"), numbers), models.values(), asked)


class _BothLevels(OnWorksheet):
    def solution(self, story: Story, answers: Answers, question: Question) -> Iterable[Block]:
        """The trees that the row goes through."""
        assert isinstance(story, StackStory)
        return story.finished_trees()


def _in_a_line(
    name: str, title: Sentence, points: int, task: Sentence, label: Sentence, *kinds: Kind
) -> QuestionKind:
    wording = partial(_ask_in_a_line, task, label)
    return OnWorksheet(
        name, title, points, START, partial(_of_kinds, kinds), wording, room=2 * points
    )


KINDS = (
    OnWorksheet(
        "out_of_fold", _("Out-of-fold predictions"), 6, START, _out_of_fold, _ask_out_of_fold, 10
    ),
    _in_a_line(
        "member_errors",
        _("The members' errors"),
        1,
        _(
            "Compare each member's out-of-fold predictions with the target. Give the mean "
            "squared error for numbers, or the error rate for classes."
        ),
        _("Error"),
        *(Kind.MSE, Kind.ERROR_RATE),
    ),
    _in_a_line(
        "normal_equations",
        _("The normal equations"),
        3,
        _(
            "From the out-of-fold predictions, work out the sums of products of deviations from "
            "the means."
        ),
        _("Sum"),
        Kind.PRODUCTS,
    ),
    _in_a_line(
        "coefficients",
        _("The coefficients"),
        3,
        _("Solve the normal equations, and find the intercept."),
        _("Value"),
        *(Kind.COEFFICIENT, Kind.INTERCEPT),
    ),
    _BothLevels(
        "both_levels", _("Through both levels"), 3, START, _both_levels, _ask_both_levels, 6
    ),
)
