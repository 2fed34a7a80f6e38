import random

import pandas as pd

import tracer
from tests.support.browser import needs_chromium
from tests.support.documents import (
    AWKWARD,
    awkward,
    charts,
    document_of,
    lesson,
    long_mean,
    long_run,
    oversized,
    table_of,
)
from tests.support.pages import PHONE, visible_texts
from tracer.basics.expressions import Symbol
from tracer.document.blocks import Equation, Paragraph
from tracer.writers.html import write_html, write_html_fragment
from tracer.writers.html.ascii import in_ascii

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

BROKEN_NUMBERS = r"""() => [...document.querySelectorAll("td")]
  .flatMap((cell) => [...cell.childNodes])
  .flatMap((text) => [...text.textContent.matchAll(/\d+/g)].filter((found) => {
    const range = new Range();
    range.setStart(text, found.index);
    range.setEnd(text, found.index + found[0].length);
    return range.getClientRects().length > 1;
  }).map(String))"""


def test_a_hundred_rounds_are_little_over_two_megabytes_of_ascii():
    assert len(write_html(long_run(100)).encode("ascii")) < 2_300_000


@needs_chromium
def test_a_page_in_ascii_reads_the_same(open_page):
    table = pd.DataFrame({"颜色 😀 &#38;": ["青绿", "ä", "ä", "青绿"], "y": [1, -2, -4, 5]})
    source = tracer.tree(table, "y", language="zh").to_html()
    assert in_ascii(source).isascii()
    seen = []
    for markup in (source, in_ascii(source)):
        page = open_page(markup, "#root")
        mark = "cell => getComputedStyle(cell, '::before').content"
        seen.append([page.inner_text("body"), page.locator(".chosen td").first.evaluate(mark)])
        page.check("[name=hide]")
        seen[-1].append(page.inner_text("body"))
    assert seen[0] == seen[1]
    assert "颜色 😀 &#38;" in seen[1][0]
    assert "▸" in seen[1][1]


def test_a_fragment_is_static_and_has_no_ids_to_clash():
    fragment = write_html_fragment(lesson())
    assert "<math>" in fragment
    assert "<svg" in fragment
    assert not any(part in fragment for part in ("<script", " id=", "<nav", "<template"))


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
        assert visible_texts(page, "figcaption") == [
            "After round 1",
            "Loss",
            "After round 2",
            "Loss",
        ]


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


@needs_chromium
def test_long_names_fit_on_paper_and_beside_a_step(open_page):
    draw = random.Random(1)
    names = [f"{letter}_length_of_the_longest_petal_in_cm" for letter in "abcde"]
    names.append("How satisfied were you, all in all, with the way that we dealt with it? " * 3)
    columns = {name: [draw.randrange(9) for _ in range(12)] for name in (*names, "y")}
    trace = tracer.tree(pd.DataFrame(columns), "y", max_depth=2)
    page = open_page(trace, "#root")
    assert page.locator(".data thead").first.bounding_box()["height"] < 40
    page.set_viewport_size({"width": 688, "height": 900})  # A4, less the margins.
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") == 688


@needs_chromium
def test_a_list_of_rows_breaks_only_between_numbers(open_page):
    rows = ",".join(map(str, range(581, 620, 2)))
    page = open_page(document_of(table_of(["Rows"], [(rows,)], words=1)), viewport=PHONE)
    assert page.locator("article td").bounding_box()["height"] > 30
    assert page.evaluate(BROKEN_NUMBERS) == []


@needs_chromium
def test_a_result_stands_after_its_sign(open_page):
    page = open_page(lesson(), "#init")
    sign, value = (part.bounding_box() for part in page.locator("#init .answer math").all())
    assert value["x"] >= sign["x"] + sign["width"] - 1


@needs_chromium
def test_a_shared_header_stands_over_its_columns(open_page):
    page = open_page(tracer.forest("loan", n_estimators=3), "#model")
    headers = page.locator(".step.current th")
    votes, no, yes = (
        headers.get_by_text(text, exact=True).bounding_box() for text in ("Votes", "No", "Yes")
    )
    assert (votes["x"], round(votes["width"])) == (no["x"], round(no["width"] + yes["width"]))
    assert votes["y"] < no["y"]


@needs_chromium
def test_a_formula_keeps_its_punctuation_on_its_line(open_page):
    page = open_page(document_of(Paragraph(("For class ", Symbol("k"), "'s share."))))
    lefts = page.locator(".step p").evaluate("""(text) => [...Array(150).keys()].map((width) => {
      text.style.width = `${40 + width}px`;
      const range = new Range();
      range.selectNode(text.querySelector("math").nextSibling);
      return range.getClientRects()[0].left - text.getBoundingClientRect().left;
    })""")
    assert min(lefts) > 0
