"""A student's own figures, asked for step by step and marked as one piece of working."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tracer.basics.addresses import Address, read_address
from tracer.basics.sentences import Sentence, _, capitalised, in_its_language, in_turn, ngettext
from tracer.coursework.marking.feedback import Explanations, Mark, in_print, verdict
from tracer.coursework.marking.slips import explanations
from tracer.coursework.quiz import Quiz
from tracer.solutions import output
from tracer.solutions.reshaping import plain
from tracer.solutions.solution import Solution


@in_its_language
def questions_on(solution: Solution) -> list[dict[str, Any]]:
    """The steps that have a figure to ask for. Of a long run, those that a handout would show."""
    if solution.showing.detail != "full":
        solution = solution.shown_with({"detail": "steps"})
    quiz, asked, steps = Quiz(solution), set(), []
    for section in output.document_of(solution, is_stepped=True).sections:
        for step in section.steps:
            if figures := [address for address in quiz.waiting(step) if address not in asked]:
                asked.update(figures)
                steps.append(
                    {
                        "section": section.title,
                        "title": plain(step.title) or section.title,
                        "hint": str(quiz.hint(step) or ""),
                        "figures": {str(a): str(capitalised(quiz.figure(a))) for a in figures},
                    }
                )
    return steps


@in_its_language
def marks_for(solution: Solution, answers: Mapping[str, str]) -> dict[str, Any]:
    quiz, slips = Quiz(solution), explanations(solution.run.problem)
    typed = ((read_address(name), text.strip()) for name, text in answers.items())
    marks = quiz.marked_together({address: text for address, text in typed if address and text})
    right = sum(mark.status == "correct" for mark in marks.values())
    tally = ngettext(
        "You got {right} of {count} right.", "You got {right} of {count} right.", len(marks)
    )
    return {
        "tally": str(tally.filled(right=right) if marks else _("Type at least one figure first.")),
        "marks": {
            str(address): {"status": mark.status, "said": str(_said(quiz, address, mark, slips))}
            for address, mark in marks.items()
        },
    }


def _said(quiz: Quiz, address: Address, mark: Mark, slips: Explanations) -> Sentence | str | None:
    if mark.status == "correct":
        return verdict(mark, slips)
    if mark.status in ("unreadable", "unknown"):
        return mark.note
    # After a slip, a mark expects what follows from that. A blank is told the solution's figure.
    expected = quiz.answer(address, "").expected
    if mark.status == "follows":
        said = _("This follows from your own earlier figures, but it is {expected}.")
        return said.filled(expected=in_print(expected))
    own = _("From your own earlier figures it would be {own}.", own=in_print(mark.expected))
    is_astray = mark.expected not in (None, expected)
    return in_turn(verdict(replace(mark, expected=expected), slips), own if is_astray else None)
