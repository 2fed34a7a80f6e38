"""What stands beside a step."""

from pathlib import Path

import tracer
from tests.support.browser import needs_chromium
from tests.support.examples import example_trace
from tests.support.pages import PHONE, open_step, visible_texts

pytestmark = needs_chromium

EXAMPLES = Path(__file__).parents[3] / "examples"
BOXES = ".growing li > p"


def test_the_tree_grows_and_its_rows_light_up(open_page):
    page = open_page(tracer.boost("co2", max_depth=2), "#round1.root")
    assert visible_texts(page, BOXES) == ["Fuel type = Gasoline?", "?", "?"]
    page.keyboard.press("ArrowRight")
    assert visible_texts(page, BOXES)[1:] == ["Car type = 2 Door?", "leaf2 rows", "leaf1 row", "?"]
    assert visible_texts(page, ".data .lit td:first-child") == ["1", "3", "4"]
    open_step(page, "round1.update")
    assert visible_texts(page, ".growing p:last-child")[0] == "γ1=50.832 rows"


def test_a_pruned_tree_is_shown_as_grown_while_its_splits_are_worked(open_page):
    page = open_page(tracer.xgboost("co2", n_estimators=1, min_split_loss=1e5), "#round1.root")
    assert visible_texts(page, ".growing figcaption") == ["The tree f1, before pruning"]
    assert visible_texts(page, BOXES)[0] == "Fuel type = Gasoline?"
    open_step(page, "round1.leaves")
    assert visible_texts(page, BOXES) == ["leaf6 rows"]


def test_each_class_has_its_own_tree_in_type_that_can_be_read(open_page):
    trace = tracer.boost("iris", n_estimators=1, max_depth=3)
    page = open_page(trace, "#round1.class2.residuals", viewport=PHONE)
    assert visible_texts(page, ".growing figure") == []
    open_step(page, "round1.class2.leaves")
    assert visible_texts(page, ".growing figcaption") == ["The tree h1,versicolor"]
    sizes = page.locator(".growing li > :is(p, i), .growing small").evaluate_all(
        "all => all.map((one) => parseFloat(getComputedStyle(one).fontSize))"
    )
    assert min(sizes) >= 13
    open_step(page, "round1.update")
    assert visible_texts(page, ".growing figure") == []


def test_the_error_chart_has_a_point_after_one_round(open_page):
    page = open_page(tracer.forest("loan", n_estimators=3), "#round1")
    mark = page.locator(".model figure").last.locator("path[stroke-linecap]").first.bounding_box()
    assert min(mark["width"], mark["height"]) > 3


def test_the_node_at_hand_and_its_rows_stand_out_above_the_charts(open_page):
    page = open_page(tracer.load(EXAMPLES / "loan_forest.toml"), "#round1.root.1")
    paint = "all => all.map((one) => getComputedStyle(one).backgroundColor)"
    leaf, row = page.locator(".here > p, .lit").evaluate_all(paint)[:2]
    assert leaf == row
    assert page.locator(".data").bounding_box()["y"] < page.locator(".model").bounding_box()["y"]


def test_a_member_of_a_stack_grows_its_own_tree(open_page):
    page = open_page(example_trace("stack"), "#member1.fold1.root")
    assert visible_texts(page, ".growing .here > p") == ["Fuel type = Gasoline?"]
