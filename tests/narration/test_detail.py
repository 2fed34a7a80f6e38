"""The three levels of detail, and what a big run leaves out."""

import pytest

import tracer
from tests.support.browser import chromium, needs_chromium, visit
from tests.support.tex import compile_and_check, needs_tex


def test_each_level_works_more_than_the_last():
    trace = tracer.boost("co2", max_depth=2)
    summary, steps, full = (trace.to_text(detail=level) for level in ("summary", "steps", "full"))
    assert "Round 1 of 3" not in summary
    assert "Fuel type = Gasoline       4  5175.73" in summary
    assert [text.count("    r₁ = ") for text in (summary, steps, full)] == [0, 1, 3]
    assert [text.count("    r₂ = ") for text in (summary, steps, full)] == [0, 0, 3]


def test_a_big_run_is_abridged_and_names_the_flags_that_show_the_rest():
    trace = tracer.boost("sine", n_estimators=100)
    text = trace.to_text()
    assert len(text.splitlines()) < 400
    for notice in (
        "Showing 6 of 80 rows.",
        "--detail full",
        "rounds 1 and 100 only.",
        "--show-rounds",
    ):
        assert notice in text
    chosen = trace.to_text(show_rounds="2-3,50")
    assert [line for line in chosen.splitlines() if line.startswith("Round")] == [
        f"Round {number} of 100" for number in (2, 3, 50)
    ]
    assert "Showing" not in trace.to_text(detail="full", show_rounds=1)


def test_a_round_that_the_run_lacks_is_refused():
    with pytest.raises(tracer.TracerError, match="has 3 rounds"):
        tracer.boost("co2").to_text(show_rounds=4)


def test_a_new_row_is_traced_through_every_tree():
    car = {"Car type": "4 Door", "Fuel type": "Gasoline", "Cylinders": 6}
    text = tracer.boost("co2", n_estimators=2, max_depth=2, predict=car).to_text()
    assert text.count("Fuel type = Gasoline → Car type ≠ 2 Door") == 2
    assert "F₂(x) = 161.67 + 0.1 × (123.33 + 111.00) = 185.10" in text


def test_places_suit_the_size_of_the_figures():
    assert "= 0.0714\n" in tracer.adaboost("weather").to_text()
    assert "= 0.00031\n" in tracer.boost([[1], [2]], [0.00062, 0]).to_text()


def test_a_lead_too_small_to_print_is_not_passed_off_as_a_tie():
    text = tracer.tree([[1], [2], [3]], [0, 10, 20.01], max_depth=1, digits=0).to_text(width=500)
    assert "It only looks like a tie: it leads by 50.1 to 50.0" in text


@needs_tex
@pytest.mark.parametrize(
    ("algorithm", "data"), [("tree", "restaurant"), ("boost", "sine"), ("adaboost", "weather")]
)
def test_no_slide_overflows(algorithm, data):
    slides = getattr(tracer, algorithm)(data).to_latex(format="beamer")
    assert "Conventions" in compile_and_check(slides)


@needs_chromium
def test_the_page_for_a_hundred_rounds_is_small_and_opens_at_a_named_step(tmp_path):
    path = tmp_path / "sine.html"
    tracer.boost("sine", n_estimators=100).save(path)
    assert path.stat().st_size < 3_000_000
    with chromium() as browser, visit(browser, path, "#round50.root.1") as page:
        assert page.locator("[id='round50.root.1']").is_visible()
        assert not page.locator("[id='round1.root']").is_visible()
        assert page.locator("input[type=range]").input_value() == "50"
