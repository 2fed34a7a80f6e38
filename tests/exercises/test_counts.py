"""Splits from class counts, and trees from tables of them."""

import random
import re
from fractions import Fraction

import pytest

import tracer
from tests.support.command import refusal

COUNTS = {"X": [0, 0, 1, 1], "Y": list("abab"), "Yes": [5, 0, 1, 0], "No": [1, 4, 3, 0]}


@pytest.mark.parametrize("criterion", ["gini", "entropy", "gain_ratio", "misclassification"])
def test_a_split_scores_as_it_does_in_a_tree(criterion):
    chance = random.Random(criterion)
    for _ in range(8):
        classes, branches = chance.randint(2, 4), chance.randint(2, 5)
        counts = [[chance.randint(1, 6) for _ in range(classes)] for _ in range(branches)]
        rows = [
            (f"b{b}", f"c{k}")
            for b, own in enumerate(counts)
            for k, n in enumerate(own)
            for _ in range(n)
        ]
        table = dict(zip("xy", zip(*rows, strict=True), strict=True))
        tree = tracer.tree(table, criterion=criterion, preset="id3")
        figures = tracer.split({"x": [*counts, [0] * classes]}, criterion=criterion).figures
        assert figures["split1.gain"] == pytest.approx(tree.figures["root.candidate1.gain"])
        assert figures["split1.accuracy"] == pytest.approx(tree.scores["train_accuracy"])


@pytest.mark.parametrize(
    "splits",
    [
        "3,1|0,4",
        ["A = 3, 1 | 0, 4"],
        [[3, 1], [0, 4]],
        [[[3, 1], [0, 4]]],
        {"A": {"l": [3, 1], "r": [0, 4]}},
        ["3,5", "x<=2=x<=2:3,1|x>2:0,4"],
    ],
)
def test_the_ways_to_write_a_split(splits):
    trace = tracer.split(splits, criterion=["gini"], arithmetic="exact")
    assert trace.figures["split1.gain"] == Fraction(9, 32)


def test_nodes_are_scored_by_themselves():
    assert tracer.split([9, 5], criterion="entropy").figures == {
        "impurity": pytest.approx(0.940286)
    }
    figures = tracer.split(["0,6", "1,5", "3,3"], criterion="gini", arithmetic="exact").figures
    assert list(figures.values()) == [0, Fraction(5, 18), Fraction(1, 2)]


def test_the_first_listed_wins_a_tie_that_floats_would_blur():
    splits = ["P=1,2|3,6|7,14", "Q=4,8|7,14", "R=11,22|0,0"]
    for order in (splits, splits[::-1]):
        trace = tracer.split(order, criterion="gini,entropy,gain_ratio")
        assert {trace.figures[f"criterion{k}.winner"] for k in (1, 2, 3)} == {order[0][0]}
        assert "No split gains anything." in trace.to_text(width=200)


def test_a_given_impurity_is_gone_on_from():
    trace = tracer.split(
        ["A=3,1|1,3", "B=4,2|0,2"], criterion="gini", given={"split1.branch1.impurity": 0}
    )
    assert (trace.figures["split1.gain"], trace.figures["winner"]) == (0.3125, "A")
    assert "used in place of 0.375" in trace.to_text(detail="summary")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("A=3,1|1,3 B=3,1|1,2", '"B" add up to 4,3 by class, but those of "A" to 4,4'),
        ("A=3,1|1,3,2", 'Branch 2 of "A=3,1|1,3,2" counts 3 classes'),
        ("A=3,1|1,x", 'Branch 2 of "A=3,1|1,x" has "x"'),
        ("A=3,1|", "lacks a count"),
        ("A=3,-1|1,3", '"-1", but a count is 0'),
        ("A=1,000,5|1,000,7", "thousands"),
        ("A=3,1|1,3 A=4,0|0,4", 'called "A"'),
        ("0,0", "no examples"),
        ("3,1 --classes a,b,c", "classes names 3, but the counts are of 2"),
        ("3,1 --criterion gini,entrpy", 'Did you mean "entropy"?'),
        ("3,1 --criterion sse", 'no criterion "sse"'),
    ],
)
def test_bad_counts_are_refused_at_their_place(words, message):
    assert message in refusal("split", *words.split())


@pytest.mark.parametrize("limit", [{}, {"min_samples_leaf": 5}, {"min_samples_split": 11}])
def test_counts_act_as_repeated_rows(limit):
    rows = [(0, "a", "Yes")] * 5 + [(0, "a", "No"), *[(0, "b", "No")] * 4, (1, "a", "Yes")]
    rows += [(1, "a", "No")] * 3
    repeated = tracer.tree(
        dict(zip(["X", "Y", "y"], zip(*rows, strict=True), strict=True)), **limit
    )
    counted = tracer.tree(COUNTS, counts=["Yes", "No"], **limit)
    assert dict(counted.figures) == dict(repeated.figures)


@pytest.mark.parametrize("detail", ["brief", "steps", "full"])
def test_examples_are_counted_and_never_numbered(detail):
    text = tracer.tree(COUNTS, counts="Yes,No").to_text(detail=detail)
    assert "14 examples" in text
    assert not re.search(r"[Rr]ows? \d|\d rows|\bRows?\b", text)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"No": [1, 4, 2.5, 0]}, 'Row 3, column "No" holds "2.5"'),
        ({"No": [1, -4, 3, 0]}, 'Row 2, column "No" holds "-4"'),
        ({"No": [1, 4, "few", 0]}, 'Row 3, column "No" holds "few"'),
        ({"No": [1, 4, 1e15, 0]}, "past the limit"),
        ({"No": [0] * 4, "Yes": [0] * 4}, "all 0"),
        ({"All": [6, 4, 4, 0]}, '"All" is the total'),
    ],
)
def test_a_bad_table_of_counts_is_refused(change, message):
    with pytest.raises(tracer.TracerError, match=message):
        tracer.tree(COUNTS | change, counts="Yes,No")


LINES = {"X": [0, 0, 0, 1, 1], "Y": list("aabaa"), "Class": ["Yes", "No", "No", "Yes", "No"]}
LINES["n"] = [5, 1, 4, 1, 3]
CHECKS = {"X": [0, 1], "Y": ["a", "a"], "No": [3, 2], "Yes": [1, 0]}


def test_one_column_may_count_each_line():
    by_line = tracer.tree(LINES, "Class", counts="n", validation=LINES)
    by_class = tracer.tree(COUNTS, counts="No,Yes", validation=COUNTS)
    assert dict(by_line.figures) == dict(by_class.figures)
    assert by_line.scores["validation_accuracy"] == pytest.approx(12 / 14)
    with pytest.raises(tracer.TracerError, match="name the column of classes with --target"):
        tracer.tree(LINES, counts="n")


def test_a_given_tree_is_pruned_on_counted_validation_rows(tmp_path):
    tree = "X\n  0: Y\n    a: Yes\n    b: No\n  1: No\n"
    trace = tracer.apply(tree, COUNTS, counts="Yes,No", validation=CHECKS, prune="reduced_error")
    # At X = 0 the split on Y and a leaf both say Yes, and miss three. The root then says No.
    assert [trace.figures[f"root.1.{end}_errors"] for end in ("leaf", "subtree")] == [3, 3]
    assert trace.scores["validation_accuracy"] == pytest.approx(5 / 6)
    assert not re.search(r"[Rr]ows? \d|\d–\d", trace.to_text())
    trace.save(tmp_path / "t.json")
    assert tracer.load(tmp_path / "t.json").to_text() == trace.to_text()


@pytest.mark.parametrize("typed", ["Wind: 6,2 | 3,3", "Wind=[6+,2-]|[3+, 3−]"])
def test_a_split_may_be_typed_as_the_book_has_it(typed):
    assert tracer.split([typed]).to_text() == tracer.split(["Wind=6,2|3,3"]).to_text()


@pytest.mark.parametrize(
    "recipe",
    [
        'algorithm = "tree"\ndata = "lines.csv"\nvalidation = "lines.csv"\ntarget = "Class"\n'
        'counts = ["n"]',
        'algorithm = "apply"\ntrees = "tree.txt"\ndata = "counts.csv"\nvalidation = "counts.csv"\n'
        'counts = ["Yes", "No"]\nprune = "pessimistic"',
    ],
)
def test_homework_on_counts_asks_for_no_example_by_number(recipe, tmp_path):
    for name, table in ("lines", LINES), ("counts", COUNTS):
        lines = [table, *zip(*table.values(), strict=True)]
        (tmp_path / f"{name}.csv").write_text("\n".join(",".join(map(str, x)) for x in lines))
    (tmp_path / "tree.txt").write_text("Y\n  a: ?\n  b: No\n")
    (tmp_path / "r.toml").write_text(f'{recipe}\n[homework]\nallow = ["ties", "same_answers"]')
    made = tracer.homework(tmp_path / "r.toml", tmp_path / "out", variants=2, format="markdown")
    for key in (made.folder / "keys").glob("*.csv"):
        assert "validation_accuracy" in key.read_text()
        assert ("root.leaves_left" in key.read_text()) == ("prune" in recipe)
        assert not re.search(r"(row|validation)\d", key.read_text())
