"""Whether the row that names the columns really is a header."""

from tracer.basics.errors import TracerError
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
            raise TracerError(f"{table.place(position)} repeats the header. Delete that line.")
    if not roles.has_chosen_features and _is_data(columns, numeric):
        raise TracerError(
            f"{table.name} seems to have no header: its first row holds {quoted(columns[0].name)}. "
            "Add a row of column names, or if these are the names, list them in --features."
        )


def _is_data(columns: list[Column], numeric: set[str]) -> bool:
    """Whether every header would pass for one of its column's cells."""
    names = [column.name for column in columns]
    # These are the headers that pandas writes for an array.
    if names == [str(number) for number in range(len(names))]:
        return False
    return all(
        is_number(column.name) if column.name in numeric else column.name in column.texts()
        for column in columns
    )
