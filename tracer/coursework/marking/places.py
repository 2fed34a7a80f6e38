"""Where on the sheet an answer belongs, such as: Question 3, row 2."""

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
    address = read_address(mark.address)
    numbered = [(n, q) for n, part in enumerate(paper.parts, start=1) for q in part.questions]
    for belongs in (_is_line_of, _is_node_of):
        for number, question in numbered:
            if address and belongs(address, question):
                if [a for n, q in numbered if n == number for a in q.lines] == [address]:
                    return _("Question {number}", number=number)
                part = _part(paper, question, address)
                return _("Question {number}, {part}", number=number, part=part)
    return by_address(mark)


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
