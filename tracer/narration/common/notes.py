"""The words for each note on the data. A new note is a `Note` record, and a case in `worded`."""

from tracer.basics import sentences
from tracer.basics.sentences import Sentence, _, listed, looked_up, ngettext, separated
from tracer.data import notes
from tracer.narration.common.model_notes import model_note

_ROWS_LISTED = 10


def worded(note: notes.Note | str) -> Sentence | str:
    """A note that was saved without its facts is text."""
    match note:
        case str():
            return looked_up(note)
        case notes.SkippedLines():
            return _skipped_lines(note)
        case notes.DroppedRows():
            return _dropped_rows(note)
        case notes.EmptyColumn(name):
            return _('The column "{name}" is empty, and is left out.', name=name)
        case notes.SetAside(name):
            return _(
                'The file marks the column "{name}" as no feature, so it is left out.', name=name
            )
        case notes.KeptPlaceholders(cells):
            return ngettext(
                "{cells} is read as a category, not as a missing value.",
                "{cells} are read as categories, not as missing values.",
                len(cells),
                cells=listed(_('"{cell}"', cell=cell) for cell in cells),
            )
        case notes.GuessedEncoding():
            # The one flag that a handout names: its letters may be garbled, in any format.
            return _(
                "The file is not Unicode, and is read as Windows-1252. If its letters look wrong, "
                "name its encoding with --encoding."
            )
        case notes.ModelNote():
            return model_note(note)
        case notes.ReadAsClasses(algorithm, setting):
            return _(
                "The target is read as classes, as {algorithm}'s {setting} setting needs classes.",
                algorithm=algorithm,
                setting=setting,
            )
        case notes.UncountedLines():
            return _("Lines that count no examples are left out.")
        case notes.RowLabels():
            return _("The first column, which has no header, is left out as row labels.")
        case notes.DecimalCommas():
            return _("Commas in numbers are read as decimal marks.")
        case notes.ThousandsCommas():
            return _("Commas in numbers are read as thousands separators.")
        case notes.ThousandsPoints():
            return _("Points in numbers are read as thousands separators.")
    raise TypeError(f"No sentence words {note!r}.")


def in_english(note: notes.Note | str) -> str:
    """The text that a saved trace keeps."""
    return sentences.in_english(worded(note))


def _skipped_lines(note: notes.SkippedLines) -> Sentence:
    if note.first == note.last and note.side == "above":
        sentence = _("Line {first}, above the table, is skipped.")
    elif note.first == note.last:
        sentence = _("Line {first}, below the table, is skipped.")
    elif note.side == "above":
        sentence = _("Lines {first} to {last}, above the table, are skipped.")
    else:
        sentence = _("Lines {first} to {last}, below the table, are skipped.")
    return sentence.filled(first=note.first, last=note.last)


def _dropped_rows(note: notes.DroppedRows) -> Sentence:
    count = len(note.numbers)
    rows = separated(note.numbers[:_ROWS_LISTED])
    if count > _ROWS_LISTED:
        more = count - _ROWS_LISTED
        rows = ngettext("{rows} and {count} more", "{rows} and {count} more", more, rows=rows)
    if note.reason == "total":
        return ngettext(
            "Row {rows} is left out as a summary of the others.",
            "Rows {rows} are left out as a summary of the others.",
            count,
            rows=rows,
        )
    return ngettext(
        "Row {rows} is left out for lack of a value.",
        "Rows {rows} are left out for lack of a value.",
        count,
        rows=rows,
    )
