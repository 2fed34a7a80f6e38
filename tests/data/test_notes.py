"""Every note on how a table was read has its sentence."""

import gettext

import pytest

from tracer.basics.sentences import catalogue
from tracer.data import notes
from tracer.narration.common.notes import in_english, worded


@pytest.mark.parametrize(
    ("note", "sentence"),
    [
        (notes.SkippedLines(9, 9, "below"), "Line 9, below the table, is skipped."),
        (notes.SkippedLines(1, 3, "above"), "Lines 1 to 3, above the table, are skipped."),
        (notes.SkippedLines(8, 9, "below"), "Lines 8 to 9, below the table, are skipped."),
        (notes.DroppedRows((7,), "total"), "Row 7 is left out as a summary of the others."),
        (
            notes.DroppedRows(tuple(range(1, 1501)), "missing"),
            "Rows 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 and 1,490 more are left out for lack of a value.",
        ),
        (notes.EmptyColumn("{x}"), 'The column "{x}" is empty, and is left out.'),
        (notes.RowLabels(), "The first column, which has no header, is left out as row labels."),
        (notes.ThousandsCommas(), "Commas in numbers are read as thousands separators."),
        (notes.ThousandsPoints(), "Points in numbers are read as thousands separators."),
        ("As it was {saved}.", "As it was {saved}."),
    ],
)
def test_sentences(note, sentence):
    assert str(worded(note)) == sentence


def test_a_note_is_saved_in_english_whatever_the_language():
    class Capitals(gettext.NullTranslations):
        def gettext(self, message):
            return message.upper()

    before = catalogue.set(Capitals())
    try:
        assert str(worded(notes.DecimalCommas())).startswith("COMMAS")
        assert in_english(notes.DecimalCommas()).startswith("Commas")
    finally:
        catalogue.reset(before)
