"""Missing cells and the real C4.5: published figures, every rule's working, files and refusals."""

import json
from fractions import Fraction
from math import log2

import numpy as np
import pytest

import tracer
from tests.support.command import ROOT, command, refusal
from tests.support.pocket_calculator import redo, wrong_lines
from tests.support.random_tables import arff_with_gaps
from tests.support.tex import compile_and_check, needs_tex

GOLF, GROUPS = ROOT / "examples" / "golf_gap.csv", ROOT / "examples" / "groups_gap.csv"
SUNNY = "Outlook=sunny,Temp=70,Humidity=?,Windy=no"
# Between them, these tables call on every rule of C4.5.
SEEDS = (0, 1, 15, 32, 26)
NUMBERS = {"x": [1, 2, 3, 4, 5, None], "y": [1, 1, 1, 7, 7, 12]}


def words(trace, **showing):
    return " ".join(trace.to_text(**showing).split())


def test_quinlans_missing_outlook():
    """Quinlan 1993, chapter 3: 0.199, 1.809 and 0.110; leaves of 2, 3.4, 3.2, 2.4 and 3; 44%."""
    trace = tracer.tree(GOLF, preset="j48", arithmetic="exact", predict=SUNNY)
    ends = "net_gain", "split_information", "gain"
    figures = [trace.figures[f"root.candidate1.{end}"] for end in ends]
    assert figures == pytest.approx([0.199, 1.809, 0.110], abs=5e-4)
    assert trace.figures["root.candidate1.known_share"] == Fraction(13, 14)
    assert [13 * leaf.weight for leaf in trace.trees[0].leaves] == [26, 44, 42, 31, 39]
    assert trace.predict_proba(SUNNY).tolist() == [[Fraction(31, 70), Fraction(39, 70)]]
    assert trace.figures["new1.prediction"] == "Stay"
    assert "3 + (3 / 13) × 1 = 42/13" in trace.piece("root.2.total_weight.working").to_text()


def test_the_missing_rows_try_either_side_in_one_command():
    """Data Science Stack Exchange, question 15305."""
    flags = "--sample-weight n --missing default_branch --init zero --reg-lambda 0 --max-depth 1"
    out = command("xgboost", GROUPS, *flags.split(), "--format", "json", "--detail", "full").out
    root, *leaves = json.loads(out)["rounds"][0]["trees"][0]["nodes"]
    gains = {(*c["categories"], c["missing"]): c["gain"] for c in root["candidates"]}
    assert gains == pytest.approx({("B", 1): 1600 / 3, ("B", 2): 100 / 3, ("B", "C", 2): 450})
    assert [leaf["value"] for leaf in leaves] == pytest.approx([10 / 3, 10])


def test_a_number_is_divided_and_mixed_exactly():
    trace = tracer.tree(NUMBERS, missing="fractional", max_depth=1, arithmetic="exact")
    root = trace.trees[0].root
    # The five known rows have a variance of 216/25, and the split leaves none of it.
    assert (str(root.split), root.split.gain) == ("x <= 3.5", Fraction(5, 6) * Fraction(216, 25))
    assert [child.weight for child in root.children] == [Fraction(18, 5), Fraction(12, 5)]
    assert [child.value for child in root.children] == [Fraction(17, 6), Fraction(47, 6)]
    assert trace.predict({"x": [None, 1]}).tolist() == [Fraction(29, 6), Fraction(17, 6)]


@pytest.mark.parametrize("criterion", ["gini", "entropy", "gain_ratio"])
def test_the_scan_of_known_rows_agrees_with_each_split_scored_alone(tmp_path, criterion):
    (path := tmp_path / "t.arff").write_text(arff_with_gaps(3))
    settings = {"missing": "fractional", "criterion": criterion, "max_depth": 2}
    for node in tracer.tree(path, **settings).trees[0].root.children:
        assert node.candidates
        for each in node.candidates[::7]:
            alone = tracer.tree(path, **settings, given={f"{node.address}.split": str(each)})
            assert alone.figures[f"{node.address}.gain"] == pytest.approx(each.gain)


def test_a_default_branch_is_learnt_given_and_stated():
    trace = tracer.tree(NUMBERS, missing="default_branch", max_depth=1, predict="x=?")
    root = trace.trees[0].root
    assert (str(root.split), len(root.candidates)) == ("x <= 3.5 (missing: no)", 9)
    assert trace.figures["new1.prediction"] == pytest.approx(26 / 3)
    assert "x is missing, so as for x > 3.5" in words(trace)
    given = {"root.split": "x <= 3.5 (missing: yes)"}
    other = tracer.tree(NUMBERS, missing="default_branch", max_depth=1, given=given)
    assert [child.rows for child in other.trees[0].root.children] == [(1, 2, 3, 6), (4, 5)]


def test_a_row_without_its_target_is_left_out():
    table = {"x": [1, 2, None, 4], "y": [1, None, 3, 4]}
    assert tracer.tree(table, missing="fractional").trees[0].root.rows == (1, 3, 4)


def test_the_short_form_keeps_its_tree_and_names_the_real_one():
    short, real = (tracer.tree(GOLF, preset=name, missing="drop") for name in ("c45", "j48"))
    assert short.figures["root.split"] == "Temp <= 83"
    assert "short form of C4.5. The program itself, j48," in words(short)
    assert real.figures["root.split"] == "Outlook"


def test_a_numbers_gain_is_charged_and_its_threshold_comes_from_the_whole_table():
    trace = tracer.tree(GOLF, preset="j48", missing="drop")
    entropy = -(0.4 * log2(0.4) + 0.6 * log2(0.6))
    assert trace.figures["root.1.candidate2.net_gain"] == pytest.approx(entropy - log2(2) / 5)
    assert "0.9710 − 0.2000 = 0.7710" in trace.piece("root.1.candidate2.net_gain.working").to_text()
    assert "lies between 70 and 85, with its middle at 77.5" in words(trace)
    assert "not above 77.5 is 75, so that is the threshold" in words(trace)


def test_each_rule_is_shown_where_it_bites_and_every_sum_holds(tmp_path):
    texts = []
    for seed in SEEDS:
        (path := tmp_path / "t.arff").write_text(arff_with_gaps(seed, most_rows=25))
        trace = tracer.tree(path, preset="j48", predict=path)
        texts.append(text := trace.to_text(detail="full", width=400))
        assert wrong_lines(text) == []
        (saved := tmp_path / "t.json").write_text(trace.to_json(detail="full"))
        assert tracer.load(saved).to_text(detail="full", width=400) == text
    assert len(list(redo("\n".join(texts)))) > 100
    for phrase in (
        "not have two branches",
        "no cut that",
        "nothing is left",
        "Too many categories to count",
        "has the largest ratio, but",
        "So the subtree is collapsed",
        "pruned: within 0.1",
        "It is then pruned again",
        "here only in part",
    ):
        assert any(phrase in text for text in texts), phrase


@pytest.mark.parametrize(
    ("grow", "missing"),
    [
        (tracer.forest, "fractional"),
        *((grow, "default_branch") for grow in (tracer.forest, tracer.boost, tracer.adaboost)),
    ],
)
def test_ensembles_take_gaps(grow, missing, tmp_path):
    trace = grow(GOLF, missing=missing, n_estimators=2, max_depth=2, predict=SUNNY)
    assert wrong_lines(trace.to_text(detail="full", width=400)) == []
    trace.save(tmp_path / "t.json")
    assert np.array_equal(tracer.load(tmp_path / "t.json").predict(GOLF), trace.predict(GOLF))


@pytest.mark.parametrize("missing", ["fractional", "default_branch"])
def test_a_row_with_a_gap_is_kept_off_the_axes(missing):
    table = {"a": [1, 2, 3, 4, None, 7], "b": [3, None, 1, 7, 5, 6], "y": list("ppqqqp")}
    trace = tracer.forest(table, missing=missing)
    assert trace.plot("fit").axes[0].get_xlabel() != "a"
    assert "<svg" in trace.to_html()


@needs_tex
def test_the_working_compiles():
    text = compile_and_check(tracer.tree(GOLF, preset="j48", predict=SUNNY).to_latex())
    assert "Cuts allowed" in text


@pytest.mark.parametrize(
    ("arguments", "cures"),
    [
        ("tree", ["--missing drop", "fractional", "default_branch"]),
        ("boost --missing fractional", ["default_branch"]),
        ("forest --preset j48", ["single tree"]),
        ("tree --preset j48 --criterion gini", ["takes no criterion"]),
        ("tree --preset j48 --missing default_branch", ["Leave missing out"]),
        ("tree --missing fractional --folds 3", ["folds"]),
        ("tree --missing fractional --validation 6,7 --prune reduced_error", ["whole validation"]),
        (f"tree --missing drop --predict {SUNNY}", ["fractional", "default_branch"]),
    ],
)
def test_a_refusal_names_the_mend(arguments, cures):
    verb, *flags = arguments.split()
    message = refusal(verb, GOLF, *flags)
    assert all(cure in message for cure in cures), message


def test_a_part_of_a_row_is_enough_for_a_branch():
    """Zhou Zhihua, Machine Learning, table 4.4 (melons 2.0α), with a letter for each category."""
    columns = {
        "colour": "-bba-abbbacc-cbca",
        "root": "aaaaabbb-ccabbba-",
        "sound": "ab-baaaabcc-abaab",
        "texture": "aaaaaab-b-ccbbacb",
        "navel": "aaaaa-bbbcccaa-cb",
        "touch": "a-aaabbaab-baabaa",
    }
    table = {name: [None if c == "-" else c for c in cells] for name, cells in columns.items()}
    table["good"] = ["yes"] * 8 + ["no"] * 9
    figures = tracer.tree(table, preset="id3", missing="fractional").figures
    gains = [figures[f"root.candidate{number}.gain"] for number in range(1, 7)]
    assert gains == pytest.approx([0.252, 0.171, 0.145, 0.424, 0.289, 0.006], abs=5e-4)
    splits = [figures[f"root.{path}.split"] for path in ("1", "2", "3", "1.2", "1.2.1")]
    assert splits == ["root", "sound", "colour", "colour", "touch"]
    limited = tracer.tree(table, preset="id3", missing="fractional", min_samples_leaf=2)
    assert all(leaf.weight == 0 or leaf.weight >= 2 for leaf in limited.trees[0].leaves)


def test_the_default_limit_on_parts_of_rows_is_stated():
    table = {"a": ["p", "q", "q", "q", None], "y": ["u", "v", "v", "u", "v"]}
    said = words(tracer.tree(table, preset="ID3", missing="fractional"))
    assert "A node with at most one row in all is a leaf." in said
    assert "Limits on size" in words(tracer.tree(table, missing="fractional", min_samples_split=3))


def test_validation_rows_spell_their_classes_as_the_table_does():
    trace = tracer.tree({"x": [1, 2, 3, 4], "y": [1, -1, 1, -1]}, validation=[3, 4])
    assert {"+1", "−1"} <= set(trace.piece("validation_data").to_text().split())
