"""Making sources for the readers, and describing what they read."""

import io

import openpyxl
import pytest

from tracer.basics.errors import TracerError
from tracer.data.build import build_dataset
from tracer.narration.common.notes import in_english
from tracer.settings.declared import Settings


def build(data, target=None, **settings):
    return build_dataset(data, target, Settings(**settings))


def refusal(data, target=None, **settings):
    with pytest.raises(TracerError) as caught:
        build(data, target, **settings)
    return str(caught.value)


def texts(variable):
    return [variable.text(position) for position in range(len(variable.values))]


def names(dataset):
    return [feature.name for feature in dataset.features]


def notes(table):
    return tuple(map(in_english, table.notes))


def contents(dataset):
    """All that a trace depends on, but for the source's name and the notes."""
    variables = [
        (variable.name, variable.categories, variable.values.tolist(), texts(variable))
        for variable in (*dataset.features, dataset.target)
    ]
    return variables, dataset.numbers.tolist(), dataset.labels


def workbook(edit=None, **sheets):
    """The bytes of an xlsx file. `edit` may change its first sheet."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book.worksheets[0])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
