"""A document for the terminal or a plain text file."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from math import ceil
from typing import TypeAlias, assert_never

from msgspec import Struct, structs

from tracer.basics.sentences import _, clauses
from tracer.document.blocks import (
    Block,
    Bullets,
    Document,
    Equation,
    Paragraph,
    SideBySide,
    Space,
    Step,
    Table,
    TreeDiagram,
    TreeNode,
)
from tracer.document.charts import Chart
from tracer.document.planes import Plane
from tracer.writers.characters import display_width, padded
from tracer.writers.columns import Need, fit_columns, most_abreast, share_of_tier, upper_tier
from tracer.writers.maths.breaking import equation_lines
from tracer.writers.maths.layout import FLAT
from tracer.writers.spelling import Spelling
from tracer.writers.terminal import (
    GAP,
    MARGIN,
    NARROW_COLUMN,
    aligned_rows,
    column_need,
    styled,
    unstyled,
)
from tracer.writers.trees.subtrees import cut_tree
from tracer.writers.wrapping import GLUE, wrap

_BLANK = "______"
# In cells: between panels, besides their margins, and the narrowest that a panel's prose is set.
_BETWEEN, _PROSE = 2, 32

Panel: TypeAlias = tuple[Block, ...]


def write_text(
    document: Document, *, width: int = 100, colour: bool = False, encoding: str = "utf-8"
) -> str:
    """Lines of at most `width` cells, in characters that `encoding` has."""
    return _joined(_Page(width, colour, Spelling(encoding)).document(document))


def write_step(
    step: Step, *, width: int = 100, colour: bool = False, encoding: str = "utf-8"
) -> str:
    """One step, just as `write_text` sets it."""
    return _joined(_Page(width, colour, Spelling(encoding)).step(step))


def write_text_blocks(
    blocks: Sequence[Block], *, width: int = 100, colour: bool = False, encoding: str = "utf-8"
) -> str:
    """Blocks alone, under no heading."""
    return _joined(_Page(width, colour, Spelling(encoding)).blocks(blocks))


def write_verbatim(block: Block) -> str:
    """A block for a typewriter font, which may lack our signs."""
    return _joined(_Page(100, False, Spelling("ascii", signs_only=True)).blocks((block,)))


def panel_rows(block: SideBySide, width: int = 100) -> list[list[Panel]]:
    """The panels that share each line of a page so wide. Those that show nothing are left out."""
    rows = _Page(width, False, Spelling()).grid(block)
    return [[panel for panel, _room in row] for row in rows]


def _joined(lines: Iterator[str]) -> str:
    return "".join(line.rstrip() + "\n" for line in lines)


class _Page(Struct, frozen=True):
    width: int
    colour: bool
    spelling: Spelling
    # A panel is only as wide as its tree, which is no reason to cut the tree.
    is_panel: bool = False

    def document(self, document: Document) -> Iterator[str]:
        yield from self._heading(document.title, "═")
        if document.subtitle:
            yield from self._hanging("", self.spelling.words(document.subtitle))
        for section in document.sections:
            if section.title:
                yield ""
                yield from self._heading(section.title, "─")
            for position, step in enumerate(section.steps):
                lines = list(self.step(step))
                if lines and (position or not section.title):
                    yield ""
                yield from lines

    def step(self, step: Step) -> Iterator[str]:
        if step.title:
            yield from self._hanging(MARGIN, self.spelling.text(step.title), "heading")
        yield from self.blocks(step.blocks)

    def blocks(self, blocks: Sequence[Block]) -> Iterator[str]:
        previous: Block | None = None
        for block in blocks:
            lines = list(self._block(block))
            if lines:
                if previous and (_stands_apart(block) or _stands_apart(previous)):
                    yield ""
                yield from lines
                previous = block

    def _block(self, block: Block) -> Iterator[str]:
        match block:
            case Paragraph(text, tone):
                yield from self._hanging(MARGIN, self.spelling.text(text), tone)
            case Bullets(items, start):
                for number, item in enumerate(items, start or 0):
                    bullet = MARGIN + self.spelling.words("• " if start is None else f"{number}. ")
                    yield from self._hanging(bullet, self.spelling.text(item))
            case Equation():
                yield from self._equation(block)
            case Table():
                yield from self._table(block)
            case TreeDiagram(root):
                yield from self._tree(root)
            case SideBySide():
                yield from self._beside(block)
            case Space(lines):
                yield from [""] * round(lines)
            case Plane(is_extra=False):
                yield from self._table(block.table)
            case Chart():
                pass
            case _:
                assert_never(block)

    def grid(self, block: SideBySide) -> list[list[tuple[Panel, int]]]:
        """Rows of panels, each with the width of its column."""
        sized = [(panel, need) for panel in block.panels if (need := self._needed(panel))]
        abreast = most_abreast([need for _panel, need in sized], self.width, _BETWEEN)
        widths = [
            max((need for _panel, need in sized[n::abreast]), default=0) for n in range(abreast)
        ]
        # Prose wraps, so it takes whatever room is spare.
        spare = self.width - sum(widths) - _BETWEEN * (abreast - 1)
        is_prose = [any(isinstance(b, Paragraph | Bullets) for b in one) for one, _need in sized]
        if len(sized) == abreast and any(is_prose):
            widths[abreast - 1 - is_prose[::-1].index(True)] += max(spare, 0)
        return [
            [(panel, room) for (panel, _need), room in zip(sized[n:], widths, strict=False)]
            for n in range(0, len(sized), abreast)
        ]

    def _needed(self, panel: Panel) -> int:
        """The width at which nothing but prose has to wrap."""
        plain, widths = structs.replace(self, colour=False), [0]
        for block in panel:
            if isinstance(block, Table) and block.note:
                widths.append(self._needed((Paragraph(block.note),)))
                block = structs.replace(block, note=())
            widest = max(map(display_width, plain._block(block)), default=0)
            if isinstance(block, TreeDiagram):
                # A node leaves room for the trunk that would run beside its second line.
                widest += 2
            widths.append(min(widest, _PROSE) if isinstance(block, Paragraph | Bullets) else widest)
        return max(widths)

    def _beside(self, block: SideBySide) -> Iterator[str]:
        rows = self.grid(block)
        for position, row in enumerate(rows):
            if position and _stands_apart(block):
                yield ""
            if len(rows[0]) == 1:
                yield from self.blocks(row[0][0])
                continue
            columns = [
                structs.replace(self, width=room, is_panel=True).blocks(panel)
                for panel, room in row
            ]
            for lines in zip_longest(*columns, fillvalue=""):
                yield "".join(
                    line + " " * (room + _BETWEEN - display_width(unstyled(line)))
                    for line, (_panel, room) in zip(lines, row, strict=True)
                ).rstrip()

    def _heading(self, title: str, rule: str) -> Iterator[str]:
        lines = wrap(self.spelling.words(title), self.width)
        yield from (self._styled(line, "heading") for line in lines)
        yield self._styled(self.spelling.words(rule) * max(map(display_width, lines)), "aside")

    def _hanging(
        self, lead: str, text: str, style: str = "plain", under: str = ""
    ) -> Iterator[str]:
        """Wrapped text, with `lead` before its first line and `under` before the others."""
        under = under.ljust(display_width(lead))
        for position, line in enumerate(wrap(text, self.width - len(under))):
            yield (under if position else lead) + self._styled(line, style)

    def _styled(self, text: str, style: str) -> str:
        return styled(text, style, self.colour)

    def _equation(self, equation: Equation) -> Iterator[str]:
        spell, margin = self.spelling.maths, MARGIN * 2
        lines = equation_lines(
            equation, FLAT, lambda row: display_width(spell(row)), self.width - len(margin)
        )
        under = " " * display_width(spell(lines[0].lead))
        for line in lines:
            lead = margin + (spell(line.lead) or under)
            body = spell(line.body)
            if line.continues:
                lead, body = lead + "   ", body.lstrip()
            yield from self._hanging(lead, body)

    def _table(self, table: Table) -> Iterator[str]:
        spell = self.spelling.text
        headers = [spell(column.own_header) for column in table.columns]
        rows = [
            ["" if row.is_heading else spell(cell) or _BLANK for cell in row.cells]
            for row in table.rows
        ]
        needs = [self._need(table, index, rows) for index in range(len(headers))]
        for position, part in enumerate(fit_columns(needs, self.width - len(MARGIN), GAP)):
            if position:
                yield ""
            tier = [(spell(shared), run) for shared, run in upper_tier(table, part)]
            header, *body = aligned_rows(table, [headers, *rows], part, tier)
            yield from (MARGIN + self._styled(line.rstrip(), "heading") for line in header)
            rule = self.spelling.words("─") * display_width(header[0])
            yield MARGIN + self._styled(rule, "aside")
            for row, lines in zip(table.rows, body, strict=True):
                lead = self.spelling.words("▶ ") if row.is_marked else MARGIN
                across = self.width - len(MARGIN)
                for line in wrap(spell(row.cells[0]), across) if row.is_heading else lines:
                    yield self._styled(lead + line.rstrip(), "chosen" if row.is_chosen else "plain")
                    lead = MARGIN
        if table.note:
            yield from self._hanging(MARGIN, self.spelling.text(table.note), "aside")

    def _need(self, table: Table, index: int, rows: list[list[str]]) -> Need:
        column, spell = table.columns[index], self.spelling.text
        cells = [row[index] for row in rows]
        need = column_need(spell(column.own_header), cells, column.align, self.width)
        if not column.tiers:
            return need
        share = ceil(share_of_tier(table, index, display_width(spell(column.tiers[0])), GAP))
        return Need(*(max(width, share) for width in structs.astuple(need)))

    def _tree(self, root: TreeNode) -> Iterator[str]:
        # Indentation may take half the width. Deeper nodes start again at the margin.
        levels = self.width if self.is_panel else max(2, self.width // 8)
        for piece in cut_tree(root, lambda node: _is_within(node, levels)):
            if piece.caption:
                yield ""
                yield MARGIN + self.spelling.words(str(_("{caption}:", caption=piece.caption)))
            yield from self._node(piece.root, MARGIN, MARGIN, 0)

    def _node(self, node: TreeNode, lead: str, under: str, branch_width: int) -> Iterator[str]:
        spelling = self.spelling
        opening = _("{label}: {value}", label=spelling.words(node.branch), value="")
        branch = str(opening) if node.branch else ""
        line = padded(branch, branch_width, "left") + spelling.text(node.label)
        number = spelling.words(str(_("node {path}", path=node.number))) if node.number else ""
        if asides := list(filter(None, (number.replace(" ", GLUE), spelling.text(node.detail)))):
            line += f"  [{clauses(asides)}]"
        trunk = spelling.words("│")
        yield from self._hanging(lead, line, under=under + (trunk if node.children else ""))
        # Short branches, such as yes and no, are padded so that what follows lines up.
        longest = max((display_width(child.branch) for child in node.children), default=0)
        room = longest + 2 if 0 < longest <= NARROW_COLUMN else 0
        for position, child in enumerate(node.children, start=1):
            is_last = position == len(node.children)
            fork = spelling.words("└─ " if is_last else "├─ ")
            below = (" " if is_last else trunk) + "   "
            yield from self._node(child, under + fork, under + below, room)


def _stands_apart(block: Block) -> bool:
    if isinstance(block, SideBySide):
        return not block.equations()
    return isinstance(block, Table | TreeDiagram)


def _is_within(node: TreeNode, levels: int) -> bool:
    return levels >= 0 and all(_is_within(child, levels - 1) for child in node.children)
