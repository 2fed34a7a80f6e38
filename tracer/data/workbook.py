"""Reading one sheet of an xlsx workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from openpyxl import load_workbook

from tracer import limits
from tracer.data.frames import cell_text
from tracer.data.table import Record, check_size, quoted
from tracer.errors import TracerError, did_you_mean

_FIXED_PLACES = re.compile(r"(?:#,##)?0\.(0+)")


def split_workbook(content: bytes, name: str, sheet: str | None) -> tuple[list[Record], set[int]]:
    """A sheet's records, and the columns in which it stores numbers that have a decimal point."""
    try:
        _check_unpacked_size(content, name)
        with warnings.catch_warnings():
            # openpyxl warns of styles and extensions that it skips, none of which hold cells.
            warnings.simplefilter("ignore")
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return _read_sheet(_choose_sheet(book.worksheets, name, sheet))
    except TracerError:
        raise
    except Exception as error:
        # Damage surfaces as whatever zipfile, zlib, the XML parser or openpyxl trips over.
        raise TracerError(
            f"Cannot read {name}: it is damaged, or not an xlsx workbook. Save it as xlsx or CSV."
        ) from error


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
    filled = [sheet for sheet in sheets if sheet.sheet_state == "visible" and any(_rows(sheet))]
    tables = [sheet for sheet in filled if _has_two_columns(sheet)] or filled
    if len(tables) > 1:
        titles = ", ".join(quoted(sheet.title) for sheet in tables)
        raise TracerError(f"{name} has several sheets: {titles}. Choose one with --sheet.")
    return (tables or sheets)[0]


def _rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    """Each row that holds something, up to its last value."""
    # Some programs record a wrong size for the sheet, and openpyxl would stop there.
    sheet.reset_dimensions()
    for line, row in enumerate(sheet.iter_rows(), 1):
        cells = list(row)
        while cells and cells[-1].value is None:
            cells.pop()
        if cells:
            yield line, cells


def _has_two_columns(sheet: Any) -> bool:
    """A cover page or a sheet of notes has not."""
    return any(sum(cell.value is not None for cell in row) > 1 for _, row in _rows(sheet))


def _read_sheet(sheet: Any) -> tuple[list[Record], set[int]]:
    rows: dict[int, list[str]] = {}
    stored: set[int] = set()
    width = 0
    for line, cells in _rows(sheet):
        width = max(width, len(cells))
        check_size(len(rows), width)
        rows[line] = [_text(cell) for cell in cells]
        stored.update(
            index
            for index, cell in enumerate(cells)
            if cell.data_type == "n" and "." in rows[line][index]
        )
    return [Record(line, row + [""] * (width - len(row))) for line, row in rows.items()], stored


def _text(cell: Any) -> str:
    """The cell as Excel shows it, except that no digit is hidden."""
    if isinstance(cell.value, bool):
        return str(cell.value).upper()
    text = cell_text(cell.value)
    if cell.data_type != "n" or not text:
        return text
    if re.fullmatch("00+", cell.number_format) and text.isdigit():
        return text.zfill(len(cell.number_format))
    if places := _FIXED_PLACES.fullmatch(cell.number_format):
        whole, _, fraction = text.partition(".")
        return f"{whole}.{fraction.ljust(len(places[1]), '0')}"
    return text
