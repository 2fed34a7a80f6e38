"""The question of finding the slip in a solution."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.errors import TracerError
from tracer.basics.expressions import Expression, Relation
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, capitalised, in_turn, pgettext
from tracer.coursework.answers import Answers
from tracer.coursework.figure_names import described
from tracer.coursework.questions.blanks import each_row, with_blanks
from tracer.coursework.questions.planting.planter import Planter, Slip
from tracer.coursework.questions.question import FIRST_LEARNER, Question, QuestionKind
from tracer.document.blocks import Block, Equation
from tracer.narration.narrator import Heading, Narrator, Part
from tracer.narration.story import Story
from tracer.narration.words import rows_phrase
from tracer.narration.workings import printed


def _planter(answers: Answers) -> Planter:
    assert answers.additions
    return answers.additions.planter


def _slip(answers: Answers, tree: Address) -> Slip:
    slip = _planter(answers).slip_in(tree)
    assert slip
    return slip


def _line_and_correction(answers: Answers, tree: Address) -> list[Address]:
    has_lines = len(_planter(answers).lines(tree)) > 2
    return [tree.of(Kind.SLIP_LINE), tree.of(Kind.CORRECTION)] if has_lines else []


class _FindSlip(QuestionKind):
    def figures_at(self, answers: Answers, place: Address) -> Iterable[Address]:
        """Without looking them up, since planting is slow and a search tries many tables."""
        return self.figures(answers, place)

    def worked(self, answers: Answers, place: Address) -> Iterable[Address]:
        return _planter(answers).lines(place)

    def shown(self, answers: Answers, place: Address) -> Iterator[Address]:
        """The lines quote what the round starts from, and other rows' figures."""
        lines = _planter(answers).lines(place)
        kinds = {address.kind for address in lines}
        before = structs.replace(place, round=max(place.round - 1, 0))
        yield from lines
        if Kind.PREDICTION in kinds:
            yield from answers.nodes(place)
            yield from each_row(answers, place, Kind.RESIDUAL)
            yield from each_row(answers, place, Kind.PREDICTION)
            for kind in (Kind.PREDICTION, Kind.PROBABILITY):
                yield from each_row(answers, before, kind) if before.round else [before.of(kind)]
        if Kind.ALPHA in kinds:
            yield from each_row(answers, before, Kind.WEIGHT)
            for kind in (Kind.OUTPUT, Kind.RAW_WEIGHT, Kind.WEIGHT):
                yield from each_row(answers, place, kind)

    def asking(self, n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
        tree, planter = question.place, _planter(answers)
        slip, lines = _slip(answers, tree), planter.lines(tree)
        if not (equations := planter.equations(tree, slip)):
            raise TracerError(
                f"The solution can't go on from {slip.address} = {slip.value}. Give slip another "
                "value."
            )
        yield n.say(
            _(
                "One line of this solution has a slip, and the lines after it go on from there. "
                "Find that line, and give its right result."
            )
        )
        yield n.say(in_turn(*_granted(n, answers, tree, lines)), tone="notice")
        sums = [_in_a_line(n, answers, *pair) for pair in zip(lines, equations, strict=True)]
        headings = [
            Heading(_("Line"), range(1, len(lines) + 1)),
            Heading(
                pgettext("the row or node that a line is about", "For"),
                [_whose(n, answers, address) for address in lines],
            ),
            Heading(_("Working"), sums, align="left"),
        ]
        yield n.table(headings)
        headers = _("The line with the slip"), _("Its right result")
        yield with_blanks(n.table([Heading("", [_("Answer")])]), headers, question.figures)

    def solution(self, story: Story, answers: Answers, question: Question) -> Iterator[Block]:
        tree, planter = question.place, _planter(answers)
        slip = _slip(answers, tree)
        wrong = planter.miswriting(tree, slip)
        said = _("Line {line} works out {figure}, and has:", line=slip.line)
        yield story.n.say(said.filled(figure=described(answers, slip.address, tree)))
        yield wrong.equation
        yield story.n.say(in_turn(wrong.fault, _("The line should be:")))
        yield from filter(None, [planter.right_equations(tree)[slip.line - 1]])

    def settled_options(self, answers: Answers, place: Address) -> dict[str, Any]:
        slip = _slip(answers, place)
        return {"slip": {str(slip.address): slip.value}}


def _granted(
    n: Narrator, answers: Answers, tree: Address, lines: list[Address]
) -> Iterator[Sentence]:
    """What the student needn't check."""
    kinds = {address.kind for address in lines}
    if tree.round > 1 and Kind.GAIN not in kinds:
        yield _("All that comes from earlier rounds is right.")
    if Kind.VALUE in kinds:
        yield _("Take it that each leaf has the right rows.")
    if Kind.ALPHA in kinds and n.data.classes:
        says = (answers.get(address) for address in each_row(answers, tree, Kind.OUTPUT))
        rows = n.data.numbers.argsort()
        wrong = [r for r, s in zip(rows, says, strict=True) if s != n.data.labels[n.problem.y[r]]]
        rows_named = rows_phrase(list(map(n.number, wrong)))
        yield _("Take it that the learner is wrong on {rows} alone.", rows=rows_named)
    yield _("It is no slip to quote a result with more digits than its own line has.")


def _whose(n: Narrator, answers: Answers, address: Address) -> Part:
    if address.row:
        return capitalised(rows_phrase([address.row]))
    if address.candidate:
        return n.values.test(answers.get(address.of(Kind.SPLIT)))
    if address.kind is Kind.VALUE and (leaf := answers.node(address)):
        return _("Leaf of {rows}", rows=rows_phrase(n.numbers(leaf.draws())))
    return _("All rows")


def _in_a_line(n: Narrator, answers: Answers, address: Address, line: Equation | None) -> Part:
    if line is None or line.result is None:
        value = printed(n, address, answers.get(address))
        return _("{label}: {value}", label=described(answers, address, address.tree), value=value)
    left: Expression = Relation(line.name, "=", line.working) if line.working else line.name
    return Relation(left, "≈" if line.is_approximate else "=", line.result)


FIND_SLIP = _FindSlip(
    "find_slip", _("Find the slip"), 2, FIRST_LEARNER, _line_and_correction, room=1
)
