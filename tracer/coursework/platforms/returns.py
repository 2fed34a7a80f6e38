"""A zip of feedback, with each file named as the platform wants it back."""

import io
import zipfile
from collections.abc import Iterable, Mapping

from tracer.basics.sentences import pgettext
from tracer.coursework.platforms.downloads import Upload
from tracer.coursework.platforms.roster import stem_of
from tracer.coursework.platforms.spreadsheets import csv_text, tab_name

_COLUMN_WIDTH = 110


def feedback_zip(returned: Iterable[tuple[str, Upload, str]]) -> bytes:
    """From each report's name, the file that was marked, and the feedback's text."""
    parts: dict[str, bytes] = {}
    for student, upload, text in returned:
        if part := _part(student, upload, text, parts):
            name, content = part
            parts[name] = parts[name] + b"\n" + content if name in parts else content
    return zipped(parts)


def zipped(parts: Mapping[str, bytes]) -> bytes:
    """With no dates, so that the same files give the same bytes."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in parts.items():
            info = zipfile.ZipInfo(name)
            info.external_attr = 0o644 << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def can_be_returned(upload: Upload) -> bool:
    """Canvas hands a file back under the name that it came with, so it must be of that type."""
    return upload.is_answer_file or not (upload.sender and "canvas" in upload.sender.ids)


def _part(
    student: str, upload: Upload, text: str, taken: Iterable[str]
) -> tuple[str, bytes] | None:
    sender, plain = upload.sender, text.encode("utf-8-sig")
    if not can_be_returned(upload):
        return None
    if sender and "participant" in sender.ids:
        name = sender.name.replace("_", " ").lstrip(".")
        return f"{name}_{sender.ids['participant']}_assignsubmission_file/feedback.txt", plain
    if sender and "canvas" in sender.ids:
        ending = upload.path.suffix.lower()
        if ending == ".xlsx":
            return upload.path.name, _workbook(text)
        in_cells = csv_text([line] for line in text.splitlines()).encode()
        return upload.path.name, plain if ending == ".txt" else in_cells
    return f"{stem_of(student, f'{stem_of(student)}.txt' in taken)}.txt", plain


def _workbook(text: str) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book, font, stream = Workbook(), Font(name="Courier New", size=10), io.BytesIO()
    sheet = book.worksheets[0]
    sheet.title = tab_name(pgettext("a workbook's tab", "Feedback"))
    sheet.sheet_view.showGridLines = False
    sheet.column_dimensions["A"].width = _COLUMN_WIDTH
    for row, line in enumerate(text.splitlines(), start=1):
        cell = sheet.cell(row, 1, line)
        # Or a line that starts with = would be a formula.
        cell.data_type, cell.number_format, cell.font = "s", "@", font
    book.save(stream)
    return stream.getvalue()
