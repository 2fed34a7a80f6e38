"""The verb that lists the bundled tables."""

import click

from tracer.cli import console
from tracer.data.bundled import BUNDLED
from tracer.writers.listing import write_listing


def datasets_command() -> click.Command:
    return click.Command("datasets", callback=_list_tables, help="List the bundled tables.")


def _list_tables() -> None:
    rows = [
        (name, table.target, table.description, str(table.credit))
        for name, table in BUNDLED.items()
    ]
    console.show(write_listing(("Name", "Target", "What", "From"), rows, **console.text_options()))
