"""With the answers hidden, nothing that can be seen depends on a covered one."""

import re
from pathlib import Path

import pytest

import tracer
from tests.support.browser import needs_chromium
from tests.support.documents import lesson
from tests.support.examples import example_trace
from tests.support.pages import open_step, shown_steps, visible_texts
from tracer.registry import ALGORITHMS

pytestmark = needs_chromium

EXAMPLES = Path(__file__).parents[3] / "examples"
MORE_RUNS = {
    "id3": lambda: tracer.tree("weather", preset="id3"),
    "j48": lambda: tracer.tree("weather", preset="j48"),
    "weakest links": lambda: tracer.tree("co2", ccp_alpha=100),
    "held out": lambda: tracer.tree("loan", prune="reduced_error", validation=[1, 5, 9]),
}

# Goes through the page by its own buttons. At each cover, it notes what can be seen, then writes
# nonsense over what is covered and all that follows in the step, and looks again.
WALK = """() => {
  const look = () => document.querySelector("main").innerText + [...document.querySelectorAll(
    ".step.current, .step.current :is(.cover, td, svg), aside > *")]
    .map((part) => JSON.stringify(part.getBoundingClientRect()));
  const stops = [];
  do {
    for (let answer; (answer = document.querySelector(".covered")); ) {
      const step = answer.closest(".step");
      const texts = [];
      for (const all = document.createTreeWalker(step, NodeFilter.SHOW_TEXT); all.nextNode(); ) {
        const text = all.currentNode;
        const isCovered = answer.matches(".posed") && answer.contains(text)
          ? text.parentElement.closest(".result, .aside")
          : answer.compareDocumentPosition(text) & Node.DOCUMENT_POSITION_FOLLOWING;
        if (isCovered && !text.parentElement.closest(".cover")) texts.push([text, text.data]);
      }
      const before = look();
      texts.forEach(([text]) => (text.data = "nonsense ".repeat(3)));
      stops.push({ step: step.id, isSame: look() === before });
      texts.forEach(([text, data]) => (text.data = data));
      [...step.querySelectorAll(".cover:not(.whole)")].at(-1).click();
    }
  } while (current < last && (control("next").click(), true));
  return stops;
}"""


def hidden(open_page, source, link=""):
    page = open_page(source, link)
    page.check("[name=hide]")
    return page


@pytest.mark.parametrize("name", [*ALGORITHMS, *MORE_RUNS])
def test_what_is_covered_and_what_follows_it_leave_no_trace(open_page, name):
    trace = MORE_RUNS[name]() if name in MORE_RUNS else example_trace(name)
    stops = hidden(open_page, trace).evaluate(WALK)
    assert stops
    assert [stop["step"] for stop in stops if not stop["isSame"]] == []


def test_weather_gives_away_no_winner_gain_or_ranking(open_page):
    page = hidden(open_page, MORE_RUNS["id3"](), "#root")
    step = page.locator(".step.current")
    assert "0.9403" not in page.inner_text("main")
    step.locator(".small").click()
    assert re.findall(r"0\.\d+", page.inner_text("main")) == ["0.9403"]
    assert step.inner_text().count("Outlook") == step.inner_text().count("Humidity") == 1
    assert visible_texts(page, ".growing li") == ["?"]
    shading = "rows => rows.map((row) => getComputedStyle(row).backgroundColor)"
    assert len(set(step.locator("tbody tr").evaluate_all(shading))) == 1

    step.get_by_text("Show the whole step").click()
    assert "Split on “Outlook”" in step.inner_text()
    assert visible_texts(page, ".cover") == []
    assert visible_texts(page, ".growing .here > p") == ["Outlook?"]

    open_step(page, "importance")
    for _ in range(3):
        step.locator(".cover:not(.whole)").click()
    assert step.locator("table:visible").count() == 1
    assert "Temperature" not in step.inner_text()


def test_adaboost_neither_lights_its_mistakes_nor_plots_its_stump(open_page):
    page = hidden(open_page, tracer.load(EXAMPLES / "li_hang_adaboost.toml"), "#round1.root")
    assert page.locator("main svg:visible").count() == 0
    open_step(page, "round1.error")
    assert page.locator(".lit, main svg:visible").count() == 0
    page.click(".whole")
    assert visible_texts(page, ".lit td:first-child") == ["7", "8", "9"]
    open_step(page, "round2.root")
    assert visible_texts(page, ".model figcaption")[0] == "After 1 round"
    open_step(page, "rounds")
    assert page.locator("main svg:visible").count() == 0


def test_a_list_of_the_best_candidates_is_covered_whole(open_page):
    page = hidden(open_page, tracer.tree("sine", max_depth=1), "#root")
    while page.locator(".equation .cover").count():
        page.click(".equation .cover")
    assert page.locator(".step table:visible").count() == 0
    page.get_by_text("Show the table").click()
    assert page.locator(".step table:visible").count() == 1


def test_the_switch_survives_a_reload_and_enter_alone_goes_through_a_step(open_page):
    page = hidden(open_page, lesson(), "#round1.root")
    page.reload()
    step = page.locator(".step.current")
    page.focus("[name=all]")
    page.keyboard.press("Tab")
    counts = []
    for _ in range(5):
        page.keyboard.press("Enter")
        counts.append(step.inner_text().count("5625.00"))
    assert counts == [0, 1, 1, 1, 2]
    page.keyboard.press("ArrowRight")
    assert "Tie" not in step.inner_text()
    page.uncheck("[name=hide]")
    assert "Tie" in step.inner_text()


def test_with_all_steps_shown_the_page_ends_at_the_first_cover(open_page):
    page = hidden(open_page, lesson())
    page.check("[name=all]")
    assert shown_steps(page) == ["data", "init"]
    page.click(".cover")
    assert shown_steps(page) == ["data", "init", "round1.root"]
    assert page.locator("svg:visible").count() == 0
