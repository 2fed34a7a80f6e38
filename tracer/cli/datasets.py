"""The verb that lists the bundled tables."""

import click

from tracer.cli import console
from tracer.data.bundled import BUNDLED
from tracer.document.blocks import Column, Row, Step, Table
from tracer.writers.text import write_step


def datasets_command() -> click.Command:
    return click.Command("datasets", callback=_list_tables, help="List the bundled tables.")


def _list_tables() -> None:
    columns = tuple(Column((header,), "left") for header in ("Name", "Target", "What", "From"))
    rows = tuple(
        Row(((name,), (table.target,), (table.description,), (table.credit,)))
        for name, table in BUNDLED.items()
    )
    options = console.text_options()
    text = write_step(Step("datasets", (), (Table(columns, rows),)), **options)
    console.show(text)
