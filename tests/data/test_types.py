"""How cells become numbers, categories and missing values."""

import pytest

from tests.data.sources import build, notes, refusal, texts


@pytest.fixture
def column(file):
    """A tab-separated file whose one feature, x, has these cells."""
    return lambda *cells: file("x\ty\n" + "".join(f"{cell}\t5\n" for cell in cells))


def test_none_and_na_are_categories(file):
    dataset = build(file("crowd,y\nNone,no\nNA,yes\nFull,no\n"))
    assert (dataset.features[0].categories, len(dataset)) == (("None", "NA", "Full"), 3)


def test_booleans_and_leading_zeros_keep_their_spelling(file):
    wind, room = build(file("wind,room,y\nTRUE,01,a\nFALSE,1,b\nTRUE,007,a\n")).features
    assert (wind.categories, room.categories) == (("TRUE", "FALSE"), ("01", "1", "007"))


def test_decimal_commas_are_read_and_noted(file):
    dataset = build(file("x;y\n1,5;a\n2,5;b\n10,5;b\n"))
    assert dataset.features[0].values.tolist() == [1.5, 2.5, 10.5]
    assert notes(dataset) == ("Commas in numbers are read as decimal marks.",)


@pytest.mark.parametrize("cell", ["0.50", "5.", "1e3", "+1", ".5", "9007199254740993", "10", "0.5"])
def test_numbers_print_as_typed(cell, column):
    feature = build(column(cell, "2")).features[0]
    assert (texts(feature), feature.values.tolist()) == ([cell, "2"], [float(cell), 2])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1 234,5", "2"], [1234.5, 2]),
        (["1'234.5", "2"], [1234.5, 2]),
        (["12,34,567", "2"], [1234567, 2]),
        (["0,125", "1,234"], [0.125, 1.234]),
        (["1.234", "2"], [1.234, 2]),
        (["1e-12", "1E+12"], [1e-12, 1e12]),
    ],
)
def test_a_column_shows_its_own_mark(cells, values, column):
    assert build(column(*cells)).features[0].values.tolist() == values


@pytest.mark.parametrize(
    ("cell", "point", "comma"), [("1,234", 1234, 1.234), ("1.234", 1.234, 1234)]
)
def test_an_ambiguous_number_needs_the_flag_or_another_column(cell, point, comma, file):
    path = file(f"x;y\n7;2\n{cell};3\n")
    assert refusal(path).startswith(f'Row 2, column "x" (line 3 of t.csv) holds "{cell}"')
    assert "--decimal comma" in refusal(path)
    assert build(path, decimal="point").features[0].values[1] == point
    assert build(path, decimal="comma").features[0].values[1] == comma
    assert build(file(f"x;y\n{cell};0.5\n")).features[0].values[0] == point
    assert build(file(f"x;y\n{cell};0,5\n")).features[0].values[0] == comma


def test_the_wrong_mark_never_makes_categories(column):
    assert "--decimal" in refusal(column("1,5", "2,5"), decimal="point")
    assert refusal(column("1.5", "2,5", "3.5")).startswith("Row 2")


@pytest.mark.parametrize(
    "cell",
    ["NA", "nan", "?", "#DIV/0!", "#N/A", "12 kg", "$5", "5%", "1_0", "Infinity", "1O", "3+"],
)
def test_a_stray_cell_among_numbers_is_reported(cell, column):
    message = refusal(column(1, cell, 3))
    assert message.startswith(f'Row 2, column "x" (line 3 of t.csv) holds "{cell}"')


@pytest.mark.parametrize(
    "cells",
    [
        ["12 kg", "15 kg", "7"],
        ["$1,200", "$950"],
        ["5 %", "7,5 %"],
        ["125K", "70K"],
        ["4", "5", "3+"],
        ["(1.5)", "(2)", "3"],
        [f"{count} apples" for count in range(6)],
    ],
)
def test_amounts_are_categories_only_on_request(cells, column):
    assert '--categorical "x"' in refusal(column(*cells))
    assert build(column(*cells), categorical=("x",)).features[0].categories == tuple(cells)


@pytest.mark.parametrize(
    "cells",
    [
        ["2 Door", "4 Door"],
        ["1st", "2nd", "3rd"],
        ["<=30", "31-40", ">40"],
        ["0-10", "10-30", ">60"],
        ["$", "$$", "$$$"],
        ["+", "-"],
        ["A", "B", "7"],
        ["red", "green", "blue", "black", "white"],
    ],
)
def test_ordinary_categories(cells, column):
    assert build(column(*cells)).features[0].categories == tuple(cells)


def test_a_word_that_fills_most_of_a_column_of_numbers(column):
    assert refusal(column(4, 5, "ERR", "ERR", "ERR")).startswith("Row 3")


def test_missing_cells_are_refused_or_dropped(file):
    path = file("x,c,unused,y\n1,a,,5\n,a,u,6\n3,#N/A,u,7\n\nNA,b,u,8\n5,b,u,9\n")
    assert refusal(path, features=("x,c",)) == (
        'Row 2, column "x" (line 3 of t.csv) is empty. '
        "Fill it in, or say what to do: --missing drop leaves such rows out; fractional divides "
        "them among the branches, as C4.5 does; default_branch sends them down the better one, "
        "as XGBoost does."
    )
    dataset = build(path, features=("x,c",), missing="drop")
    assert (dataset.numbers.tolist(), texts(dataset.target)) == ([1, 5], ["5", "9"])
    assert notes(dataset) == ("Rows 2, 3, 4 are left out for lack of a value.",)


def test_rows_keep_their_place_in_messages_after_dropping(column):
    assert refusal(column("", 1, 2, "x"), missing="drop").startswith('Row 4, column "x" (line 5')


def test_dropping_every_row_is_refused(file):
    assert "Every row" in refusal(file("a,b,y\n1,,2\n,1,3\n"), missing="drop")


def test_numbers_whose_squares_would_overflow_are_refused(column):
    assert "must lie between" in refusal(column(1, "1e200"))
    assert "holds inf" in refusal([1, float("inf")], [2, 3])


def test_a_message_carries_no_escape_codes(column):
    assert "\x1b" not in refusal(column(1, 2, "\x1b[31m"))
