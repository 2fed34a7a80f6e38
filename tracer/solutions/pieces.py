"""A solution's pieces by name: which there are, and each one made alone with its options."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, NamedTuple

from tracer.basics.addresses import Address, read_address
from tracer.basics.errors import TracerError
from tracer.basics.sentences import _
from tracer.document.blocks import Document, Equation, Section, Step, Text
from tracer.document.walking import blocks_of
from tracer.narration.documents import plans_of, story_of
from tracer.narration.focus import UNFOCUSED, Focus
from tracer.narration.pieces import Name, Piece, StepPlan, step_for
from tracer.narration.story import Story
from tracer.narration.workings import WORKING, working_piece
from tracer.settings.piece_options import read_options
from tracer.solutions.options import with_options
from tracer.solutions.reshaping import Blocks
from tracer.solutions.solution import Solution
from tracer.steps.figures import Figures

_NEAREST = 3


class UnknownPiece(TracerError, KeyError):
    """Its arguments are sentences, of which the last is the most help."""

    def __str__(self) -> str:
        return " ".join(self.args)

    @property
    def hint(self) -> str:
        return str(self.args[-1])


class Excerpt(NamedTuple):
    """A piece that is made. `place` and `title` are those of the step that it comes from."""

    name: str
    summary: str
    blocks: Blocks
    place: Address
    title: Text


class Catalogue:
    def __init__(self, solution: Solution) -> None:
        # The shorter solutions leave pieces out, or run them together so that none stands alone.
        if solution.showing.detail != "full":
            solution = solution._replace(showing=replace(solution.showing, detail="steps"))
        self.solution = solution
        self.named: Mapping[str, Mapping[str, Any]] = solution.showing.pieces or {}
        self.figures = Figures(solution.run, solution.new_rows)

    @cached_property
    def story(self) -> Story:
        return _story(self.solution)

    def listed(self, rounds: Iterable[int] | None = None) -> Iterator[Excerpt]:
        """In the solution's order, each followed by its equations, and then the teacher's own.

        With `rounds`, only what a solution of those rounds shows.
        """
        seen = set(self.named)
        for plan, piece in self._planned(self.story, rounds, with_left_out=rounds is None):
            whole = _excerpt(self.story, plan, piece)
            for excerpt in (whole, *self._workings_in(whole)):
                if excerpt.blocks and excerpt.name not in seen:
                    seen.add(excerpt.name)
                    yield excerpt
        yield from map(self.piece, self.named)

    def piece(self, name: str, written: Mapping[str, Any] | None = None) -> Excerpt:
        """The teacher's own name beats ours, and the options `written` beat those that it has."""
        if not isinstance(name, str):
            raise UnknownPiece(f'The name of a piece is text, such as "data", not {name!r}.')
        own = self.named.get(name, {})
        asked = {**own, **{key: v for key, v in (written or {}).items() if v is not None}}
        source = Name.read(asked.pop("piece", name))
        options, (solution, found) = read_options(asked), self._found(source)

        def make(solution: Solution, focus: Focus) -> Blocks:
            remade = self._made(_story(solution, focus), source)
            return remade.blocks if remade else ()

        blocks = with_options(str(source), found.blocks, options, solution, make)
        return found._replace(name=name if own else found.name, blocks=blocks)

    def matching(self, patterns: Iterable[str]) -> list[Excerpt]:
        """In the order asked for. A * stands for anything."""
        found = (excerpt for pattern in patterns for excerpt in self._matching(pattern))
        return list({excerpt.name: excerpt for excerpt in found}.values())

    def document(self, excerpts: Iterable[Excerpt]) -> Document:
        """Each under the headings that it has in the solution."""
        story, sections = self.story, list[tuple[int, list[Step]]]()
        for excerpt in excerpts:
            if not sections or sections[-1][0] != excerpt.place.round:
                sections.append((excerpt.place.round, []))
            step, steps = Step(excerpt.name, excerpt.title, excerpt.blocks), sections[-1][1]
            if steps and steps[-1].title == step.title:
                earlier = steps.pop()
                step = Step(earlier.name, step.title, earlier.blocks + step.blocks)
            steps.append(step)

        def heading(number: int, position: int) -> str:
            # What follows a round needs a heading, or it would seem to be part of it.
            return str(
                story.round_title(number) if number else _("The whole run") if position else ""
            )

        return Document(
            str(story.title),
            tuple(Section(heading(n, at), tuple(steps)) for at, (n, steps) in enumerate(sections)),
        )

    def _matching(self, pattern: str) -> list[Excerpt]:
        if "*" not in pattern:
            return [self.piece(pattern)]
        fits = re.compile(".*".join(map(re.escape, pattern.split("*"))), re.IGNORECASE).fullmatch
        if pattern.lower().endswith(WORKING):
            found = [excerpt for excerpt in self.listed() if fits(excerpt.name)]
        else:
            made = {
                str(piece.name): _excerpt(self.story, plan, piece)
                for plan, piece in self._planned(self.story, None)
                if fits(str(piece.name))
            }
            made |= {name: self.piece(name) for name in self.named if fits(name)}
            found = [excerpt for excerpt in made.values() if excerpt.blocks]
        if not found:
            hint = self._hint(Name.read(pattern.replace("*", "1")))
            raise UnknownPiece(f'No piece matches "{pattern}". {hint}')
        return found

    def _found(self, name: Name) -> tuple[Solution, Excerpt]:
        """A piece that the run's detail leaves out comes from the next that has it."""
        solution, exists = self.solution, False
        for detail in dict.fromkeys([solution.showing.detail, "steps", "full", "brief"]):
            solution = solution._replace(showing=replace(solution.showing, detail=detail))
            is_own = detail == self.solution.showing.detail
            excerpt = self._made(self.story if is_own else _story(solution), name)
            if excerpt and excerpt.blocks:
                return solution, excerpt
            exists = exists or excerpt is not None
        if exists:
            raise UnknownPiece(f'In this run, the piece "{name}" has nothing to show.')
        raise UnknownPiece(f'There is no piece "{name}".', self._hint(name))

    def _made(self, story: Story, name: Name) -> Excerpt | None:
        if name.word.endswith(WORKING):
            address = read_address(str(name).removesuffix(WORKING))
            if address is None or address not in self.figures:
                return None
            piece = working_piece(story, address)
            return _excerpt(story, step_for(piece, piece.summary), piece)
        nearby = self._planned(story, self._rounds_near(name))
        return next((_excerpt(story, *pair) for pair in nearby if pair[1].name == name), None)

    def _workings_in(self, excerpt: Excerpt) -> Iterator[Excerpt]:
        for equation in blocks_of(Equation, excerpt.blocks):
            if equation.address and (
                working := self._made(self.story, Name.read(f"{equation.address}{WORKING}"))
            ):
                yield working

    def _planned(
        self, story: Story, rounds: Iterable[int] | None, with_left_out: bool = True
    ) -> Iterator[tuple[StepPlan, Piece]]:
        def paired(plans: Iterable[StepPlan]) -> Iterator[tuple[StepPlan, Piece]]:
            for plan in plans:
                yield from ((plan, piece) for piece in plan.pieces)
                yield from paired(plan.left_out() if with_left_out else ())

        every = range(1, story.round_count() + 1)
        return paired(plans_of(story, every if rounds is None else rounds))

    def _rounds_near(self, name: Name) -> list[int]:
        """A single tree is round 1, although its names don't say so."""
        count = self.story.round_count()
        return [min(name.place.round or 1, count)] if count else []

    def _hint(self, name: Name) -> str:
        count, figure = self.story.round_count(), read_address(str(name))
        if figure and figure in self.figures:
            return f'That is a figure. Its working is the piece "{name}{WORKING}".'
        if name.place.round > count and self.solution.run.is_ensemble:
            return f"The run has {count:,} round{'' if count == 1 else 's'}."
        names = [*self.named, *(excerpt.name for excerpt in self.listed(self._rounds_near(name)))]
        # One that lacks only its place, as "tree" does in an ensemble, is nearer than any slip.
        alike = [other for other in names if name.word and Name.read(other).word == name.word]
        close = get_close_matches(str(name), alike or names, _NEAREST, 0 if alike else 0.6)
        if not close:
            return "`tracer pieces` lists them, as does trace.pieces."
        return "Did you mean " + " or ".join(f'"{other}"' for other in close) + "?"


def _story(solution: Solution, focus: Focus = UNFOCUSED) -> Story:
    return story_of(solution.run, solution.showing, solution.new_rows, focus)


def _alone(story: Story, piece: Piece) -> Blocks:
    """That tables are rounded is for the teacher to say once, and not for every piece."""
    with story.n.afresh():
        story.n.once("rounding")
        return tuple(piece.make())


def _excerpt(story: Story, plan: StepPlan, piece: Piece) -> Excerpt:
    title = story.n.text(plan.title)
    return Excerpt(str(piece.name), str(piece.summary), _alone(story, piece), piece.place, title)
