"""What a {{placeholder}} stands for on one student's paper: a passage, a piece or a figure."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from fractions import Fraction
from functools import cached_property

from tracer.basics.addresses import Address, read_address, read_place
from tracer.basics.errors import TracerError, blaming
from tracer.basics.expressions import Numeral, Words
from tracer.basics.kinds import Kind
from tracer.basics.sentences import pgettext
from tracer.coursework.answers import LEAF
from tracer.coursework.model_answers import plainly
from tracer.coursework.own_words.markup import Inset, blocks_in, placeholders_in
from tracer.coursework.papers.paper import Paper, story_for
from tracer.coursework.precision import as_decimal
from tracer.document.blocks import Block
from tracer.narration.narrator import Narrator
from tracer.narration.workings import printed
from tracer.solutions.pieces import Catalogue, UnknownPiece
from tracer.solutions.solution import Solution

_OF_A_SPLIT = ("split", "gain", "candidates")
# A figure must be this like the name to be a better guess than any piece.
_ALIKE = 0.85


class Placeholders:
    """The sheet's own `passages`, such as its conventions, beat the pieces of the same names."""

    def __init__(self, paper: Paper, passages: Mapping[str, tuple[Block, ...]] = {}) -> None:
        self._paper, self._answers, self._passages = paper, paper.answers, passages

    def blocks(self, source: str) -> tuple[Block, ...]:
        return blocks_in(source, self.fill) if source else ()

    def fill(self, name: str) -> Numeral | Words | Inset:
        if name in self._passages:
            return Inset(name, self._passages[name])
        if address := figure_named(self._paper, name):
            return self.figure(address)
        try:
            return Inset(name, self._catalogue.piece(name).blocks)
        except UnknownPiece as error:
            figures = [str(a) for a in self._answers.figures if not a.candidate and a.round <= 9]
            near = get_close_matches(name, [*figures, *self._passages], 1, _ALIKE)
            hint = f'Did you mean "{near[0]}"?' if near else error.hint
            raise TracerError(f"{{{{{name}}}}} is no figure or piece of this run. {hint}") from None

    def figure(self, address: Address) -> Numeral | Words:
        """A number has the places that the sheet asks for, unless it is exact in fewer."""
        figure, value = self._answers.figure_of(address), self._answers.get(address)
        if not self._answers.is_number(figure):
            return Words(
                str(pgettext("split", "none") if value is LEAF else printed(self._n, figure, value))
            )
        text = plainly(self._answers, address, self._paper.terms)
        is_exact = "." in text and Fraction(text) == as_decimal(value)
        return Numeral(text.rstrip("0").rstrip(".") if is_exact else text)

    @cached_property
    def _n(self) -> Narrator:
        return story_for(self._answers, self._paper.terms, "steps").n

    @cached_property
    def _catalogue(self) -> Catalogue:
        showing = replace(self._answers.problem.settings, digits=self._paper.terms.places)
        return Catalogue(Solution(self._answers.run, showing, self._answers.new_rows))


def figure_named(paper: Paper, name: str) -> Address | None:
    """The teacher's own name for a piece beats a figure's."""
    address, answers = read_address(name), paper.answers
    if address is None or name in (answers.problem.settings.pieces or ()):
        return None
    return None if answers.get(address) is None else address


def check_nodes(paper: Paper) -> None:
    """Another variant may grow another tree. This is quick, so the search can pass over those."""
    answers = paper.answers
    for where, source in (*paper.own_texts, *paper.own_solutions):
        with blaming(f"In {where}:"):
            for name in placeholders_in(source):
                place, word = read_place(name)
                node = answers.node(place.of(Kind.SPLIT))
                is_lost = not node or (word in _OF_A_SPLIT and not node.children)
                if place.path and is_lost:
                    raise TracerError(
                        f"The tree has no node for {{{{{name}}}}}, or no split there."
                    )
