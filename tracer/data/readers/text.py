"""Which of the readers a table in text needs."""

from tracer.data.readers import arff, latex, markdown, orange
from tracer.data.readers.delimited import split_delimited
from tracer.data.readers.layout import lay_out
from tracer.data.table import Record, Table
from tracer.settings.declared import Settings


def read_text(
    text: str, name: str, settings: Settings, has_header: bool | None, keep_ragged: bool
) -> Table:
    separator = ""
    if arff.is_arff(text):
        return arff.read_arff(text, name)
    if markdown.has_pipe_table(text):
        records = markdown.split_pipe_table(text, name, settings.sheet)
    elif latex.has_tabular(text):
        records = latex.split_tabular(text, name, settings.sheet)
    else:
        records, separator = split_delimited(text, name, settings.separator, keep_ragged)
        unfolded = orange.with_flags_unfolded(records, name)
        if has_header is not False and orange.is_orange(unfolded, name):
            return orange.read_orange(unfolded, name)
    return lay_out(
        records, name, has_header=has_header, separator=separator, keep_ragged=keep_ragged
    )


def split_text(text: str, name: str) -> tuple[list[Record], str]:
    """Every line's cells, and their separator."""
    if markdown.has_pipe_table(text):
        return markdown.split_pipe_table(text, name, None), ""
    return split_delimited(text, name, None, keep_ragged=True)
