"""Whether the row that names the columns really is a header."""

from tracer.basics.errors import TracerError
from tracer.basics.warning import warn
from tracer.data.numerals import is_number
from tracer.data.roles import Roles
from tracer.data.table import Column, Table, quoted


def check_header(table: Table, roles: Roles, numeric: set[str]) -> None:
    """A file's header may be missing, be short of a name, or come again further down."""
    if not table.lines:
        return
    columns = [table.column(name) for name in roles.used]
    for column in columns:
        if not column.is_named and column.name not in roles.chosen:
            raise TracerError(
                f"{column.name.capitalize()} of {table.name} has values but no header. "
                "Give it one, or choose the columns with --features and --target."
            )
    for position, cell in enumerate(columns[0].texts()):
        if cell == columns[0].name and all(each.cells[position] == each.name for each in columns):
            cure = "Delete that line" if position else "Delete it, or with --columns use --header"
            raise TracerError(f"{table.place(position)} repeats the header. {cure}.")
    if table.is_header_guessed and not roles.has_chosen_features:
        _check_first_row(table, columns, numeric)


def _may_be_sideways(table: Table) -> bool:
    """As books print a short table: a name, and then its values, on each line."""
    first, *others = table.columns
    labels = [first.name, *first.texts()]
    are_names = len(set(labels)) == len(labels) and not any(map(is_number, labels))
    return are_names and len(others) > len(labels) and all(is_number(c.name) for c in others)


def _check_first_row(table: Table, columns: list[Column], numeric: set[str]) -> None:
    """Names that would pass for their columns' cells are probably cells."""
    names = [column.name for column in columns]
    # pandas heads an array's columns 0, 1, 2 and so on.
    if names == list(map(str, range(len(names)))) or not all(map(is_number, numeric)):
        return
    if _may_be_sideways(table):
        warn(
            f"{table.name} seems to lie on its side, with {quoted(table.columns[0].name)} along "
            "its first row. Give each example a row, under a row of names. If it has no header, "
            "use --no-header; if these are the names, use --header."
        )
        return
    doubt = (
        f"{table.name} seems to have no header: its first row holds {quoted(names[0])}. Use "
        "--no-header, or name the columns with --columns. If these are the names, use --header."
    )
    if all(column.name in numeric or column.name in column.texts() for column in columns):
        raise TracerError(doubt)
    if numeric:
        warn(doubt)
