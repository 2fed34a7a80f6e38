"""Plain tables of ready-made strings, which tabulate lines up."""

from collections.abc import Collection, Iterable, Sequence

from tracer.writers.characters import display_width
from tracer.writers.columns import fit_columns
from tracer.writers.spelling import Spelling
from tracer.writers.terminal import GAP, MARGIN, column_need, styled
from tracer.writers.wrapping import wrap


def write_listing(
    headers: Sequence[str],
    rows: Iterable[Sequence[str]],
    *,
    right: Collection[int] = (),
    width: int = 100,
    colour: bool = False,
    encoding: str = "utf-8",
) -> str:
    """A list for the terminal, wrapped to its width. The columns in `right` hold figures."""
    from tabulate import tabulate

    spell = Spelling(encoding).words
    cells = [list(map(spell, row)) for row in (headers, *rows)]
    aligns = ["right" if index in right else "left" for index in range(len(headers))]
    needs = [
        column_need(header, body, align, width)
        for (header, *body), align in zip(zip(*cells, strict=True), aligns, strict=True)
    ]
    parts = []
    for part in fit_columns(needs, width - len(MARGIN), GAP):
        wrapped = [["\n".join(wrap(row[n], room)) for n, room in part.items()] for row in cells]
        # The header goes in as a row, as tabulate would widen its columns by two cells.
        lines = tabulate(
            wrapped, tablefmt="plain", colalign=[aligns[n] for n in part], disable_numparse=True
        ).split("\n")
        depth = 1 + max(header.count("\n") for header in wrapped[0])
        rule = styled(spell("─") * max(map(display_width, lines)), "aside", colour)
        lines[:depth] = [*(styled(line, "heading", colour) for line in lines[:depth]), rule]
        parts.append("".join(f"{MARGIN}{line}".rstrip() + "\n" for line in lines))
    return "\n".join(parts)


def pipe_table(rows: Sequence[Sequence[str]], aligns: Sequence[str]) -> str:
    """A Markdown table. The first row is its header, and every cell is already escaped."""
    from tabulate import DataRow, TableFormat, tabulate

    def rule(widths: list[int], _: list[str]) -> str:
        dashes = (
            ":".ljust(width, "-") if align == "left" else ":".rjust(width, "-")
            for width, align in zip(widths, aligns, strict=True)
        )
        return f"| {' | '.join(dashes)} |"

    bars = DataRow("| ", " | ", " |")
    style = TableFormat(rule, None, None, None, bars, bars, 0, None)
    # Some viewers want a rule of three characters, so a row of those sets the least width.
    table = tabulate(
        [["---"] * len(aligns), *rows], tablefmt=style, colalign=aligns, disable_numparse=True
    )
    ruled, _, header, *body = table.split("\n")
    return "\n".join([header, ruled, *body])
