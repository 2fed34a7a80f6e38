import datetime
import io
import zipfile

import pytest

from tests.data.sources import build, names, notes, refusal, texts, workbook
from tracer.data.numerals import parse_number
from tracer.data.reading import read_table
from tracer.settings.declared import Settings


def read(path, keep_ragged=False, **settings):
    return read_table(path, Settings(**settings), keep_ragged=keep_ragged)


@pytest.mark.parametrize(
    ("text", "number"),
    [("1", 1), (" −2.50 ", -2.5), ("+.5", 0.5), ("1e-3", 0.001), ("1\xa0234.5", 1234.5)],
)
def test_numbers(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize(
    "text", ["", "1_0", "nan", "Infinity", "1e999", "0x10", "1,234", "1 2", "1\n2", "٣", ".", "-"]
)
def test_what_float_takes_or_a_locale_decides_is_no_number(text):
    assert parse_number(text) is None


def test_a_named_mark_settles_a_number():
    assert (parse_number("1,234", "point"), parse_number("1,234", "comma")) == (1234, 1.234)


def test_rows_keep_their_text_and_their_lines(file):
    table = read(file('Class list\n\nname,id\n"Lee,\nAnn",007\n\nBo,1.50\n'))
    assert table.headers == ("name", "id")
    assert table.rows == [("Lee, Ann", "007"), ("Bo", "1.50")]
    assert table.lines == (4, 7)
    assert notes(table) == ("Line 1, above the table, is skipped.",)


@pytest.mark.parametrize(
    "content",
    [
        "Cars, 2020\nx,y\n1,2\n3,4\n",
        "Cars, old, and new\nx,y\n1,2\n3,4\n",
        "Author,Ann\nDate,today\n\nx,y\n1,2\n3,4\n",
        "Cars, 2020\n\nx,y\nred,a\nblue,b\n",
        "Cars, 2020\nBy Ann, Bo\nx;y\n1,5;a\n2,5;b\n",
        "x,y\n\nred,a\nblue,b\n",
        "x,y\nNA,NA\n1,2\n",
        "x,y\n\nmany,a\n\n2,b\n",
    ],
)
def test_the_header_is_told_from_wide_titles_and_wordy_rows(content, file):
    table = read(file(content))
    assert (table.headers, len(table)) == (("x", "y"), 2)


def test_a_roster_may_have_one_column(file):
    assert read(file("Full name\nAnn Lee\nBo Ek\n")).rows == [("Ann Lee",), ("Bo Ek",)]
    assert read(file("x\n1,5\n2,25\n")).rows == [("1,5",), ("2,25",)]


def test_ragged_lines_can_be_kept_apart(file):
    path = file('address,answer\na,x,y\nb,1,5\nc,2,5\nd,"3\ne,4\n\nf\n')
    table = read(path, keep_ragged=True)
    assert (table.headers, table.rows, table.lines) == (("address", "answer"), [("e", "4")], (6,))
    assert [record.line for record in table.ragged] == [2, 3, 4, 5, 8]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,y\n1,5,a\n", "Line 2 of t.csv has 3 cells, but the header on line 1 has 2"),
        ("x,y\n1,5,a\n2,5,b\n3,5,b\n", "Line 2 of t.csv has 3 cells"),
        ("x,z,y\n1,2,3\n4,5\n", "Line 3 of t.csv has 2 cells"),
        ("x;y\n1,5;a\n2,5\n3,5;b\n", "Line 3 of t.csv has 1 cell"),
        ('x,y\n"a,1\nb,2\n', "Line 2 of t.csv has a quote"),
        ('x,y\n"a,1\nb,2\n"c,3\n', "Line 2 of t.csv has a quote"),
        ("\n \n", "it is empty"),
        ("x,y\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not text"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old xls"),
        (b"PK\x03\x04 and no more", "damaged"),
        ("x y\n1 2\n", "--separator"),
    ],
)
def test_files_that_hold_no_table(content, message, file):
    assert message in refusal(file(content))


def test_a_named_separator(file):
    assert names(build(file("a  b y\n1  2 3\n"), separator="space")) == ["a", "b"]
    assert names(build(file("a,b\ty\n1\t3\n"), separator="tab")) == ["a,b"]
    assert "one character" in refusal(file("x,y\n1,2\n"), separator="::")


def test_sources_that_are_not_there(tmp_path):
    assert 'Did you mean "weather"?' in refusal("wether")
    assert "no such file" in refusal("cars.csv")
    assert "directory" in refusal(tmp_path)


def test_markdown_markup_is_not_data(file):
    table = read(file("| **x** | `y` |\n|---|--:|\n| a\\|b | *b |\n| - | \\$5 |\n| $$ | $-1$ |"))
    assert (table.headers, table.rows) == (("x", "y"), [("a|b", "*b"), ("-", "$5"), ("$$", "-1")])


def test_sheet_chooses_among_markdown_tables(file):
    path = file("a|y\n--|--\n1|2\n\nb|y\n--|--\n3|4\n")
    assert "--sheet" in refusal(path)
    assert names(build(path, sheet="2")) == ["b"]


def test_sheet_chooses_by_name_or_number(file):
    path = file(workbook(Train=[["a", "y"], [1, 2]], Test=[["b", "y"], [3, 4]]))
    assert '"Train", "Test". Choose one with --sheet' in refusal(path)
    assert names(build(path, sheet="Test")) == names(build(path, sheet="2")) == ["b"]
    assert 'Did you mean "Test"?' in refusal(path, sheet="Tset")


def test_workbook_cells_read_as_they_show_but_lose_no_digit(file):
    def set_formats(sheet):
        for cell, number_format in zip(sheet[2], ["000", "0.00", "0.00"], strict=False):
            cell.number_format = number_format

    row = [7, 0.5, 0.125, True, datetime.date(2024, 3, 1), 1.1]
    table = read(file(workbook(set_formats, Data=[list("abcdef"), row])))
    assert table.rows == [("007", "0.50", "0.125", "TRUE", "2024-03-01", "1.1")]


def test_stored_numbers_have_no_locale(file):
    dataset = build(file(workbook(Data=[["x", "y"], [1.234, "1,234"]])), decimal="comma")
    assert texts(dataset.features[0]) == texts(dataset.target) == ["1.234"]


def rewritten(content, old, new):
    """A workbook with some of its XML replaced."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(result, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    return result.getvalue()


def test_a_formula_needs_its_saved_result(file):
    content = workbook(Data=[["x", "y"], [1, 5], [2, "=A3*3"], [3, 7]])
    assert "Cell B3 of t.csv holds a formula" in refusal(file(content))
    saved = rewritten(content, b"</f><v />", b"</f><v>0.30000000000000004</v>")
    assert texts(build(file(saved)).target) == ["5", "0.3", "7"]


def test_a_sheet_that_understates_its_size_is_read_to_the_end(file):
    content = workbook(Data=[["x", "y"], [1, 5], [2, 6]])
    assert len(build(file(rewritten(content, b'ref="A1:B3"', b'ref="A1:A1"')))) == 2
