"""Given trees and listed learners have all that other runs have."""

import json

import pytest

import tracer
from tests.support.pocket_calculator import wrong_lines
from tests.support.tex import compile_and_check, needs_tex
from tracer.narration.documents import plans_of, story_of
from tracer.narration.pieces import pieces_in

TREE = "X2 < 1\n yes: X1 < 1\n  yes: -1.8\n  no: 0.63\n no: X2 < 2\n  yes: ?\n  no: ?\n"
BARE = TREE.replace("?", "2.49")
WEATHER = "Outlook\n Sunny: Humidity = High\n  yes: No\n  no: Yes\n Overcast: Yes\n Rain: ?\n"
ROWS = {"X1": [0, 2, -1, 3, 1.5], "X2": [0, 0.5, 1.5, 1.2, 1.1], "y": [1.5, 2, 3, 4.25, 9]}
POINTS = {"x": [1, 3, 5], "y": [-1, 1, -1]}
COLUMNS = {"h_1": [1, 1, -1, 1], "50%": [1, -1, 1, 1], "y": [-1, 1, -1, 1]}
RUNS = {
    "no rows": ("apply", BARE, {}),
    "only new rows": ("apply", f"{BARE}\n{BARE}", {"predict": {"X1": [0, 1], "X2": [1, 0]}}),
    "no target": ("apply", BARE, {"data": {"X1": [0, 2], "X2": [0, 3]}}),
    "numbers": ("apply", f"{TREE}\n{BARE}", {"data": ROWS, "predict": "X1=0,X2=1"}),
    "pruned": ("apply", WEATHER, {"data": "weather", "prune": "pessimistic"}),
    "shares": ("apply", f"{WEATHER}\n{WEATHER}", {"data": "weather", "voting": "probability"}),
    "all": ("adaboost", POINTS, {"learners": "all", "predict": "x=2", "stop_at_zero_error": True}),
    "columns": (
        "adaboost",
        COLUMNS,
        {"learners": "h_1,50%", "learner_order": "furthest", "given": {"round1.learner": 1}},
    ),
    "chance": ("adaboost", {"h": [1, 1], "y": [-1, 1]}, {"learners": "h"}),
    "forest": ("forest", "loan", {"bootstrap": False, "tree_features": "IncomeK;HomeOwner"}),
}
MODES = {"float": {}, "exact": {"arithmetic": "exact"}, "hand": {"arithmetic": "hand", "digits": 3}}


def traced(name, mode="float"):
    algorithm, source, settings = RUNS[name]
    return getattr(tracer, algorithm)(source, **settings, **MODES[mode])


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", RUNS)
def test_it_survives_a_calculator_and_being_saved(name, mode, tmp_path):
    trace = traced(name, mode)
    text = trace.to_text(detail="full", width=100_000)
    assert wrong_lines(text) == []
    trace.save(tmp_path / "saved.json")
    loaded = tracer.load(tmp_path / "saved.json")
    assert loaded.to_text(detail="full", width=100_000) == text
    assert dict(loaded.figures) == dict(trace.figures)


@pytest.mark.parametrize("name", RUNS)
def test_every_piece_has_its_own_name_and_can_be_made(name):
    trace = traced(name)
    run, showing, new_rows, *_ = trace._solution
    story = story_of(run, showing, new_rows)
    pieces = list(pieces_in(plans_of(story, range(1, story.round_count() + 1))))
    assert len({piece.name: piece.alone(story.n) for piece in pieces}) == len(pieces)
    for write in (trace.to_html, trace.to_markdown):
        assert str(story.title) in write()


def test_a_bare_tree_has_its_partition():
    assert "regions" in traced("no rows").to_html()
    with pytest.raises(tracer.TracerError, match="Choose from: tree, partition"):
        traced("no rows").plot("fit")


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("no rows", lambda saved: saved["rounds"][0]["trees"][0]["nodes"].pop(), "not the trees"),
        ("all", lambda saved: saved["rounds"][0].update(learner=1), "not its learner's"),
        ("all", lambda saved: saved["rounds"][0].update(learner=99), "not in the list"),
    ],
)
def test_a_damaged_file_is_refused(name, damage, message, tmp_path):
    damage(saved := json.loads(traced(name).to_json()))
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    with pytest.raises(tracer.TracerError, match=message):
        tracer.load(tmp_path / "saved.json")


@needs_tex
@pytest.mark.parametrize("name", ["numbers", "columns"])
def test_its_latex_compiles(name):
    compile_and_check(traced(name).to_latex())
