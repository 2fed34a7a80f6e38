"""Reading one sheet of an xlsx workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from openpyxl import load_workbook

from tracer.basics import limits
from tracer.basics.errors import TracerError, did_you_mean
from tracer.data.frames import cell_text
from tracer.data.table import Record, check_size, quoted

_FIXED_PLACES = re.compile(r"(?:#,##)?0\.(0+)")
_LAST_LINE = 1_048_576


class Sheet(NamedTuple):
    """`stored` are the columns that store numbers with a decimal point, counting from 0."""

    records: list[Record]
    stored: set[int]


def split_workbook(content: bytes, name: str, wanted: str | None) -> Sheet:
    with _worksheets(content, name) as sheets:
        return _read_cells(_with_results(_choose_sheet(sheets, name, wanted), content, name))


def visible_sheets(content: bytes, name: str) -> list[Sheet]:
    """A formula whose result was not saved is given as it was typed."""
    with _worksheets(content, name) as sheets:
        shown = (sheet for sheet in sheets if sheet.sheet_state == "visible")
        return [_read_cells(_with_results(s, content, name, keeps_formulas=True)) for s in shown]


@contextmanager
def _worksheets(content: bytes, name: str) -> Iterator[list[Any]]:
    try:
        _check_unpacked_size(content, name)
        with warnings.catch_warnings():
            # openpyxl warns of styles and extensions that it skips, none of which hold cells.
            warnings.simplefilter("ignore")
            yield _open(content, data_only=False).worksheets
    except TracerError:
        raise
    except Exception as error:
        # Damage surfaces as whatever zipfile, zlib, the XML parser or openpyxl trips over.
        raise TracerError(
            f"Cannot read {name}: it is damaged, or not an xlsx workbook. Save it as xlsx or CSV."
        ) from error


def _open(content: bytes, *, data_only: bool) -> Any:
    return load_workbook(io.BytesIO(content), read_only=True, data_only=data_only)


def _check_unpacked_size(content: bytes, name: str) -> None:
    parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
    if sum(part.file_size for part in parts) > limits.FILE_BYTES:
        raise TracerError(
            f"Cannot read {name}: unpacked, it is past the limit of "
            f"{limits.FILE_BYTES / 1e6:g} MB. Save the sheet as CSV."
        )


def _choose_sheet(sheets: list[Any], name: str, wanted: str | None) -> Any:
    if wanted is not None:
        by_title = {sheet.title: sheet for sheet in sheets}
        known = {str(number): sheet for number, sheet in enumerate(sheets, 1)} | by_title
        if wanted not in known:
            hint = did_you_mean(wanted, by_title)
            raise TracerError(f"There is no sheet {quoted(wanted)} in {name}. {hint}")
        return known[wanted]
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    # A cover page or a sheet of notes has one cell to a row.
    tables = _filled_across(visible, 2) or _filled_across(visible, 1) or sheets[:1]
    if len(tables) > 1:
        titles = ", ".join(quoted(sheet.title) for sheet in tables)
        raise TracerError(f"{name} has several sheets: {titles}. Choose one with --sheet.")
    return tables[0]


def _filled_across(sheets: list[Any], cells: int) -> list[Any]:
    return [
        sheet
        for sheet in sheets
        if any(sum(cell.value is not None for cell in row) >= cells for row in _rows(sheet))
    ]


def _rows(sheet: Any) -> Iterator[list[Any]]:
    # Some programs record a wrong size for the sheet, and openpyxl would stop there.
    sheet.reset_dimensions()
    return map(list, islice(sheet.iter_rows(), _LAST_LINE))


def _with_results(
    sheet: Any, content: bytes, name: str, *, keeps_formulas: bool = False
) -> Iterator[list[Any]]:
    """The sheet's rows, with each formula replaced by its saved result.

    openpyxl gives either formulas or results, and among results one never saved looks empty.
    """
    results = None
    for index, row in enumerate(_rows(sheet)):
        if results is None and any(cell.data_type == "f" for cell in row):
            results = islice(_rows(_open(content, data_only=True)[sheet.title]), index, None)
        if results is None:
            yield row
        else:
            pairs = zip(row, next(results), strict=True)
            yield [_result(*cells, name, keeps_formulas) for cells in pairs]


def _result(cell: Any, saved: Any, name: str, keeps_formulas: bool) -> Any:
    if cell.data_type == "f" and saved.value is None and saved.data_type == "n":
        if keeps_formulas:
            return cell
        raise TracerError(
            f"Cell {cell.coordinate} of {name} holds a formula whose result was not saved. "
            "Open the file in a spreadsheet program and save it again."
        )
    return saved


def _read_cells(rows: Iterator[list[Any]]) -> Sheet:
    texts: dict[int, list[str]] = {}
    stored: set[int] = set()
    width = 0
    for line, row in enumerate(rows, 1):
        while row and row[-1].value is None:
            row.pop()
        if row:
            width = max(width, len(row))
            check_size(len(texts), width)
            texts[line] = [_text(cell) for cell in row]
            stored.update(
                index
                for index, cell in enumerate(row)
                if cell.data_type == "n" and "." in texts[line][index]
            )
    records = [Record(line, row + [""] * (width - len(row))) for line, row in texts.items()]
    return Sheet(records, stored)


def _text(cell: Any) -> str:
    """The cell as Excel shows it, except that a format hides no digit."""
    if isinstance(cell.value, bool):
        return str(cell.value).upper()
    text = cell_text(_without_noise(cell.value) if isinstance(cell.value, float) else cell.value)
    if cell.data_type != "n" or not text:
        return text
    if re.fullmatch("00+", cell.number_format) and text.isdigit():
        return text.zfill(len(cell.number_format))
    if places := _FIXED_PLACES.fullmatch(cell.number_format):
        whole, _, fraction = text.partition(".")
        return f"{whole}.{fraction.ljust(len(places[1]), '0')}"
    return text


def _without_noise(number: float) -> float:
    """=0.1+0.2 is stored as 0.30000000000000004, and no split should part it from 0.3."""
    short = float(f"{number:.12g}")
    return short if float(f"{number:.15g}") == short else number
