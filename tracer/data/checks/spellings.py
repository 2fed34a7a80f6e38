"""Categories that differ only by a slip of typing."""

from tracer.basics.errors import TracerError
from tracer.data.table import Table, likeness, quoted


def check_spellings(table: Table, names: list[str]) -> None:
    """Yes and yes are a slip, but the genotypes Aa and AA are not, and only the author knows."""
    for column in map(table.column, names):
        cells = [] if column.listed else column.texts()
        spellings: dict[str, str] = {}
        for cell in dict.fromkeys(cells):
            first = spellings.setdefault(likeness(cell), cell)
            if first != cell:
                raise TracerError(
                    f"{table.place(cells.index(cell), column)} holds {quoted(cell)}, but row "
                    f"{table.numbers[cells.index(first)]} has {quoted(first)}. Spell them alike, "
                    f"or keep them apart with --categorical {quoted(column.name)}."
                )
