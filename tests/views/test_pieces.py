"""Pieces of a trace: their names, their options and their files."""

import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingRegressor

import tracer
from tests.support.examples import example_trace, one_of_each_kind
from tracer import TracerError
from tracer.registry import ALGORITHMS

ID3 = tracer.tree("weather", preset="id3")
CO2 = tracer.boost("co2", n_estimators=2, max_depth=2)
ADA = tracer.adaboost("loan", n_estimators=2)


@pytest.fixture(scope="module")
def big():
    x = np.random.default_rng(0).normal(size=(400, 14)).round(3)
    return tracer.boost(x, (x[:, 0] * 3 + x[:, 13]).round(2), n_estimators=30, max_depth=4)


def words(piece):
    return " ".join(piece.to_text(width=1000).split())


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_listed_piece_stands_alone_in_every_format(algorithm):
    trace = example_trace(algorithm)
    names = list(trace.pieces)
    assert len(set(names)) == len(names) > 0
    for name, piece in ((name, trace.pieces[name]) for name in one_of_each_kind(names)):
        assert piece.name == name and piece.summary
        assert piece.to_text().strip() and piece.to_markdown().strip(), name
        assert "<script" not in piece._repr_html_()
        assert r"\documentclass" not in piece.to_latex()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_figure_has_a_working_that_ends_in_its_value(algorithm):
    trace = example_trace(algorithm)
    for address in one_of_each_kind(trace.figures):
        text, value = words(trace.piece(f"{address}.working")), trace.figures[address]
        assert text, address
        if isinstance(value, float) and not trace.settings.given:
            last = re.findall(r"−?\d+(?:\.\d+)?", text)[-1].replace("−", "-")
            assert float(last) == pytest.approx(
                value, abs=0.5001 / 10 ** len(last.partition(".")[2])
            )


def test_the_names_come_in_the_order_of_the_solution():
    wanted = """data conventions init init.working round1.residuals round1.root.candidates
        round1.root.gain.working round1.tree round1.update round2.tree rounds model importance"""
    assert [name for name in CO2.pieces if name in wanted.split()] == wanted.split()
    assert len(ID3.pieces) == len(list(ID3.pieces))
    assert "round1.root.features" not in list(CO2.pieces)
    assert "round1.tree" in CO2.pieces and "round1.tree" not in ID3.pieces and 1 not in ID3.pieces


@pytest.mark.parametrize(
    ("trace", "name", "hint"),
    [
        (CO2, "round1.residual", '"round1.residuals"'),
        (CO2, "tree", '"round1.tree"'),
        (ID3, "round1.tree", 'mean "tree"'),
        (CO2, "round3.tree", "has 2 rounds"),
        (CO2, "round1.root.gain", '"round1.root.gain.working"'),
        (CO2, "round1.root.features", "nothing to show"),
        (CO2, "round1.row99.residual.working", "There is no piece"),
        (CO2, "zzz", "tracer pieces"),
    ],
)
def test_a_wrong_name_gets_the_nearest(trace, name, hint):
    with pytest.raises(TracerError, match=re.escape(hint)):
        trace.piece(name)
    assert trace.pieces.get(name) is None


def test_columns_and_rows_are_picked_in_the_order_asked_for():
    frame = CO2.piece("round1.residuals", columns=["r", 1, "F0"], rows=[3, 1]).to_frame()
    assert list(frame.columns) == ["r", "Row", "F₀"]
    assert list(frame["Row"]) == [3, 1]
    expected = [CO2.figures[f"round1.row{row}.residual"] for row in (3, 1)]
    assert list(frame["r"]) == pytest.approx(expected, abs=0.005)


def test_top_keeps_the_best_and_says_so():
    piece = ID3.piece("root.candidates", top=2, digits=3, columns=[1, "Information gain"])
    assert list(piece.to_frame().iloc[:, 0]) == ["Outlook", "Humidity"]
    assert list(piece.to_frame().iloc[:, -1]) == [0.247, 0.152]
    assert words(piece).endswith("The best 2 of 4 candidates.")


def test_a_tie_that_top_cuts_through_is_stated():
    twins = tracer.tree(pd.DataFrame({"a": [1, 2], "b": [1, 2], "y": ["p", "q"]}))
    assert "1 other ties with the last shown." in words(twins.piece("root.candidates", top=1))


def test_after_leaves_the_later_splits_open():
    assert words(ID3.piece("tree", after=0)) == "? [14 rows]"
    first = words(ID3.piece("tree", after=1))
    assert "? [node 1; 5 rows]" in first and "? [node 3; 5 rows]" in first
    assert "predict Yes" in first
    assert ID3.piece("tree", after=3).to_text() == ID3.piece("tree").to_text()


def test_after_follows_the_order_of_best_first_growth():
    table = {"x": [1, 2, 3, 4], "y": [0, 2, 100, 150]}
    grown = words(tracer.tree(table, max_leaf_nodes=4).piece("tree", after=2))
    assert "x ≤ 3.5" in grown and "x ≤ 1.5" not in grown


def test_blank_gives_no_result_away():
    frame = CO2.piece("round1.residuals", blank=True).to_frame()
    assert frame["r"].isna().all() and frame["y"].notna().all()
    assert "▶" not in ID3.piece("root.candidates", blank=True).to_text()
    assert "predict" not in ID3.piece("tree", blank=True).to_text()
    assert words(CO2.piece("init.working", blank=True)).endswith("= ________")
    assert "161.67" not in words(CO2.piece("init", blank=True))
    assert CO2.piece("data", blank=["CO2"]).to_frame()["CO2"].isna().all()


@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("round1.tree", {"columns": [1]}, "has no table"),
        ("round1.tree", {"rows": [1]}, "has no table"),
        ("round1.tree", {"after": 9}, "has only 3 splits"),
        ("round1.update", {"top": 2}, "no table of candidates"),
        ("round1.update", {"after": 1}, "has no tree"),
        ("data", {"blank": True}, "no result"),
        ("data", {"digits": 1}, "no figure"),
        ("data", {"rows": [7]}, "no row 7"),
        ("data", {"columns": ["CO3"]}, 'no column "CO3", only these: Row'),
        ("data", {"columns": []}, "columns must be"),
        ("round1.root.candidates", {"top": 0}, "top must be"),
        ("round1.residuals", {"digits": {"alpha": 1}}, "no figure"),
    ],
)
def test_an_option_that_does_not_suit_is_refused(name, options, reason):
    with pytest.raises(TracerError, match=reason):
        CO2.piece(name, **options)


def test_digits_keep_the_working_true_and_leave_hand_arithmetic_alone():
    assert words(CO2.piece("init.working", digits=4)).endswith("= 161.6667")
    with pytest.raises(TracerError, match="by hand"):
        tracer.boost("co2", arithmetic="hand", digits=1).piece("init.working", digits=3)


def test_a_frame_keeps_fractions():
    frame = tracer.boost("co2", arithmetic="exact").piece("round1.residuals").to_frame()
    assert frame["F₀"][0] == Fraction(485, 3)
    with pytest.raises(TracerError, match="no table"):
        ID3.piece("tree").to_frame()


def test_a_given_figure_s_working_says_what_is_used():
    trace = tracer.adaboost("loan", given={"round1.alpha": 0.25})
    assert "Given: α₁ = 0.25" in words(trace.piece("round1.alpha.working"))


def test_a_figure_that_the_short_form_passes_over_is_worked():
    assert "exp(" in words(ADA.piece("round1.row2.raw_weight.working"))


def test_options_reach_what_a_big_run_leaves_out(big):
    piece = big.piece("round17.residuals", rows=[123, 7])
    assert list(piece.to_frame()["Row"]) == [123, 7] and "2 of 400 rows" in words(piece)
    assert list(big.piece("data", columns=["x14"]).to_frame().columns) == ["x14"]
    assert list(big.piece("rounds", rows=[17]).to_frame().iloc[:, 0]) == [17]
    assert len(big.piece("round1.root.candidates", top=20).to_frame()) == 20
    assert "…" not in big.piece("round1.tree", after=12).to_text()


@pytest.mark.parametrize(
    "address",
    ["round17.row123.residual", "round9.root.2.1.candidate50.gain", "feature14.importance"],
)
def test_any_figure_of_a_big_run_is_worked(big, address):
    *_, working, result = words(big.piece(f"{address}.working")).split(" = ")
    assert re.search("[−/+]", working)
    assert float(result.replace("−", "-")) == pytest.approx(big.figures[address], abs=0.005)


def test_the_teacher_s_names_beat_ours_and_are_saved(tmp_path):
    named = {"tree": {"piece": "tree", "after": 1}, "Best": {"piece": "root.candidates", "top": 1}}
    tracer.tree("weather", preset="id3", pieces=named).save(tmp_path / "run.json")
    loaded = tracer.load(tmp_path / "run.json")
    assert list(loaded.pieces)[-2:] == ["tree", "Best"]
    assert loaded.pieces["tree"].to_text() == ID3.piece("tree", after=1).to_text()
    assert len(loaded.piece("Best", top=2, columns=1).to_frame()) == 2
    assert loaded.piece("root.gains").to_latex() == ID3.piece("root.gains").to_latex()


def test_a_fitted_model_has_pieces():
    table = tracer.dataset("sine")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    model = GradientBoostingRegressor(n_estimators=2, max_depth=1).fit(X, y)
    frame = tracer.explain(model, X, y).piece("round2.update", rows=[1], digits=6).to_frame()
    assert frame["F₂"][0] == pytest.approx(model.predict(X)[0], abs=1e-6)


def test_only_shows_one_piece_bare_and_several_under_their_headings():
    assert CO2.to_text(only="round1.tree") == CO2.piece("round1.tree").to_text()
    assert CO2.to_latex(only="data", fragment=True) == CO2.piece("data").to_latex()
    text = CO2.to_markdown(only="round*.tree,rounds")
    assert re.findall("^## (.*)", text, re.MULTILINE) == [
        "Round 1 of 2",
        "Round 2 of 2",
        "The whole run",
    ]
    assert "Pseudo" not in text
    with pytest.raises(TracerError, match=r'No piece matches "round.*.tre".*"round1.tree"'):
        CO2.to_text(only="round*.tre")


def test_a_summary_has_all_the_pieces():
    assert list(tracer.adaboost("loan", n_estimators=2, detail="summary").pieces) == list(
        ADA.pieces
    )


def test_files(tmp_path):
    tree, table = ID3.piece("tree"), ID3.piece("data")
    for ending, start in {"svg": b"<?xml", "png": b"\x89PNG", "html": b"<!"}.items():
        tree.save(tmp_path / f"tree.{ending}")
        assert (tmp_path / f"tree.{ending}").read_bytes().startswith(start)
    table.save(tmp_path / "data.tex")
    assert (tmp_path / "data.tex").read_text(encoding="utf-8") == table.to_latex()
    for name, reason in {"data.svg": "not a tree or a picture", "data.json": "no json"}.items():
        with pytest.raises(TracerError, match=reason):
            table.save(tmp_path / name)


def test_slides_as_frames_alone_and_with_overlays():
    frames = ID3.to_latex(format="beamer", fragment=True, overlays=True)
    assert r"\begin{frame}" in frames and r"\uncover<2->" in frames
    assert r"\documentclass" not in frames
    assert r"\uncover" not in ID3.to_latex(format="beamer")
    with pytest.raises(TracerError, match="beamer"):
        ID3.to_latex(overlays=True)
