"""How much room a part's work takes. It rests on what the sheet shows, and so betrays no answer."""

from tracer.coursework.answers import Answers
from tracer.coursework.papers.parts import Part
from tracer.coursework.questions.question import Question

# In lines of handwriting: a level of a drawn tree, a candidate's sum, and a point's worth of prose.
_LEVEL, _CANDIDATE, _POINT = 1.1, 0.4, 2
_USUAL_DEPTH, _MOST_LINES = 3, 14


def lines_for(answers: Answers, part: Part) -> float:
    if not part.questions:
        return min(_POINT * float(part.points), _MOST_LINES)
    return sum(_lines(answers, question) for question in part.questions)


def candidates_in(question: Question) -> int:
    """Each that is to be scored takes a line."""
    return len({address.candidate for address in question.figures if address.candidate})


def _lines(answers: Answers, question: Question) -> float:
    if question.kind.is_drawing or not question.kind.asks_nodes:
        return max(question.kind.lines_to_work(answers), candidates_in(question))
    # Each level's nodes have at most the root's candidates between them, and mostly fewer. A
    # settled root saves no room, as the rows of its branches have still to be written out.
    root = answers.grown(question.place)
    depth = min(answers.problem.settings.max_depth or _USUAL_DEPTH, _USUAL_DEPTH)
    candidates = len(root.listing.gains) if root else 0
    return min(_LEVEL * (depth + 1) + _CANDIDATE * candidates * depth, _MOST_LINES)
