"""What is refused before a paper is set, and what the teacher is warned of."""

from collections.abc import Iterator, Sequence

from tracer.basics.addresses import Address
from tracer.basics.errors import TracerError
from tracer.coursework.options import Options
from tracer.coursework.own_words.revealing import warnings_on_revealed, with_revealed
from tracer.coursework.papers.assignment import Assignment, why_too_big
from tracer.coursework.papers.paper import Paper
from tracer.coursework.papers.rules import terms_as_stated
from tracer.coursework.precision import SMALLEST_SAFE
from tracer.coursework.questions.choosing import check_points
from tracer.coursework.variants.fairness import doubtful_decisions, predictions_of_known_rows
from tracer.coursework.variants.sources import source_of

# Counted in candidate splits to score: a long evening's work, and more than anyone should do.
_HEAVY, _TOO_HEAVY = 100, 600


def check_size(assignment: Assignment) -> None:
    options, problem = assignment.options, assignment.problem
    rows, features = len(problem.data), len(problem.data.features)
    if source := source_of(problem):
        if options.rows:
            raise TracerError("rows is for a table of rows to learn from. Leave it out.")
        if source.columns or not problem.settings.algorithm.grows_trees:
            rows = max(map(len, source.columns.values()), default=0)
            features = min(features, len(source.columns))
    if reason := why_too_big(options.rows or rows, features):
        raise TracerError(reason)


def checked(paper: Paper, options: Options) -> Paper:
    """With the figures that its text reveals as givens."""
    check_points(options, paper.questions)
    if (splits := paper.splits_to_score) > _TOO_HEAVY:
        raise TracerError(
            f"These questions need {splits:,} candidate splits scored, too many to work by hand. "
            "Lower n_estimators or max_depth, or ask only about the first rounds."
        )
    return with_revealed(paper, options)


def warnings_on(set_papers: Sequence[Paper]) -> Iterator[str]:
    first = set_papers[0]
    if (splits := first.splits_to_score) > _HEAVY:
        yield (
            f"A sheet needs {splits} candidate splits scored, which is a lot by hand. "
            "Lower max_depth, or set rounds or rows under [homework]."
        )
    yield from warnings_on_revealed(first)
    doubts = [pair for paper in set_papers for pair in doubtful_decisions(paper)]
    tie = next((address for fault, address in doubts if fault == "ties"), None)
    is_unstated = first.terms.has_tie_rule and not terms_as_stated(first).has_tie_rule
    if tie and is_unstated and "conventions" in first.leave_out:
        yield (
            f"There is a tie at {tie}, and the conventions are left out. Either side counts where "
            "it is asked for, but other answers may rest on it. Say how to settle it."
        )
    if close := next((address for fault, address in doubts if fault == "close_calls"), None):
        yield f"Rounding could flip {close}. More digits, or variants, would avoid that."
    if seen := next(filter(predictions_of_known_rows, set_papers), None):
        whose = seen.student or "the class"
        yield (
            f"A row to predict is also a training row, on the sheet of {whose}. Set predict to a "
            "row that no table has, or leave out new_rows."
        )
    tiny = (a for paper in set_papers for a in paper.figures if _is_tiny(paper, a))
    if address := next(tiny, None):
        yield (
            f"The answer to {address} is below {SMALLEST_SAFE} but not zero, and some quiz "
            "platforms would turn it into 0. Changing the units would avoid that."
        )


def _is_tiny(paper: Paper, address: Address) -> bool:
    answers, figure = paper.answers, paper.answers.figure_of(address)
    if not answers.is_number(figure):
        return False
    # What is left of a true zero after cancelling is far smaller than the last place asked for.
    noise = 10.0 ** -(paper.terms.places_of(figure) + 7)
    return bool(noise < abs(answers.get(figure)) < SMALLEST_SAFE)
