"""The answer file as a workbook. Its cells are text, or a spreadsheet would make a date of 2/7."""

import datetime
import io
import re
import zipfile
from html import escape
from typing import Any

from tracer.basics.sentences import _, pgettext
from tracer.coursework.platforms.spreadsheets import tab_name
from tracer.writers.caching import cached
from tracer.writers.characters import display_width

_WIDTHS = {"A": 28, "B": 24, "C": 62, "D": 44, "E": 26, "F": 20}
_LETTERS_PER_LINE, _LINE_HEIGHT = 60, 15
# For the nodes of a deeper tree.
_SPARE_LINES = 12
# Or each run would give other bytes.
_DATE = (2000, 1, 1, 0, 0, 0)
# Holds a stamp's place, until the stamp is known.
_MARK = "tracer-stamp-of-"
_STAMP = re.compile(f"{_MARK}(student|edition)")


def workbook_template(lines: tuple[tuple[str, str], ...], student: str, edition: str) -> bytes:
    """Each line is an address, and what it asks.

    A class's workbooks mostly differ only in their stamps, which are put in last.
    """
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    stamps = {"student": ILLEGAL_CHARACTERS_RE.sub(" ", student), "edition": edition}
    stamped = io.BytesIO()
    with zipfile.ZipFile(stamped, "w") as target:
        for name, xml in _unstamped(lines, tuple(filter(stamps.get, stamps))).items():
            xml = _STAMP.sub(lambda found: escape(stamps[found[1]], quote=False), xml)
            target.writestr(zipfile.ZipInfo(name, _DATE), xml, zipfile.ZIP_DEFLATED)
    return stamped.getvalue()


@cached(32)
def _unstamped(lines: tuple[tuple[str, str], ...], stamps: tuple[str, ...]) -> dict[str, str]:
    """The XML of each part of the workbook."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.worksheet.properties import PageSetupProperties

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = tab_name(pgettext("a workbook's tab", "Answers")), "A2"
    for style in _styles():
        book.add_named_style(style)
    headers = "address", "answer", str(_("question")), str(_("working (not marked)"))
    sheet.append([*headers, *(f"{name}: {_MARK}{name}" for name in stamps)])
    for cell in sheet[1]:
        cell.style, cell.data_type = "Header", "s"
    for row, (address, words) in enumerate([*lines, *[("", "")] * _SPARE_LINES], start=2):
        texts = address, "", ILLEGAL_CHARACTERS_RE.sub(" ", words)
        for column, style in enumerate(("Address", "Answer", "Question"), start=1):
            cell = sheet.cell(row, column, texts[column - 1] or None)
            # Or a text that starts with = would be a formula.
            cell.style, cell.data_type = style, "s" if cell.value else cell.data_type
        sheet.row_dimensions[row].height = _LINE_HEIGHT * (
            1.4 + display_width(words) // _LETTERS_PER_LINE
        )
    for letter, width in _WIDTHS.items():
        sheet.column_dimensions[letter].width = width
    sheet.column_dimensions["B"].number_format = "@"
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    return _timeless_parts(book)


def _styles() -> list[Any]:
    from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side

    def style(name: str, *, bold: bool = False, colour: str = "000000", **looks: Any) -> Any:
        font = Font(name="Calibri", size=11, bold=bold, color=colour)
        middle = Alignment(vertical="center", wrap_text=True)
        return NamedStyle(name, font, alignment=middle, number_format="@", **looks)

    edge = Side("thin", color="BFBFBF")
    box: dict[str, Any] = {
        "fill": PatternFill("solid", "FFF9DB"),
        "border": Border(edge, edge, edge, edge),
    }
    return [
        style("Header", bold=True),
        style("Address", colour="6B6B6B"),
        style("Answer", **box),
        style("Question"),
    ]


def _timeless_parts(book: Any) -> dict[str, str]:
    from openpyxl.writer.excel import ExcelWriter

    book.properties.creator = "Tracer"
    book.properties.created = book.properties.modified = datetime.datetime(*_DATE)
    saved = io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(saved, "w")).save()
    with zipfile.ZipFile(saved) as parts:
        return {name: parts.read(name).decode() for name in parts.namelist()}
