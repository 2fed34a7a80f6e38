from contextlib import ExitStack

import pytest

from tests.support.browser import chromium, needs_chromium, visit
from tests.support.documents import (
    AWKWARD,
    awkward,
    charts,
    document_of,
    lesson,
    long_mean,
    long_run,
    oversized,
    tree_of,
)
from tracer.basics.expressions import Symbol
from tracer.document.blocks import Document, Equation, Section, Step
from tracer.writers.html import write_html, write_html_fragment

PHONE = {"width": 360, "height": 700}

# The texts of a drawing that stick out of it or cross another.
CLASHES = """() => [...document.querySelectorAll("article figure > svg")].flatMap((svg) => {
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")].map((t) => [t, t.getBoundingClientRect()]);
  const cross = (a, b) => a.left < b.right && b.left < a.right
    && Math.abs(a.top + a.bottom - b.top - b.bottom) < 0.75 * (a.height + b.height);
  return texts
    .filter(([text, box]) => box.left < frame.left - 4 || box.right > frame.right + 1
      || texts.some(([other, its]) => other !== text && cross(box, its)))
    .map(([text]) => text.textContent);
})"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def open_page(browser, tmp_path):
    with ExitStack() as pages:

        def opened(document, link="", **options):
            path = tmp_path / "trace.html"
            source = document if isinstance(document, str) else write_html(document)
            path.write_text(source, encoding="utf-8")
            return pages.enter_context(visit(browser, path, link, **options))

        yield opened


def shown_steps(page):
    return page.locator(".step:visible").evaluate_all("steps => steps.map((step) => step.id)")


def visible_texts(page, selector):
    return page.locator(f"{selector}:visible").all_text_contents()


def test_a_hundred_rounds_stay_under_three_megabytes():
    assert len(write_html(long_run(100)).encode()) < 3_000_000


def test_a_fragment_is_static_and_has_no_ids_to_clash():
    fragment = write_html_fragment(lesson())
    assert "<math>" in fragment
    assert "<svg" in fragment
    assert not any(part in fragment for part in ("<script", " id=", "<nav", "<template"))


@needs_chromium
def test_buttons_and_arrow_keys_step_both_ways(open_page):
    page = open_page(lesson())
    page.keyboard.press("ArrowLeft")
    assert shown_steps(page) == ["data"]
    page.click("[name=next]")
    page.keyboard.press("ArrowRight")
    assert shown_steps(page) == ["round1.root"]
    assert page.url.endswith("#round1.root")
    page.click("[name=back]")
    assert shown_steps(page) == ["init"]
    page.keyboard.press("ArrowLeft")
    assert shown_steps(page) == ["data"]


@needs_chromium
def test_the_slider_goes_to_a_round_and_the_charts_follow(open_page):
    page = open_page(lesson())
    page.locator("[name=round]").fill("2")
    assert shown_steps(page) == ["round2.root"]
    assert visible_texts(page, ".views figcaption") == ["After round 2", "Loss"]
    page.locator("[name=round]").press("ArrowLeft")
    assert shown_steps(page) == ["round1.root"]
    assert visible_texts(page, ".views figcaption") == ["After round 1", "Loss"]


@needs_chromium
def test_a_link_names_a_step(open_page):
    page = open_page(lesson(), "#round2.update")
    assert shown_steps(page) == ["round2.update"]
    assert page.input_value("[name=round]") == "2"
    page.evaluate("location.hash = 'init'")
    page.wait_for_selector("#init:visible")
    assert shown_steps(open_page(lesson(), "#no%such-step")) == ["data"]


@needs_chromium
def test_the_tree_grows_and_its_rows_light_up(open_page):
    page = open_page(lesson(), "#round1.root")
    assert visible_texts(page, ".growing .test text") == ["Fuel type = Gasoline?"]
    page.keyboard.press("ArrowRight")
    assert visible_texts(page, ".growing .test text")[1:] == ["Car type = 2 Door?"]
    assert visible_texts(page, ".data .lit td:first-child") == ["1", "3", "4"]


@needs_chromium
def test_each_tree_of_a_section_grows_by_itself(open_page):
    steps = []
    for name in ("first", "second"):
        tree = tree_of(2, feature=name, root=name)
        steps += [Step(name, (name,), ()), Step(f"{name}.leaves", (), ())]
        steps.append(Step(f"{name}.tree", (), (tree,)))
    page = open_page(Document("Two trees", (Section("Round", tuple(steps)),)), "#second")
    assert visible_texts(page, ".growing .test text") == ["second ≤ 2.5?"]
    page.keyboard.press("ArrowRight")
    assert visible_texts(page, ".growing .test text") == ["second ≤ 2.5?"]


@needs_chromium
def test_hidden_answers_show_one_at_a_time(open_page):
    page = open_page(lesson(), "#round1.root")
    page.check("[name=hide]")
    step = page.locator(".step:visible")
    assert "5625.00" not in step.inner_text()
    assert "9355.56" in step.inner_text()
    assert visible_texts(page, ".growing text") == []
    shading = "row => getComputedStyle(row).backgroundColor"
    unmarked = step.locator(".chosen").evaluate(shading)

    step.locator(".equation button").click()
    assert step.inner_text().count("5625.00") == 1
    step.get_by_text("Show the choice").click()
    assert step.locator(".chosen").evaluate(shading) != unmarked
    page.keyboard.press("ArrowRight")
    assert "Tie" not in step.inner_text()
    page.uncheck("[name=hide]")
    assert "Tie" in step.inner_text()


@needs_chromium
def test_the_keyboard_alone_reveals_a_leaf(open_page):
    page = open_page(lesson())
    for key in ["ArrowRight"] * 4 + ["Tab"] * 4 + ["Space"]:
        page.keyboard.press(key)
    assert visible_texts(page, ".current .leaf text") == ["?", "?", "?"]
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert visible_texts(page, ".current .leaf text") == ["γ₁ = 50.83", "2 rows", "?", "?"]


@needs_chromium
def test_without_javascript_or_on_paper_it_is_the_whole_solution(open_page):
    plain = open_page(lesson(), java_script_enabled=False)
    printed = open_page(lesson(), "#round1.root")
    printed.check("[name=hide]")
    printed.emulate_media(media="print")
    for page in (plain, printed):
        assert page.locator(".step:visible").count() == 10
        assert page.locator(":is(button, input):visible").count() == 0
        assert page.inner_text("body").count("5625.00") == 4


@needs_chromium
def test_names_are_shown_as_typed(open_page):
    page = open_page(awkward())
    assert page.title() == "</script>"
    assert visible_texts(page, "article td:first-child") == list(AWKWARD)
    assert visible_texts(page, "article .branch") == list(AWKWARD)
    assert [text.replace("\xa0", " ") for text in visible_texts(page, "mtext")] == list(AWKWARD)


@needs_chromium
def test_nothing_widens_the_page_on_a_phone(open_page):
    for document in (lesson(), oversized()):
        page = open_page(document, viewport=PHONE)
        for _ in range(11):
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
            page.keyboard.press("ArrowRight")


@needs_chromium
def test_no_label_in_a_drawing_overlaps_or_is_cut(open_page):
    for document in (oversized(), document_of(*charts())):
        page = open_page(document)
        page.check("[name=all]")
        assert page.evaluate(CLASHES) == []


@needs_chromium
def test_a_fragment_takes_its_hosts_colour_and_styles_nothing_else(open_page):
    fragment = write_html_fragment(lesson())
    page = open_page(f'<meta charset=utf-8><body style="color: white">{fragment}<h3>Host</h3>')
    style = "(element, name) => getComputedStyle(element)[name]"
    assert page.locator("svg text").first.evaluate(style, "fill") == "rgb(255, 255, 255)"
    assert page.get_by_text("Host").evaluate(style, "lineHeight") == "normal"


@needs_chromium
def test_a_name_stays_on_the_first_line_of_an_equation_that_wraps(open_page):
    equation = Equation(Symbol("F"), working=long_mean().working)
    page = open_page(document_of(equation), viewport=PHONE)
    name, first, *_, last = (part.bounding_box()["y"] for part in page.locator("math").all())
    assert abs(name - first) < 10 < last - first
