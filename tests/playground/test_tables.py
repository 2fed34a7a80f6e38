"""A student's table, however it comes, and errors that know their cause."""

import io

import pytest
from openpyxl import Workbook

from tests.playground.asking import LOANS, TENNIS, ask, downloaded, upload, wording

SMALL = "x,colour,y\n1,red,a\n2,red,a\n3,blue,b\n4,blue,a\n"


def tree(text=SMALL, **settings):
    return {"algorithm": "tree", "text": text, "settings": settings}


@pytest.mark.parametrize(
    "text",
    [TENNIS, TENNIS.replace(" ", "\t"), TENNIS.replace(" ", "\n"), TENNIS.replace(" ", "   ")],
    ids=["spaces", "tabs", "a cell to a line", "lined up"],
)
def test_a_books_table_gives_the_books_tree(text):
    inputs = tree(text, preset="id3")
    assert ask("table", inputs)["rows"] == [line.split() for line in TENNIS.splitlines()[1:]]
    reply = ask("solution", inputs)
    assert reply["features"] == ["Outlook", "Temperature", "Humidity", "Wind"]
    assert "Day looks like a label" in wording(reply["notes"][-1])
    # Mitchell's gain of Outlook.
    assert "0.2467" in reply["page"]


def test_guessed_names_are_said_to_be_a_guess():
    names = ["Tid", "Home Owner", "Marital Status", "Annual Income", "Defaulted Borrower"]
    assert ask("table", tree(LOANS))["headers"] == names
    assert "the names are a guess" in wording(ask("solution", tree(LOANS))["notes"][0])


def test_a_caption_goes_and_a_cell_of_two_words_stays_whole():
    lines = ["1 youth 12,500 no", "2 middle aged 9,000 yes", "3 senior 700 yes", "4 youth 50 no"]
    read = ask(
        "table", tree("\n".join(["Table 8.1 Customers, by age", "RID age pay buys", *lines]))
    )
    assert read["headers"] == ["RID", "age", "pay", "buys"]
    assert read["rows"][:2] == [
        ["1", "youth", "12,500", "no"],
        ["2", "middle aged", "9,000", "yes"],
    ]


@pytest.mark.parametrize(
    "text",
    ["a b c\n1 2 3\n4 5\n6 7 8", "a b\n1 2\n3 4\n5 6 7", "a b\np q\nr s\nt u v", "---\n---\n---"],
    ids=["an empty cell", "a spare number", "two ways to cut", "only rules"],
)
def test_what_could_be_cut_in_several_ways_is_not_guessed(text):
    assert ask("solution", tree(text))["fault"]["cause"] == "table"


def test_numbers_that_the_book_reads_as_classes_come_with_the_mend():
    numbers = "x,y\n1,2.5\n2,4\n4,9\n"
    (note,) = ask("solution", tree(numbers, preset="id3"))["notes"]
    assert "set [task] to regression" in wording(note)
    assert ask("solution", tree(numbers, preset="id3", task="regression"))["notes"] == []


def test_a_label_is_split_on_when_it_is_ticked():
    assert ask("solution", tree(TENNIS, features="Day\nWind"))["features"] == ["Day", "Wind"]


def test_a_workbook_asks_for_its_sheet_and_is_then_read():
    book, saved = Workbook(), io.BytesIO()
    for sheet in (book.active, book.create_sheet("Second")):
        for row in [["x", sheet.title], [1.234, "a"], [2.5, "b"]]:
            sheet.append(row)
    book.save(saved)
    inputs = {"algorithm": "tree", **upload("marks.xlsx", saved.getvalue())}
    read = ask("table", inputs | {"settings": {"sheet": "Second"}})
    assert read["text"] == "x,Second\n1.234,a\n2.5,b\n"
    bare = inputs | {"settings": {"sheet": "Second", "header": "false"}}
    assert ask("table", bare)["text"] == read["text"]


def test_a_file_is_read_again_in_the_encoding_that_is_named():
    inputs = {
        "algorithm": "tree",
        **upload("瓜.csv", "色泽,好瓜\n青绿,是\n乌黑,否\n".encode("gbk")),
    }
    assert ask("table", inputs | {"settings": {"encoding": "gbk"}})["headers"] == ["色泽", "好瓜"]
    edited = tree("色泽,好瓜\n浅白,是\n", encoding="gbk")
    assert ask("table", edited)["rows"] == [["浅白", "是"]]


@pytest.mark.parametrize("name", ["../../up.csv", "/etc/hostname", "-", "--help", "..", "a\0b"])
def test_a_links_name_for_its_table_is_only_a_name(name):
    (file,) = ask("solution", tree() | {"name": name})["files"]
    assert "/" not in file and file[0] not in ".-"
    assert downloaded(tree() | {"name": name}, file) == SMALL.encode()


@pytest.mark.parametrize(
    ("inputs", "cause", "said"),
    [
        (tree(max_depth="deep"), "max_depth", "must be a whole number"),
        (tree(class_tie="c"), "class_tie", '"c"'),
        (tree(max_features="7"), "max_features", "above the 2 there are"),
        (tree(arithmetic="hand"), "arithmetic", "needs [digits], such as 2"),
        (tree(predict="x=1"), "predict", 'lack "colour"'),
        (tree(predict="x,colour\nten,red"), "predict", '"ten"'),
        (tree(predict="x=ten,colour=red"), "predict", '"ten"'),
        (tree(given="root.split=z < 1"), "given", "z < 1"),
        (tree(features="x\nsize"), "features", '"size"'),
        (tree(separator="many"), "table", "[separator] takes one character"),
        (tree() | {"target": "z"}, "target", 'no column "z"'),
        (tree(SMALL + "5,red,a,b\n"), "table", "Line 6"),
        (tree("one\ntwo words\nthree\n"), "table", "can't be told apart"),
        (tree(""), "table", "no table yet"),
        (tree("") | {"name": "cars.csv"}, "table", "cars.csv is not here"),
        ({"algorithm": "split"}, "splits", "Fill this in"),
        ({"algorithm": "split", "settings": {"splits": "3,x"}}, "splits", "x"),
        ({"algorithm": "apply", "settings": {"trees": "x < 1\n  yes: a"}}, "trees", "no"),
        (
            {"algorithm": "boost", "name": "co2", "settings": {"show_rounds": "9"}},
            "show_rounds",
            "9",
        ),
    ],
)
def test_an_error_knows_its_cause(inputs, cause, said):
    fault = ask("solution", inputs)["fault"]
    assert (fault["cause"], said in wording(fault["parts"])) == (cause, True), fault
    assert "--" not in wording(fault["parts"])


def test_an_error_knows_its_cell():
    fault = ask("solution", tree(SMALL.replace("3,blue", "3,")))["fault"]
    assert (fault["cause"], fault["cell"]) == ("table", {"row": 3, "column": "colour"})


def test_a_table_is_set_aside_while_a_formula_stands_in_for_it():
    assert ask("solution", tree(formula="A or B"))["command"] == "tracer tree --formula 'A or B'"
