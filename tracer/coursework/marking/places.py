"""Where on the sheet an answer belongs, such as: Question 3, row 2."""

from collections.abc import Iterator, Sequence

from tracer.basics.addresses import Address, read_address
from tracer.basics.sentences import Sentence, _
from tracer.coursework.answers import is_decision
from tracer.coursework.figure_names import described, node_name
from tracer.coursework.marking.feedback import Mark, by_address
from tracer.coursework.papers.paper import Paper
from tracer.coursework.questions.question import Question
from tracer.document.blocks import Code


def place_on(paper: Paper, mark: Mark) -> Sentence | Code:
    """A line that the sheet doesn't ask for keeps the address that the student gave it."""
    found = _found(paper, mark)
    if not found:
        return by_address(mark)
    number, question, address = found
    if [line for own in paper.parts[number - 1].questions for line in own.lines] == [address]:
        return _question(number)
    return _("Question {number}, {part}", number=number, part=_part(paper, question, address))


def blank_places(paper: Paper, marks: Sequence[Mark]) -> Iterator[Sentence | Code]:
    """A question that was not begun is named once, and not line by line."""
    blanks = [mark for mark in marks if mark.status == "blank"]
    numbers = {mark: found[0] for mark in marks if blanks and (found := _found(paper, mark))}
    begun = {number for mark, number in numbers.items() if mark.status != "blank"}
    named = set()
    for mark in blanks:
        if (number := numbers.get(mark)) is None or number in begun:
            yield place_on(paper, mark)
        elif number not in named:
            named.add(number)
            yield _question(number)


def _question(number: int) -> Sentence:
    return _("Question {number}", number=number)


def _found(paper: Paper, mark: Mark) -> tuple[int, Question, Address] | None:
    address = read_address(mark.address)
    numbered = [(n, q) for n, part in enumerate(paper.parts, start=1) for q in part.questions]
    for belongs in (_is_line_of, _is_node_of):
        for number, question in numbered:
            if address and belongs(address, question):
                return number, question, address
    return None


def _is_line_of(address: Address, question: Question) -> bool:
    return address in question.lines


def _is_node_of(address: Address, question: Question) -> bool:
    is_answer = address.is_node or is_decision(address)
    return question.kind.asks_nodes and is_answer and address.tree == question.place


def _part(paper: Paper, question: Question, address: Address) -> Sentence:
    if question.kind.asks_nodes and address.is_in_tree:
        return node_name(address)
    if address.candidate and sum(a.candidate == address.candidate for a in question.lines) == 1:
        return _("candidate {number}", number=address.candidate)
    if address.row and sum(line.row == address.row for line in question.lines) == 1:
        return _("row {number}", number=address.row)
    return described(paper.answers, address, question.place)
