"""Given trees: how they are read, and what comes of them."""

from fractions import Fraction

import pytest
from hypothesis import strategies as st

import tracer
from tests.data.fuzzing import damaged, share_accepted
from tracer import TracerError

TREE = """\
Outlook
  Sunny: Humidity <= 75
    yes: Play
    no: Stay
  Overcast: Play
  Rain: ?
"""
LABELLED = TREE.replace("?", "Stay")
ROWS = {
    "Outlook": ["Sunny", "Sunny", "Sunny", "Rain", "Rain", "Rain"],
    "Humidity": [70, 75, 90, 80, 60, 65],
    "Do": ["Stay", "Stay", "Stay", "Play", "Play", "Stay"],
}
NEW = {"Outlook": ["Sunny", "Sunny", "Overcast", "Rain"], "Humidity": [75, 76, 0, 0]}


def test_leaves_keep_their_labels_and_open_ones_take_the_majority():
    trace = tracer.apply(TREE, ROWS, arithmetic="exact")
    assert list(trace.predict(NEW)) == ["Play", "Stay", "Play", "Play"]
    assert [leaf.rows for leaf in trace.trees[0].leaves] == [(1, 2), (3,), (), (4, 5, 6)]
    assert trace.scores["error_rate"] == Fraction(1, 2)
    assert trace.to_frame("confusion").to_numpy().tolist() == [[2, 0], [3, 1]]
    assert trace.figures["actual2.predicted1.confusion"] == 3


def test_without_data_there_are_only_the_trees_own_figures():
    trace = tracer.apply(LABELLED, predict=NEW)
    assert list(trace.predict(NEW)) == ["Play", "Stay", "Play", "Stay"]
    assert trace.scores == {}
    kinds = {address.rpartition(".")[2] for address in trace.figures}
    assert kinds == {"split", "value", "prediction"}
    assert "root.value" not in trace.figures


def test_rows_without_a_target_are_only_sent_down():
    trace = tracer.apply(LABELLED, NEW)
    assert [trace.figures[f"row{n}.prediction"] for n in (1, 2)] == ["Play", "Stay"]
    assert trace.scores == {}


def test_several_trees_vote_or_average():
    stumps = "x < 1\n yes: {}\n no: {}\n\nx < 2\n yes: {}\n no: {}\n\nx < 3\n yes: {}\n no: {}"
    rows = {"x": [0, 1, 2, 3]}
    assert list(tracer.apply(stumps.format(*"ababab")).predict(rows)) == list("aabb")
    means = tracer.apply(stumps.format(1, 2, 3, 5, 0, 0.5), arithmetic="exact").predict(rows)
    assert list(means) == [Fraction(4, 3), Fraction(5, 3), Fraction(7, 3), Fraction(5, 2)]


def test_a_branch_that_no_row_takes_may_go_on():
    tree = "x < 0\n yes: x < -5\n  yes: ?\n  no: 7\n no: ?"
    trace = tracer.apply(tree, {"x": [1, 3], "y": [2, 5]})
    assert list(trace.predict({"x": [-9, -1, 0]})) == [3.5, 7, 3.5]


@pytest.mark.parametrize(
    "text",
    [
        LABELLED.replace("<= 75\n    yes", "\n    ≤ 75").replace("no:", "> 75:"),
        LABELLED.replace("<= 75", "> 75?").replace("yes", "False").replace("no:", "True:"),
        LABELLED.replace("Overcast", "Outlook = Overcast").replace(": ", ":"),
        LABELLED.replace("    ", "\t\t").replace("  ", "\t"),
        LABELLED.replace("  ", "    ").replace("    Rain", "\tRain"),
        "\n \n" + LABELLED.replace("\n", "  \n").replace("  ", "\xa0\xa0") + "\n\n",
    ],
    ids=range(6),
)
@pytest.mark.parametrize("data", [None, ROWS], ids=["bare", "rows"])
def test_other_ways_to_write_it(text, data):
    assert list(tracer.apply(text, data).predict(NEW)) == ["Play", "Stay", "Play", "Stay"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(encoding, tmp_path):
    text = LABELLED.replace("Stay", "Café").replace("  ", "\t").replace("\n", "\r\n")
    (path := tmp_path / "trees.txt").write_bytes(text.encode(encoding))
    trace = tracer.apply(path)
    assert list(trace.predict(NEW)) == ["Play", "Café", "Play", "Café"]
    with pytest.raises(TracerError, match="an input of this run"):
        trace.save(path)


@pytest.mark.parametrize(
    ("data", "settings", "width"),
    [
        ("weather", {"preset": "id3"}, 100),
        ("restaurant", {"category_split": "subsets"}, 40),
        ("loan", {"comparison": "<"}, 40),
        ("co2", {"max_depth": 2, "arithmetic": "exact"}, 100),
    ],
)
def test_it_reads_what_tracer_prints(data, settings, width):
    grown, rows = tracer.tree(data, **settings), tracer.dataset(data)
    arithmetic = settings.get("arithmetic", "float")
    text = grown.to_text(width=width, detail="steps" if width > 40 else "full")
    for given in (tracer.apply(text, arithmetic=arithmetic), tracer.apply(text, data)):
        assert list(given.predict(rows)) == list(grown.predict(rows))
        assert list(tracer.apply(given.to_text(detail="full")).predict(rows)) == list(
            grown.predict(rows)
        )


def test_a_solution_that_is_not_a_whole_committee_is_refused():
    with pytest.raises(TracerError, match="only 3 of its trees are drawn"):
        tracer.apply(tracer.forest("loan", n_estimators=9).to_text())
    with pytest.raises(TracerError, match="equal say"):
        tracer.apply(tracer.boost("co2").to_text())


def test_it_reads_a_printed_forest():
    grown, rows = tracer.forest("loan", n_estimators=5), tracer.dataset("loan")
    given = tracer.apply(grown.to_text(), "loan")
    assert list(given.predict(rows)) == list(grown.predict(rows))
    assert given.to_frame("proximity").equals(grown.to_frame("proximity"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    no: Stay\n", "", 'Line 2 of the trees: "Humidity <= 75" lacks its "no" branch'),
        ("  Rain: ?\n", "", 'Line 1 of the trees: Outlook lacks a branch for "Rain", which row 4'),
        ("    no", "   no", 'Line 4 of the trees: "no: Stay" lines up with no branch'),
        ("  Rain", "Rain", 'Line 6 of the trees: "Rain: ." is not indented'),
        ("    no", "      no", 'Line 2 of the trees: "Humidity <= 75" lacks its "no"'),
        ("    yes: Play\n    no: Stay\n", "", 'Line 2 of the trees: the test "Humidity <= 75" has'),
        ("  Overcast", "\n  Overcast", 'Line 6 of the trees: "Overcast: Play" is a branch with no'),
        ("no: Stay", "yes: Stay", "Line 4 of the trees: .* twice"),
        ("no: Stay", "Stay", "Line 4 of the trees: .* needs a branch, a colon"),
        ("Humidity", "Humidty", 'Line 2 of the trees: .* names no column. Did you mean "Humidity"'),
        ("Sunny", "Suny", 'Line 1 of the trees: Outlook has no category "Suny"'),
        ("Stay", "Go", 'Line 4 of the trees: Do has no class "Go"'),
        ("75", "high", 'Line 2 of the trees: "high" is no number'),
        ("Humidity <= 75", "Outlook <= 75", "Line 2 of the trees: Outlook is tested as a number"),
    ],
)
def test_a_fault_names_its_line(old, new, message):
    with pytest.raises(TracerError, match=message):
        tracer.apply(TREE.replace(old, new), ROWS)


def test_what_needs_data():
    with pytest.raises(TracerError, match=r"Line 6 of the trees: a leaf written \? needs"):
        tracer.apply(TREE)
    with pytest.raises(TracerError, match=r'Line 1 .* lacks a branch for "Fog"'):
        tracer.apply(LABELLED, predict="Outlook=Fog,Humidity=1").to_text()


def test_the_limits():
    deep = "x < 0\n" + "".join(f"{' ' * n}yes: 1\n{' ' * n}no: x < {n}\n" for n in range(1, 400))
    with pytest.raises(TracerError, match="limit of 100 levels"):
        tracer.apply(deep)
    with pytest.raises(TracerError, match="limit of 2,000,000 characters"):
        tracer.apply("\n" * 2_000_001)


@pytest.mark.parametrize("data", [None, ROWS], ids=["bare", "rows"])
@pytest.mark.parametrize("is_drawn", [False, True])
def test_a_damaged_tree_is_read_or_refused(data, is_drawn):
    drawn = "Outlook?\n├─ Sunny: Humidity ≤ 75?\n│   ├─ yes: predict Play  [2 rows]\n│   └─ no:  "
    sample = f"{drawn}predict Stay\n└─ Rain: Play\n" if is_drawn else f"{LABELLED}\n{LABELLED}"

    def attempt(content):
        tracer.apply("\n" + content.decode(errors="replace"), data).to_text()

    pieces = st.sampled_from([*" \t\n:?<=├│1", "\n\n", "  ", "", "yes", "Subtree 1", " in {"])
    assert 0.05 < share_accepted(attempt, damaged(sample.encode(), pieces), examples=80) < 0.95


WEKA = """\
Outlook = Sunny
|   Humidity <= 75: Play (2.0)
|   Humidity > 75: Stay (3.0/1.0)
Outlook = Overcast: Play (4.0)
Outlook = Rain: Stay (5.0)
"""


def test_a_tree_is_read_as_weka_prints_it():
    assert tracer.apply(WEKA, ROWS).to_text() == tracer.apply(LABELLED, ROWS).to_text()
    two_ways = "Outlook = Rain: Stay (3.0)\nOutlook != Rain: Play (4.0)"
    assert list(tracer.apply(two_ways).predict(NEW)) == ["Play", "Play", "Play", "Stay"]


@pytest.mark.parametrize("model", ["DecisionTreeClassifier", "DecisionTreeRegressor"])
def test_a_tree_is_read_as_scikit_learn_prints_it(model):
    from sklearn import tree

    X, y = [[1, 5], [2, 3], [3, 8], [4, 1], [5, 9], [6, 2]], [1, 0, 0, 1, 1, 0]
    text = tree.export_text(
        getattr(tree, model)(random_state=0).fit(X, y), feature_names=["a", "b"]
    )
    assert list(tracer.apply(text).predict([{"a": a, "b": b} for a, b in X])) == y


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("|   Humidity >", "|   |   |   Humidity >", "Line 3.*too many bars"),
        ("|   Humidity >", "|   Wind >", "Line 3.*no branch of the test above"),
        (": Play (4.0)", "", "Line 4.*no test and no leaf"),
    ],
)
def test_a_damaged_listing_is_refused(old, new, message):
    with pytest.raises(TracerError, match=message):
        tracer.apply(WEKA.replace(old, new))


def test_a_branch_may_take_several_categories():
    """Tan and others' tree for the borrowers gets all ten right."""
    tree = "HomeOwner\n Yes: No\n No: MaritalStatus\n  Married: No\n  Single, Divorced: IncomeK\n"
    tree += "   < 80: No\n   >= 80: Yes\n"
    assert tracer.apply(tree, "loan").scores["error_rate"] == 0
    with pytest.raises(TracerError, match='2 branches for "Single"'):
        tracer.apply(tree.replace("Married:", "Married, Single:"), "loan")
    with pytest.raises(TracerError, match='0 branches for "Divorced"'):
        tracer.apply(tree.replace("Divorced", "Widowed"), "loan")


def test_a_tree_is_tried_on_a_formulas_truth_table():
    trace = tracer.apply("A\n  true: true\n  false: false\n", formula="A and B")
    assert trace.scores["error_rate"] == 0.25
