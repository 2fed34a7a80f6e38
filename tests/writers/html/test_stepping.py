"""Moving through the page."""

import pytest
from playwright.sync_api import expect

import tracer
from tests.support.browser import (
    firefox,
    needs_axe,
    needs_chromium,
    needs_firefox,
    serious_faults,
    visit,
)
from tests.support.documents import lesson, long_run
from tests.support.pages import PHONE, shown_steps, visible_texts
from tracer.writers.html import write_html

pytestmark = needs_chromium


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


def test_the_slider_goes_to_a_round_and_the_browsers_back_undoes_each_move(open_page):
    page = open_page(lesson())
    page.click("[name=next]")
    page.locator("[name=round]").fill("2")
    assert shown_steps(page) == ["round2.root"]
    assert visible_texts(page, ".views figcaption") == ["After round 2", "Loss"]
    page.locator("[name=round]").press("ArrowLeft")
    assert shown_steps(page) == ["round1.root"]
    assert visible_texts(page, ".views figcaption") == ["After round 1", "Loss"]
    for name in ("round2.root", "init", "data"):
        page.go_back()
        expect(page.locator(".step:visible")).to_have_id(name)


def test_a_link_names_a_step_or_what_holds_it_or_a_figure_in_it(open_page):
    page = open_page(lesson(), "#round2.update")
    assert shown_steps(page) == ["round2.update"]
    assert page.input_value("[name=round]") == "2"
    links = {"round2": "round2.root", "round1.root.1.gain": "round1.root.1", "no%such": "data"}
    for link, name in links.items():
        page.evaluate("(link) => { location.hash = link; }", link)
        expect(page.locator(".step:visible")).to_have_id(name)


def test_with_all_steps_shown_the_counter_follows_scrolling(open_page):
    page = open_page(lesson())
    page.check("[name=all]")
    page.evaluate("document.getElementById('round2.root').scrollIntoView()")
    expect(page.locator("output")).to_have_text("Step 7 of 10")
    assert page.url.endswith("#round2.root")
    # The last steps can't reach the top of the window.
    for number in (8, 9, 10):
        page.click("[name=next]")
        page.evaluate("new Promise(requestAnimationFrame)")
        assert page.inner_text("output") == f"Step {number} of 10"


def test_the_focus_never_hides_under_the_bar(open_page):
    page = open_page(lesson(), "#round1.root", viewport={"width": 375, "height": 400})
    page.check("[name=hide]")
    page.locator(".whole").focus()
    page.evaluate("scrollBy(0, document.querySelector('.small').getBoundingClientRect().top - 20)")
    for _ in range(4):
        page.keyboard.press("Shift+Tab")
        page.evaluate("new Promise(requestAnimationFrame)")
        bar = page.locator("nav").bounding_box()
        assert page.locator("main :focus").bounding_box()["y"] >= bar["y"] + bar["height"]


def test_the_controls_work_before_the_rest_of_a_long_page_has_loaded(open_page):
    source = write_html(long_run(5))
    page = open_page("")
    cut = source.index("<section data-round=3")
    page.evaluate("(part) => { document.open(); document.write(part); }", source[:cut])
    page.click("[name=next]")
    page.locator("[name=round]").fill("1")
    assert shown_steps(page)[0].startswith("round1.")
    page.locator("[name=round]").fill("5")
    assert page.evaluate("document.readyState") == "loading"
    page.evaluate("(part) => { document.write(part); document.close(); }", source[cut:])
    expect(page.locator("section:visible")).to_have_attribute("data-round", "5")


@needs_axe
@pytest.mark.parametrize(
    "options", [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": PHONE}]
)
def test_axe_finds_nothing_serious(open_page, options):
    page = open_page(tracer.boost("co2", n_estimators=2, max_depth=2), "#round2.root.1", **options)
    assert serious_faults(page) == []
    page.check("[name=hide]")
    page.click(".small")
    assert serious_faults(page) == []


@needs_axe
def test_axe_finds_nothing_serious_with_all_steps_shown(open_page):
    page = open_page(lesson(), viewport=PHONE)
    page.check("[name=all]")
    assert serious_faults(page) == []


@needs_firefox
def test_the_main_path_in_firefox(tmp_path):
    trace = tracer.boost("co2", n_estimators=2, max_depth=2)
    trace.save(path := tmp_path / "co2.html")
    with firefox() as browser, visit(browser, path, "#round1.scoring", viewport=PHONE) as page:
        page.keyboard.press("ArrowRight")
        page.check("[name=hide]")
        page.reload()
        assert shown_steps(page) == ["round1.root"]
        assert "5625.00" not in page.inner_text("main")
        page.click(".whole")
        assert "5625.00" in page.inner_text("main")
        assert visible_texts(page, ".growing .here > p") == ["Fuel type = Gasoline?"]
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        page.evaluate("history.back()")
        expect(page.locator(".step:visible")).to_have_id("round1.scoring")
