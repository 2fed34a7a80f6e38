"""A piece's options as operations on blocks, so that every algorithm's pieces have them.

Each raises `Unsuited` if the blocks have nothing for it to work on.
"""

import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TypeAlias

from msgspec import structs

from tracer.basics.errors import TracerError
from tracer.basics.expressions import Words
from tracer.document.blocks import (
    Block,
    Equation,
    Paragraph,
    Row,
    Table,
    Text,
    TreeDiagram,
    TreeNode,
)
from tracer.document.walking import blocks_of, changed
from tracer.writers.spelling import Spelling
from tracer.writers.wrapping import GLUE

Blocks: TypeAlias = tuple[Block, ...]
_BLANK = "_" * 8


class Unsuited(TracerError):
    """The message goes on from the piece's name: "has no table"."""


def plain(text: Text, encoding: str = "utf-8") -> str:
    return Spelling(encoding).text(text).replace(GLUE, " ").strip()


def tables_of(blocks: Blocks) -> list[Table]:
    if not (tables := blocks_of(Table, blocks)):
        raise Unsuited("has no table")
    return tables


def with_columns(blocks: Blocks, wanted: Sequence[str | int]) -> Blocks:
    """In the order asked for."""
    _require_columns(blocks, wanted)

    def narrowed(table: Table) -> Table | None:
        kept = _columns_named(table, wanted)
        rows = (structs.replace(r, cells=tuple(r.cells[i] for i in kept)) for r in table.rows)
        # A candidate's later branches have nothing left without their own columns.
        rows = (row for row in rows if any(not cell or plain(cell) for cell in row.cells))
        columns = tuple(table.columns[index] for index in kept)
        return structs.replace(table, columns=columns, rows=tuple(rows)) if kept else None

    return changed(blocks, Table, narrowed)


def with_rows(blocks: Blocks, wanted: Sequence[int]) -> Blocks:
    """In the order asked for. A line goes by the data row that it is about, or by its place."""
    there = {number for table in tables_of(blocks) for number in _lines(table)}
    if missing := [number for number in wanted if number not in there]:
        raise Unsuited(f"has no row {missing[0]}")

    def shortened(table: Table) -> Table | None:
        lines = _lines(table)
        rows = tuple(row for number in dict.fromkeys(wanted) for row in lines.get(number, ()))
        return structs.replace(table, rows=rows) if rows else None

    return changed(blocks, Table, shortened)


def after_splits(
    blocks: Blocks, count: int, turn: Callable[[TreeNode], int], size: Callable[[TreeNode], Text]
) -> Blocks:
    """Splits are made in their `turn`, and otherwise from the root down and from left to right."""
    if not blocks_of(TreeDiagram, blocks):
        raise Unsuited("has no tree")

    def cut(diagram: TreeDiagram) -> TreeDiagram:
        splits = sorted(_splits(diagram.root), key=turn)
        if count > len(splits):
            raise Unsuited(f"has only {len(splits)} split{'' if len(splits) == 1 else 's'}")
        made = {node.address for node in splits[:count]}

        def so_far(node: TreeNode) -> TreeNode:
            if node.children and node.address not in made:
                return structs.replace(node, label=("?",), detail=size(node), children=())
            return structs.replace(node, children=tuple(map(so_far, node.children)))

        return structs.replace(diagram, root=so_far(diagram.root))

    return changed(blocks, TreeDiagram, cut)


def blanked(blocks: Blocks, columns: Sequence[str | int] = ()) -> Blocks:
    """Every result is left to fill in, or only those in these columns."""
    if columns:
        _require_columns(blocks, columns)
        emptied = changed(blocks, Table, lambda t: _emptied(t, _columns_named(t, columns)))
    else:
        emptied = changed(blocks, Table, lambda t: _emptied(t, _result_columns(t)))
        emptied = changed(emptied, TreeDiagram, lambda tree: TreeDiagram(_unlabelled(tree.root)))
        emptied = _without_results(emptied)
    if emptied == blocks:
        raise Unsuited("has no result to leave blank")
    # Prose that gives a result away would fill the blanks in.
    return changed(emptied, Paragraph, lambda prose: None if prose.is_answer else prose)


def _without_results(blocks: Blocks) -> Blocks:
    """Only the first result keeps its working, since a later one's may quote it."""
    first = next((line for line in blocks_of(Equation, blocks) if line.result), None)

    def opened(line: Equation) -> Equation:
        if not line.result:
            return line
        working = line.working if line is first else None
        return structs.replace(line, working=working, result=Words(_BLANK))

    return changed(blocks, Equation, opened)


def _emptied(table: Table, columns: Collection[int]) -> Table:
    def line(row: Row) -> Row:
        cells = tuple(() if index in columns else cell for index, cell in enumerate(row.cells))
        return structs.replace(row, cells=cells, is_chosen=False)

    return structs.replace(table, rows=tuple(map(line, table.rows))) if columns else table


def _unlabelled(node: TreeNode) -> TreeNode:
    """The tests stay, and the leaves' values go. A node that is still open keeps its mark."""
    if node.children or node.label == ("?",):
        return structs.replace(node, children=tuple(map(_unlabelled, node.children)))
    return structs.replace(node, label=(_BLANK,))


def _splits(node: TreeNode) -> Iterator[TreeNode]:
    if node.children:
        yield node
        for child in node.children:
            yield from _splits(child)


def _lines(table: Table) -> dict[int, list[Row]]:
    lines: dict[int, list[Row]] = {}
    for place, row in enumerate(table.rows, start=1):
        lines.setdefault(row.number or place, []).append(row)
    return lines


def _result_columns(table: Table) -> list[int]:
    return [index for index, column in enumerate(table.columns) if column.is_answer]


def _require_columns(blocks: Blocks, wanted: Sequence[str | int]) -> None:
    tables = tables_of(blocks)
    for name in wanted:
        if not any(_columns_named(table, [name]) for table in tables):
            headers = dict.fromkeys(plain(c.header) for table in tables for c in table.columns)
            raise Unsuited(f'has no column "{name}", only these: {", ".join(headers)}')


def _columns_named(table: Table, wanted: Sequence[str | int]) -> list[int]:
    return list(dict.fromkeys(index for name in wanted for index in _column_named(table, name)))


def _column_named(table: Table, name: str | int) -> list[int]:
    """A header as it is printed or, failing that, as it can be typed: F0 for F₀, alpha for α."""
    if isinstance(name, int):
        return [name - 1] if name <= len(table.columns) else []
    for spelt in (str, _typed, lambda text: _typed(text).casefold()):
        found = [i for i, c in enumerate(table.columns) if spelt(plain(c.header)) == spelt(name)]
        if found:
            return found
    return []


def _typed(header: str) -> str:
    in_ascii = plain((unicodedata.normalize("NFKC", header),), "ascii")
    return "".join(character for character in in_ascii if character not in " _^(){}")
