"""The blocks. Every string is plain text, perhaps a user's, and every number is already printed."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from tracer.basics.addresses import Address
from tracer.basics.expressions import Expression, Numeral, Words
from tracer.document.charts import Chart


class Code(Struct, frozen=True):
    """Something to type, such as a flag or an address."""

    text: str


class Styled(Struct, frozen=True):
    text: str
    is_bold: bool = False
    is_italic: bool = False


class Tex(Struct, frozen=True):
    """An author's own maths. Unlike all others, its strings are TeX. Our figures stand among them.

    A display is alone in its paragraph.
    """

    parts: tuple[str | Numeral | Words, ...]
    is_display: bool = False

    def source(self, spell: Callable[[Numeral | Words], str]) -> str:
        return "".join(part if isinstance(part, str) else spell(part) for part in self.parts)


class Blank(Struct, frozen=True):
    """A line to write on, so many ems long."""

    width: int = 6


Inline: TypeAlias = str | Expression | Code | Styled | Tex | Blank
Text: TypeAlias = tuple[Inline, ...]


def is_display(inline: object) -> bool:
    return isinstance(inline, Tex) and inline.is_display


class Paragraph(Struct, frozen=True):
    """Prose. A "notice" (a tie, a given value) stands out; an "aside" is small print."""

    text: Text
    tone: Literal["plain", "notice", "aside"] = "plain"
    is_answer: bool = False


class Bullets(Struct, frozen=True):
    """With a `start`, the items are numbered from there."""

    items: tuple[Text, ...]
    start: int | None = None


class Equation(Struct, frozen=True):
    """name = formula = working = result, with the parts that are None left out.

    The formula is in letters and the working in numerals, which give the result on a calculator.
    If `is_approximate`, the sign before the result is ≈. `address` names the figure worked out.
    """

    name: Expression
    formula: Expression | None = None
    working: Expression | None = None
    result: Expression | None = None
    is_approximate: bool = False
    address: str | None = None


class Column(Struct, frozen=True):
    """Left-aligned columns hold words and may wrap. Right-aligned ones hold figures and don't.

    `tiers` are the header in two lines, for a writer that can set the upper one across neighbours.
    """

    header: Text
    align: Literal["left", "right"] = "right"
    is_answer: bool = False
    tiers: tuple[Text, Text] | None = None

    @property
    def own_header(self) -> Text:
        return self.tiers[1] if self.tiers else self.header


class Row(Struct, frozen=True):
    """An empty cell is a blank to fill in. `number` is the data row that the line is about.

    `blanks` are the figures that its blanks stand for, from left to right, where that is known.
    In print, one that `starts_group` has a little room above it. One that `is_heading` says in its
    first cell what the next rows are about, and may run across the other columns. One that
    `goes_on` from the row above is shaded if it is chosen, but has no mark of its own.
    """

    cells: tuple[Text, ...]
    is_chosen: bool = False
    number: int | None = None
    blanks: tuple[Address, ...] = ()
    starts_group: bool = False
    is_heading: bool = False
    goes_on: bool = False

    @property
    def is_marked(self) -> bool:
        return self.is_chosen and not self.goes_on


class Table(Struct, frozen=True):
    """When a table is too wide and is split, every part repeats the first column.

    If `is_posed`, its answers decide neither its rows, nor their order, nor its other cells, so it
    can be shown without them. That goes without saying where each row is one of the data's.

    One that `is_algorithm` has a label, words and formulas. A loop's rows go on from its head.
    """

    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    note: Text = ()
    is_posed: bool = False
    is_algorithm: bool = False


class TreeNode(Struct, frozen=True):
    """A box with a question or a leaf's value. `branch` labels the edge from its parent.

    `number`, such as 1.2, is what the working calls the node, if it speaks of it.
    """

    address: str
    label: Text
    detail: Text = ()
    branch: str = ""
    children: tuple["TreeNode", ...] = ()
    number: str = ""


class TreeDiagram(Struct, frozen=True):
    root: TreeNode


LINE_IN_CM = 0.7


class Space(Struct, frozen=True):
    """Room to work in, in lines of handwriting. Unless it `is_exact`, it grows to fill a page."""

    lines: float
    is_exact: bool = False


class SideBySide(Struct, frozen=True):
    """Narrow panels, as many to a line as fit: a tree and its data, or a run of short equations."""

    panels: tuple[tuple["Block", ...], ...]

    def equations(self) -> tuple[Equation, ...]:
        """The panels, if each is one equation."""
        alone = [panel[0] for panel in self.panels if len(panel) == 1]
        equations = tuple(block for block in alone if isinstance(block, Equation))
        return equations if len(equations) == len(self.panels) else ()


Block: TypeAlias = Paragraph | Bullets | Equation | Table | TreeDiagram | Chart | Space | SideBySide


def side_by_side(*panels: Block | Sequence[Block]) -> SideBySide:
    """Each panel is a block, or several blocks one above another."""
    return SideBySide(tuple(tuple(one) if isinstance(one, Sequence) else (one,) for one in panels))


class SideTree(Struct, frozen=True):
    """What a page shows beside a step. If `is_searched`, its nodes come with their steps."""

    title: Text
    diagram: TreeDiagram
    is_searched: bool = False


class Step(Struct, frozen=True):
    """One move at the blackboard, under an optional heading.

    `name` is unique in the document, so a link can lead to it. A step about a tree's node is
    named by the node's address, and `rows` are the data rows that reach it.
    """

    name: str
    title: Text
    blocks: tuple[Block, ...]
    rows: tuple[int, ...] = ()
    tree: SideTree | None = None


class Section(Struct, frozen=True):
    """`views` are charts of the model as the section leaves it, for a page to show alongside."""

    title: str
    steps: tuple[Step, ...]
    round: int | None = None
    starts_page: bool = False
    views: tuple[Chart, ...] = ()


class Document(Struct, frozen=True):
    """The step named "data" holds the table of data.

    In print, one that `is_compact` has smaller type and margins, and headings that run in. Its
    title is small too, unless it `has_cover`. The `footer` stands before each page's number.
    """

    title: str
    sections: tuple[Section, ...]
    subtitle: str = ""
    is_compact: bool = False
    has_cover: bool = False
    footer: str = ""
