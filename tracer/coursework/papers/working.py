"""The story that a paper's workings are taken from."""

from dataclasses import replace

from tracer.coursework.answers import Answers
from tracer.coursework.precision import Terms
from tracer.narration.documents import story_of
from tracer.narration.story import Story


def story_for(answers: Answers, terms: Terms, detail: str) -> Story:
    """The trace, told to the places that the sheet asks for."""
    showing = replace(answers.problem.settings, detail=detail, digits=terms.places)
    return story_of(answers.run, showing, answers.new_rows)
