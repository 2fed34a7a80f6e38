"""A key that is quick to hold a script against, for comparing one script with a whole class's."""

from collections.abc import Iterable
from functools import lru_cache

from tracer.coursework.answers import form_of
from tracer.coursework.marking.reading.typed_numbers import read_numbers
from tracer.coursework.model_answers import plainly
from tracer.coursework.papers.paper import Paper
from tracer.coursework.precision import margin


class QuickKey:
    """It knows no ties and no other wordings, so it gives no marks."""

    def __init__(self, paper: Paper | None) -> None:
        self._numbers: dict[str, tuple[float, float]] = {}
        self._words: dict[str, str] = {}
        if paper is None:
            return
        answers, problem = paper.answers, paper.answers.problem
        for address in paper.figures:
            figure, value = answers.figure_of(address), answers.get(address)
            if form_of(figure, problem) == "number":
                allowed = margin(problem, paper.terms, figure, value)
                self._numbers[str(address)] = float(value), float(allowed)
            else:
                self._words[str(address)] = _squeezed(plainly(answers, address, paper.terms))

    def agreements(self, answers: Iterable[tuple[str, str]]) -> int:
        return sum(self._agrees(address, text) for address, text in answers)

    def _agrees(self, address: str, text: str) -> bool:
        if address not in self._numbers:
            return self._words.get(address) == _squeezed(text)
        value, allowed = self._numbers[address]
        return any(abs(number - value) <= allowed for number in _floats(text))


def _squeezed(text: str) -> str:
    return text.casefold().replace(" ", "")


@lru_cache(maxsize=1024)
def _floats(text: str) -> list[float]:
    try:
        return [float(typed.value) for typed in read_numbers(text)]
    except (ValueError, OverflowError):
        return []
