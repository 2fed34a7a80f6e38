"""The pieces of a trace, for a teacher's own notes."""

from collections.abc import Iterator, Mapping
from contextvars import copy_context
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tracer.basics.errors import TracerError
from tracer.basics.expressions import Numeral
from tracer.basics.files import FilePath
from tracer.document.blocks import Table, Text
from tracer.document.walking import blocks_of
from tracer.solutions import output
from tracer.solutions.pieces import Catalogue, Excerpt
from tracer.solutions.reshaping import plain
from tracer.solutions.solution import Solution
from tracer.views.display import printing_options

if TYPE_CHECKING:
    import pandas as pd


class Piece:
    """A table, a tree, a picture, an equation or a few lines of a solution, under no heading."""

    def __init__(self, solution: Solution, excerpt: Excerpt) -> None:
        self._solution, self._excerpt = solution, excerpt

    def __repr__(self) -> str:
        return f"<Piece {self.name}: {self.summary}>"

    def __str__(self) -> str:
        return self._render("text", **printing_options())

    def _repr_html_(self) -> str:
        return self.to_html()

    @property
    def name(self) -> str:
        """Such as round1.tree."""
        return self._excerpt.name

    @property
    def summary(self) -> str:
        """What it shows, in a line."""
        return self._excerpt.summary

    def to_text(self, *, width: int = output.WIDTH) -> str:
        """Plain text, in lines of at most `width` characters."""
        return self._render("text", width=output.checked_width(width))

    def to_latex(self) -> str:
        """LaTeX to \\input wherever a paragraph could go."""
        return self._render("latex")

    def to_markdown(self) -> str:
        """Markdown with pipe tables and TeX maths."""
        return self._render("markdown")

    def to_html(self) -> str:
        """HTML to put in a page. It brings its own styles, and has no script."""
        return self._render("html")

    def to_frame(self) -> "pd.DataFrame":
        """The piece's table, with its figures as they are printed. A blank is missing."""
        import pandas as pd

        tables = blocks_of(Table, self._excerpt.blocks)
        if len(tables) != 1:
            has = f"{len(tables)} tables" if tables else "no table"
            raise TracerError(f'to_frame needs a piece with one table. "{self.name}" has {has}.')
        cells = [list(map(_value, row.cells)) for row in tables[0].rows]
        return pd.DataFrame(cells, columns=[plain(column.header) for column in tables[0].columns])

    def save(self, path: FilePath) -> None:
        """Write .txt, .tex, .md, .html or a cropped .pdf; for a tree or picture, .svg or .png."""
        solution = self._solution.shown_with({"format": None, "fragment": True, "overlays": False})
        output.save(solution, path, {}, [self._excerpt])

    def _render(self, format: str, **options: Any) -> str:
        return output.render_blocks(self._solution, self._excerpt.blocks, format, **options)


class Pieces(Mapping[str, Piece]):
    """Every piece that has something to show, in the order of the solution."""

    def __init__(self, solution: Solution) -> None:
        self._solution, self._catalogue = solution, Catalogue(solution)

    def __getitem__(self, name: str) -> Piece:
        with self._solution.speaking():
            return Piece(self._solution, self._catalogue.piece(name))

    def __iter__(self) -> Iterator[str]:
        # The pieces are made one at a time, and the caller's own code runs in between.
        with self._solution.speaking():
            context, listed = copy_context(), self._catalogue.listed()
        while excerpt := context.run(lambda: next(listed, None)):
            yield excerpt.name

    def __len__(self) -> int:
        return self._count

    def __repr__(self) -> str:
        return f"<Pieces of {self._solution.showing.algorithm.name}, by name>"

    @cached_property
    def _count(self) -> int:
        return sum(1 for _name in self)


def _value(cell: Text) -> int | float | Fraction | str | None:
    match cell:
        case [Numeral(text)] | ["≈ " | "• ", Numeral(text)]:
            return Fraction(text) if "/" in text else float(text) if "." in text else int(text)
    return plain(cell) or None
