"""One table, saved in the ways that people and programs save it, reads the same."""

import csv
import io
import sys

import pandas as pd
import pytest

from tests.data.sources import build, contents, texts, workbook

REGRESSION = [
    ["Car type", "Région", "Engine", "Trend, yearly", "CO2"],
    ["2 Door", "Zürich", 1.6, -0.25, 230.5],
    ["4 Door", "Genève", 2.125, 1.5, 75],
    ["4 Door", "Zürich", 3, -3, 1285.25],
    ["2 Door", "Bern; BE", 1.25, 0.75, 195],
]
CLASSIFICATION = [
    ["crowd", "wind", "room", "price", "income", "wait"],
    ["None", "TRUE", "01", "€", 12.5, "sí"],
    ["NA", "FALSE", "1", "€€", -7, "no"],
    ["Full", "TRUE", "007", "€", 0.125, "no"],
    ["None", "FALSE", "1", "€€€", 95, "sí"],
]


def delimited(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows(rows)
    return text.getvalue()


def respelt(rows, old, new):
    return [
        [cell if isinstance(cell, str) else str(cell).replace(old, new) for cell in row]
        for row in rows
    ]


def markdown(rows, edge="|"):
    lines = [rows[0], [":--"] * len(rows[0]), *rows[1:]]
    return "".join(f"{edge} {' | '.join(map(str, line))} {edge}\n" for line in lines)


def padded(rows):
    width = max(map(len, rows))
    return [row + [None] * (width - len(row)) for row in rows]


LAYOUTS = {
    "plain": lambda rows: rows,
    "title": lambda rows: [["Table 1"], *rows],
    "titles and a gap": lambda rows: [["Cars, 2024; a survey"], ["Author", "Ann"], [], *rows],
    "padded title": lambda rows: padded([["Table 1"], [], *rows]),
    "footnote": lambda rows: [*rows, [], ["Source: a survey"]],
    "empty rows": lambda rows: [[], rows[0], [], *rows[1:3], [None] * 5, *rows[3:], [], []],
    "empty columns": lambda rows: [[None, *row[:2], None, *row[2:], None] for row in rows],
    "stray spaces": lambda rows: [[f" {cell}\xa0 " for cell in row] for row in rows],
    "unicode minus": lambda rows: respelt(rows, "-", "−"),
    "decimal commas": lambda rows: respelt(rows, ".", ","),
    "row labels": lambda rows: [[at - 1 if at else None, *row] for at, row in enumerate(rows)],
}
FORMATS = {
    "csv": delimited,
    "semicolons": lambda rows: delimited(rows, ";"),
    "tabs": lambda rows: delimited(rows, "\t"),
    "pipes": lambda rows: delimited(rows, "|"),
    "xlsx": lambda rows: workbook(Data=rows),
}
SAVINGS = {
    "utf-8 with a mark": lambda rows: delimited(rows).encode("utf-8-sig"),
    "utf-16": lambda rows: delimited(rows, "\t").encode("utf-16"),
    "utf-16, big-endian": lambda rows: ("\ufeff" + delimited(rows)).encode("utf-16-be"),
    "cp1252": lambda rows: delimited(respelt(rows, ".", ","), ";").encode("cp1252"),
    "crlf": lambda rows: delimited(rows).replace("\n", "\r\n"),
    "cr": lambda rows: delimited(rows).replace("\n", "\r"),
    "doubled cr": lambda rows: delimited(rows).replace("\n", "\r\r\n"),
    "no last line end": lambda rows: delimited(rows).rstrip(),
    "sep line": lambda rows: "sep=:\n" + delimited(rows, ":"),
    "all quoted": lambda rows: delimited(rows, quoting=csv.QUOTE_ALL),
    "space after commas": lambda rows: delimited(rows).replace(',"', ', "'),
    "decomposed accents": lambda rows: delimited(rows).replace("ü", "u\u0308", 1),
    "code fence": lambda rows: f"```csv\n{delimited(rows)}```\n",
    "markdown": markdown,
    "markdown without edges": lambda rows: markdown(rows, ""),
    "handout": lambda rows: f"# Homework\n\nUse P(y | x), please.\n\n{markdown(rows)}\nGo on.\n",
    "cover sheet": lambda rows: workbook(Cover=[["Read me"]], Data=rows, Spare=[]),
}
each_sample = pytest.mark.parametrize("rows", [REGRESSION, CLASSIFICATION], ids=["co2", "wait"])


@each_sample
def test_the_clean_file_is_read_as_typed(rows, file):
    dataset = build(file(delimited(rows)))
    columns = [[each.name, *texts(each)] for each in (*dataset.features, dataset.target)]
    assert columns == [list(map(str, column)) for column in zip(*rows, strict=True)]
    assert dataset.notes == ()


@each_sample
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("form", FORMATS)
def test_layouts(rows, layout, form, file):
    resaved = build(file(FORMATS[form](LAYOUTS[layout](rows))))
    assert contents(resaved) == contents(build(file(delimited(rows))))


@each_sample
@pytest.mark.parametrize("saving", SAVINGS)
def test_savings(rows, saving, file):
    assert contents(build(file(SAVINGS[saving](rows)))) == contents(build(file(delimited(rows))))


@each_sample
def test_standard_input_and_frames(rows, file, monkeypatch):
    clean = contents(build(file(delimited(rows))))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(delimited(rows).encode())))
    assert contents(build("-")) == clean
    assert contents(build(pd.DataFrame(rows[1:], columns=rows[0]))) == clean
