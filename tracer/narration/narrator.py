"""What every part of a narration shares: the run, the notation, and the making of blocks."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Arithmetic
from tracer.basics.expressions import Expression, Numeral, Quantity, Relation, Words
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, grouped, in_turn, pgettext
from tracer.data.dataset import Dataset, Rows, Variable
from tracer.document.blocks import (
    Blank,
    Block,
    Code,
    Column,
    Inline,
    Paragraph,
    Row,
    Styled,
    Table,
    Tex,
    Text,
    side_by_side,
)
from tracer.narration.figures.notation import notation_of
from tracer.narration.figures.printing import Printer
from tracer.narration.figures.values import Values
from tracer.narration.focus import UNFOCUSED, Extent, Focus
from tracer.narration.tables import turned, with_equal_rows_merged
from tracer.narration.words import showing_rows
from tracer.settings.declared import Settings
from tracer.steps.runs import Run

# A piece of a sentence. Pieces may nest, and an empty one says nothing.
Part: TypeAlias = Inline | Sentence | int | Sequence["Part"] | None

SHOW_ALL = "--detail full shows what is left out."
_ROUNDED = {
    "float": _("Tables show rounded figures, but the working carries more digits."),
    "hand": _("Impurities, gains and losses are shown rounded, but are used in full."),
}
_FIGURES = Quantity, Numeral, int, np.integer
_FEATURES_BESIDE_ROWS = 4


class Heading(NamedTuple):
    """A table's column: its header, and what it holds for each line."""

    header: Part
    cells: Sequence[Part]
    is_answer: bool = False
    align: Literal["left", "right"] | None = None
    tiers: tuple[Part, Part] | None = None


def answers(header: Part, cells: Iterable[Part]) -> Heading:
    """A column that gives results away."""
    return Heading(header, list(cells), is_answer=True)


class Narrator(Extent):
    """Called `n` wherever it is used. It makes the sentences, equations and tables of one run."""

    def __init__(
        self,
        run: Run,
        showing: Settings,
        new_rows: Rows | None = None,
        focus: Focus = UNFOCUSED,
        *,
        is_read_whole: bool = False,
    ) -> None:
        super().__init__(run.problem, showing, focus, is_read_whole=is_read_whole)
        self.run, self.replaced, self.new_rows = run, run.replaced, new_rows
        self.letters = notation_of(showing)
        self.values = Values(run.problem, new_rows, is_brief=self.is_brief and is_read_whole)
        arithmetic = Arithmetic(showing.arithmetic, showing.digits)
        self.printer = Printer(
            arithmetic,
            is_terse=self.is_brief and not showing.digits,
            marks_rounding=self.is_brief and arithmetic.is_hand,
        )
        # A column keeps its idle zeros, so that its points line up.
        self.column_printer = Printer(arithmetic)
        self.format = self.printer.format

    def address(self, place: Address, row: int, kind: Kind) -> Address:
        return place.of_row(self.number(row), kind)

    def text(self, *parts: Part, printer: Printer | None = None) -> Text:
        inlines: list[Inline] = []
        for part in parts:
            if isinstance(part, str):
                inlines += [part] if part else []
            elif isinstance(part, Expression):
                inlines.append((printer or self.printer).printed(part))
            elif isinstance(part, Sentence):
                inlines += self.text(*part.parts(), printer=printer)
            elif isinstance(part, (int, np.integer)):
                inlines.append(Numeral(str(part)))
            elif isinstance(part, (Code, Styled, Tex, Blank)):
                inlines.append(part)
            elif part is not None:
                inlines += self.text(*part, printer=printer)
        return tuple(inlines)

    def say(self, *parts: Part, tone: Literal["plain", "notice", "aside"] = "plain") -> Paragraph:
        return Paragraph(self.text(*parts), tone)

    def answer(self, *parts: Part, tone: Literal["plain", "notice"] = "plain") -> Paragraph:
        """Prose that gives a result away."""
        return Paragraph(self.text(*parts), tone, is_answer=True)

    def led_by(self, opening: Sentence, blocks: Sequence[Block]) -> list[Block]:
        """The blocks, with a heading that runs into the first."""
        lead = Styled(str(opening), is_bold=True)
        if not blocks or not isinstance(first := blocks[0], Paragraph):
            return [self.say(lead), *blocks]
        both = pgettext("two sentences", "{first} {second}", first=lead, second=first.text)
        return [structs.replace(first, text=self.text(both)), *blocks[1:]]

    def beside_in_brief(self, table: Table, working: Sequence[Block]) -> list[Block]:
        """A narrow table, and the lines that follow from it."""
        return [side_by_side(table, working)] if self.is_brief and working else [table, *working]

    def equals(self, name: Expression, value: Expression) -> Relation:
        is_inexact = self.problem.arithmetic.is_exact and self._is_rounded(value)
        return Relation(name, "≈" if is_inexact else "=", value)

    def work(
        self,
        name: Expression,
        working: Expression | None,
        result: Quantity,
        formula: Expression | None = None,
        address: Address | None = None,
    ) -> list[Block]:
        """An equation. For a figure that was given, it works out the one that was replaced."""
        if address is None or address.kind is None or address not in self.replaced:
            return [self.printer.equation(name, formula, working, result, address)]
        computed = self.replaced[address]
        places = self.format(address.kind.digits, [computed]).places
        replaced = Quantity(computed, max(result.places, places))
        equation = self.printer.equation(name, formula, working, replaced, address)
        return [equation, *self.given_notice(name, result, replaced)]

    def given_notice(self, name: Expression, given: Quantity, replaced: Quantity) -> list[Block]:
        to_same_places = structs.replace(given, places=replaced.places)
        if self.printer.numeral(to_same_places) == self.printer.numeral(replaced):
            return []
        if self.problem.library:
            notice = _("The model has {given}, which is used in place of {computed}.")
        else:
            notice = _("Given: {given}, which is used in place of {computed}.")
        notice = notice.filled(given=self.equals(name, given), computed=replaced)
        return [self.say(notice, tone="notice")]

    def table(
        self,
        headings: Sequence[Heading],
        note: Part = (),
        chosen: Iterable[int] = (),
        numbers: Sequence[int] = (),
    ) -> Table:
        """Columns of figures are set to the right. `chosen` are the indices of marked lines."""
        columns = tuple(
            Column(
                self.text(header),
                align or ("right" if _holds_figures(cells) else "left"),
                is_answer,
                tiers and (self.text(tiers[0]), self.text(tiers[1])),
            )
            for header, cells, is_answer, align, tiers in headings
        )
        marked, lines = set(chosen), zip(*(heading.cells for heading in headings), strict=True)
        rows = tuple(
            Row(tuple(map(self._cell, line)), index in marked, numbers[index] if numbers else None)
            for index, line in enumerate(lines)
        )
        return Table(
            columns, rows, self.text(in_turn(note or None, self._rounding_remark(headings)))
        )

    def row_table(
        self,
        *headings: Heading,
        rows: Any = None,
        of: Rows | None = None,
        note: Sentence | None = None,
        may_turn: bool = False,
    ) -> Table:
        """A line for each shown row. The headings' cells must be for those rows."""
        source = of or self.data
        numbers = source.numbers[self.rows if rows is None else rows].tolist()
        if rows is None or of is not None:
            note = in_turn(self.left_out(len(numbers), showing_rows(len(source))), note)
        table = self.table([Heading(_("Row"), numbers), *headings], note, numbers=numbers)
        if may_turn:
            return turned(table) if self.is_tight else table
        return with_equal_rows_merged(table) if self.is_brief else table

    def column(self, header: Part, spell: Any, values: Any, *, is_answer: bool = True) -> Heading:
        """A figure for each shown row, from one for every row."""
        return Heading(header, [spell(values[row]) for row in self.rows], is_answer)

    def feature_columns(self, of: Rows | None = None, rows: Any = None) -> list[Heading]:
        """The features beside a row's figures, if there are few enough to help.

        On paper, the table of data is not repeated.
        """
        features = (of or self.data).features
        is_at_hand = self.is_tight and len(self.rows) == len(self.data)
        if (is_at_hand or self.is_brief) and (of is None or of is self.data):
            return []
        return self.data_columns(features if len(features) <= _FEATURES_BESIDE_ROWS else (), rows)

    def data_columns(self, columns: Iterable[Variable], rows: Any = None) -> list[Heading]:
        rows = self.rows if rows is None else rows
        return [Heading(c.name, [self.values.cell(c, row) for row in rows]) for c in columns]

    def target_column(self, of: Dataset | None = None, rows: Any = None) -> Heading:
        target, rows = (of or self.data).target, self.rows if rows is None else rows
        if self.data.classes:
            return Heading(self.letters.target, list(map(self.class_name, target.values[rows])))
        return Heading(self.letters.target, [self.values.number(target, row) for row in rows])

    def weight_columns(self, of: Dataset | None = None, rows: Any = None) -> list[Heading]:
        """The data's own weights, if it has any."""
        weights = (of or self.data).weights
        columns = self.data_columns([weights] if weights else [], rows)
        return [column._replace(header=_("Weight")) for column in columns]

    def target(self, row: int) -> Expression:
        return self.values.number(self.data.target, row)

    def chance_of(self, code: int) -> Expression:
        """Such as p(y = Yes)."""
        name = Words(self.class_name(code))
        return self.letters.probability(Relation(self.letters.target, "=", name))

    def class_name(self, code: Any) -> str:
        if self.data.classes in (("-1", "1"), ("-1", "+1")):
            return ("−1", "+1")[int(code)]
        return self.data.classes[int(code)]

    @property
    def class_names(self) -> list[str]:
        return list(map(self.class_name, range(len(self.data.classes))))

    def left_out(self, shown: int, showing: Sentence) -> Sentence | None:
        """A note, if fewer are shown than `showing` counts. That has a place for {shown}."""
        if shown >= showing.count:
            return None
        self.advise(SHOW_ALL)
        return _("{showing}.", showing=showing.filled(shown=grouped(shown)))

    def _rounding_remark(self, headings: Sequence[Heading]) -> Sentence | None:
        """For the first table that shows a rounded result."""
        remark = _ROUNDED.get(self.settings.arithmetic)
        if not remark or self.is_tight or self.has_said("rounding"):
            return None
        results = (cell for heading in headings if heading.is_answer for cell in heading.cells)
        return remark if any(map(self._is_rounded, results)) and self.once("rounding") else None

    def _cell(self, part: Part) -> Text:
        if self.problem.arithmetic.is_exact and self._is_rounded(part):
            return self.text("≈ ", part)
        printer = self.column_printer if _is_figure(part) else None
        return self.text(part, printer=printer) or (" ",)

    def _is_rounded(self, part: Part) -> bool:
        return isinstance(part, Quantity) and self.printer.is_rounded(part)


def _is_figure(cell: Part) -> bool:
    if isinstance(cell, tuple) and len(cell) == 2:
        return any(isinstance(part, _FIGURES) for part in cell)
    return isinstance(cell, _FIGURES)


def _holds_figures(cells: Sequence[Part]) -> bool:
    filled = [cell for cell in cells if cell not in ("", "–")]
    return bool(filled) and all(map(_is_figure, filled))


def joined(parts: Iterable[Part], sign: str) -> list[Part]:
    """For a sign such as →. Commas and spaces differ by language: `basics.sentences` has those."""
    return [piece for part in parts for piece in (sign, part)][1:]
