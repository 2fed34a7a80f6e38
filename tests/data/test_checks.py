"""Tables that are refused until a flag settles them, and their innocent neighbours."""

import pytest

from tests.data.sources import build, names, notes, refusal


def with_column(name, cells):
    return {name: cells, "x": [7] * len(cells), "y": [2.5] * len(cells)}


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("ID", [1, 2, 3]),
        ("student_id", [907, 15, 33]),
        ("PassengerId", [1, 2, 3]),
        ("Example", [1, 2, 3]),
        ("Name", ["Ann", "Bo", "Cy"]),
        ("Day", [f"D{day}" for day in range(1, 15)]),
        ("town", [letter * 3 for letter in "abcdefghijklmnopqrst"]),
        ("when", ["2024-01-05", "2024-01-05"]),
        ("when", ["5.1.2024", "6.1.2024"]),
        ("when", ["1/5/24 9:30", "1/6/24 9:30"]),
        ("when", ["5 Jan 2024", "March 3, 2024"]),
    ],
)
def test_identifiers_and_dates_must_be_asked_for(name, cells):
    data = with_column(name, cells)
    assert f'column "{name}"' in refusal(data)
    assert "--features" in refusal(data)
    assert names(build(data, features=("x",))) == ["x"]
    assert names(build(data, features=(name,))) == [name]
    assert names(build(data, categorical=(name,))) == [name, "x"]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x0", [1, 2, 3, 4, 5]),
        ("day", list(range(1, 31))),
        ("year", [2020, 2021, 2022]),
        ("humid", [1, 2, 3]),
        ("shop_id", [1, 2, 1]),
        ("index", [0.5, 1.5, 2.5]),
        ("NO", [12, 40, 31]),
        ("quarter", ["Q1", "Q2", "Q3", "Q4"]),
        ("month", ["Jan", "Feb", "May"]),
    ],
)
def test_features_that_only_resemble_them(name, cells):
    assert names(build(with_column(name, cells))) == [name, "x"]


@pytest.mark.parametrize("slip", ["YES", "Yes.", "Ｙｅｓ"])
def test_categories_that_differ_by_a_slip(slip):
    data = with_column("c", ["Yes", "No", slip])
    assert f'Row 3, column "c" holds "{slip}", but row 1 has "Yes"' in refusal(data)
    assert build(data, categorical=("c",)).features[0].categories == ("Yes", "No", slip)


def test_classes_that_differ_in_case():
    assert '--categorical "y"' in refusal([1, 2], ["Aa", "AA"])


@pytest.mark.parametrize(
    "ending", ["Total,6,60", "Total,,60", "Sum:,6,61", "Mean,2,20", "Total,6,60\nAverage,2,20"]
)
def test_summary_rows(ending, file):
    path = file(f"c,x,y\na,1,10\nb,2,20\na,3,30\n{ending}\n")
    assert refusal(path).startswith('Row 4, column "c" (line 5 of t.csv) looks like a total')
    assert "total" in refusal(path, features=("x",))
    assert build(path, missing="drop").numbers.tolist() == [1, 2, 3]


def test_a_total_labelled_among_numbers_or_not_at_all(file):
    assert "total" in refusal(file("x,y\n1,10\n2,20\nTotal,30\n"))
    path = file("x,y\n1,0.1\n2,0.2\n3,0.3\n4,0.7\n10,1.3\n")
    assert "total" in refusal(path)
    assert len(build(path, features=("x",))) == 5


def test_rows_that_only_resemble_totals(file):
    assert len(build(file("grade,y\nGood,9\nPoor,2\nAverage,4\n"))) == 3
    assert len(build(file("x,loss\n1,None\n2,Partial\n9,Total\n"))) == 3
    assert len(build(file("x,y\n1,2\n2,4\n3,6\n"))) == 3
    assert len(build(file("c,y\na,1\nb,2\nTotal,3\n"), categorical=("c",))) == 3


def test_repeated_headers(file):
    path = file("a,a,b,y\n1,2,3,4\n")
    assert '2 columns are headed "a"' in refusal(path)
    assert names(build(path, features=("b",))) == ["b"]
    assert "Row 2 (line 3 of t.csv) repeats the header" in refusal(file("c,y\na,b\nc,y\nb,a\n"))


def test_a_missing_header(file):
    assert "no header" in refusal(file("5.1,3.5,a\n4.9,3,a\n6,2,b\n"))
    assert "no header" in refusal(file("hot,no\nhot,yes\ncold,no\n"))
    assert names(build(file("2019,2020\n1,2\n"), features=("2019",))) == ["2019"]
    assert names(build(file("0,1\n5,2\n"))) == ["0"]


def test_a_column_without_a_header(file):
    path = file("a,,y\n1,2,3\n4,5,6\n")
    assert "Column 2 of t.csv has values but no header" in refusal(path)
    assert names(build(path, features=("a", "column 2"))) == ["a", "column 2"]


def test_an_empty_column_is_left_out_unless_it_would_be_the_target(file):
    path = file("x,y,Notes\n1,2,\n3,4,\n")
    assert "--target" in refusal(path)
    assert notes(build(path, "y")) == ('The column "Notes" is empty, and is left out.',)
