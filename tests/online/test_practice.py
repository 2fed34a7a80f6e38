"""The practice page, as a student uses it."""

import pytest

import tracer
from tests.coursework.cases import co2, paper_of, write_recipe
from tests.online.quizzes import (
    AWKWARD,
    CO2_KEY,
    CO2_QUESTIONS,
    OWN_WORDS,
    awkward_recipe,
    by_the_marker,
    numbers_to_try,
)
from tests.support.browser import (
    chromium,
    firefox,
    needs_axe,
    needs_chromium,
    needs_firefox,
    serious_faults,
    served,
    visit,
)
from tracer.coursework.online.forms import form_on
from tracer.coursework.online.gaps import RowsGap
from tracer.coursework.online.practice.hints import hint_for
from tracer.coursework.online.practice.problems import for_the_script
from tracer.writers.text import write_text_blocks

BOXES = ".gap :is(input, select)"
PHONE = {"width": 375, "height": 700}


def practice_page(recipe, folder, **options):
    tracer.homework(recipe, folder / "out", format="html", **options)
    return folder / "out" / "practice.html"


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def co2_page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("co2")
    return practice_page(co2(folder, homework={"questions": CO2_QUESTIONS}), folder)


@pytest.fixture(scope="module")
def cars_page(tmp_path_factory):
    return practice_page(OWN_WORDS, tmp_path_factory.mktemp("cars"), variants=3)


def on_problem(page, number):
    page.wait_for_selector(f"main[data-problem='{number}']")
    return page.locator(".part")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()


def verdicts(within):
    return [" ".join(text.split()) for text in within.locator(".verdict").all_inner_texts()]


def test_the_teacher_and_the_student_are_told_that_the_answers_are_in_the_file(tmp_path):
    made = tracer.homework(co2(tmp_path, n_estimators=1), tmp_path / "out", format="html")
    assert any("not for grades" in warning for warning in made.warnings)
    page = (tmp_path / "out" / "practice.html").read_text(encoding="utf-8")
    assert "not for grades: the answers are in this file" in page


def test_a_hint_has_its_own_part_s_formula_and_no_figure(tmp_path):
    form = form_on(paper_of(co2(tmp_path)), takes_fractions=True)
    hints = {part.title: write_text_blocks(hint_for(form, part)) for part in form.parts}
    assert "rᵢ = yᵢ − Fₘ₋₁(xᵢ)" in hints["Pseudo-residuals in round 2"]
    assert "Δ =" in hints["The first split in round 1"] and "Δ =" not in hints["The start"]
    assert "Fₘ(x) =" in hints["The update in round 1"] and "leaf" in hints["A new row"]
    assert not any(asked.gap.answer in "".join(hints.values()) for asked in form.asked.values())


@needs_chromium
def test_a_part_is_checked_with_its_slip_named_then_hinted_and_worked(browser, co2_page):
    with visit(browser, co2_page) as page:
        part = on_problem(page, 1).nth(1)
        press(part, "Check")
        assert part.get_by_role("status").inner_text() == "Fill in an answer first."
        for box, typed in zip(
            part.locator("input").all(), ["205/3", "86.67", "123.3", "x", "1", ""], strict=True
        ):
            box.fill(typed)
        press(part, "Check")
        assert verdicts(part) == [
            "Right",
            "Not yet The sign is flipped. A residual is the target less the prediction.",
            "Not yet It is rounded to fewer places than were asked for.",
            "Type a number, such as 0.25 or 1/4.",
            "Not yet",
            "",
        ]
        assert page.inner_text("#tally") == "Right so far: 1 of 18"
        part.locator("input").nth(1).fill("-86,67")
        assert verdicts(part)[1] == "", "A verdict is never on other text than was checked."

        assert "−76.67" not in page.inner_text("body")
        press(part, "Hint")
        assert part.locator(".hint math").first.is_visible() and "−76.67" not in part.inner_text()
        press(part, "Show the working")
        assert verdicts(part)[4] == "Not yet Answer: −76.67"
        assert "−76.67" in part.locator(".working").inner_text()
        press(page.locator(".part").last, "Show the working")
        assert page.locator(".part").last.locator(".tree svg").is_visible()


@needs_chromium
def test_a_whole_problem_is_solved_by_keyboard(browser, co2_page):
    with visit(browser, co2_page, viewport=PHONE) as page:
        answers, is_checked = iter(CO2_KEY), 0
        on_problem(page, 1)
        while is_checked < len(CO2_QUESTIONS):
            page.keyboard.press("Tab")
            tag, text, top = page.evaluate(
                "(({ tagName, textContent } = document.activeElement) =>"
                " [tagName, textContent, document.activeElement.getBoundingClientRect().top])()"
            )
            assert tag != "BODY"
            if page.locator(f"{BOXES}:focus").count():
                assert top >= page.locator("nav").bounding_box()["height"]
                answer = next(answers)
                page.keyboard.type(answer if tag == "INPUT" else answer[0])
            elif text == "Check":
                page.keyboard.press("Enter")
                is_checked += 1
        assert page.inner_text("#tally") == "Right so far: 18 of 18"
        assert page.inner_text("#finished") == "Every answer is right. Well done."
        page.locator("#peek").press("Enter")
        assert "Gasoline" in page.inner_text("dialog")
        page.keyboard.press("Escape")
        assert page.locator("#peek:focus").count()


def go_along_the_main_path(page):
    """On the page of cars, opened by a link to its second problem."""
    part = on_problem(page, 2).first
    cars = [int(cell) for cell in page.locator(".given tbody td:last-child").all_inner_texts()]
    residuals = [f"{car - sum(cars) / len(cars):.2f}" for car in cars]
    part.locator("input").first.fill(residuals[0])
    page.keyboard.press("Enter")
    page.keyboard.type("0.123")
    page.keyboard.press("Enter")
    press(part, "Show the working")
    before = verdicts(part)
    assert before[:2] == ["Right", f"Not yet Answer: {residuals[1].replace('-', '−')}"]

    page.reload()
    assert verdicts(on_problem(page, 2).first) == before
    press(page, "New problem")
    assert not any(verdicts(on_problem(page, 3).first)) and page.url.endswith("#problem-3")
    assert list(map(str, cars)) != page.locator(".given tbody td:last-child").all_inner_texts()
    page.evaluate("history.back()")
    assert on_problem(page, 2).first.locator("input").first.input_value() == residuals[0]


@needs_chromium
def test_a_link_names_a_problem_and_progress_survives_a_reload(browser, cars_page):
    with visit(browser, cars_page, "#problem-2") as page:
        go_along_the_main_path(page)
        page.goto(cars_page.as_uri() + "#problem-4")
        page.get_by_text("a problem that this page doesn't have").wait_for()
        page.goto(cars_page.as_uri())
        by_hand = on_problem(page, 2).last
        press(by_hand, "Show the working")
        assert "fits the noise" in by_hand.inner_text()
        page.once("dialog", lambda question: question.accept())
        press(page, "Start this problem again")
        page.get_by_text("Right so far: 0 of 17").wait_for()


@needs_firefox
def test_the_main_path_in_firefox(cars_page):
    with (
        served(cars_page.parent) as site,
        firefox() as browser,
        visit(browser, site, "practice.html#problem-2") as page,
    ):
        go_along_the_main_path(page)


@needs_chromium
def test_the_page_works_where_nothing_can_be_saved(browser, co2_page):
    with visit(browser, co2_page) as page:
        page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw 1 } })")
        page.reload()
        part = on_problem(page, 1).first
        part.locator("input").fill("161.67")
        press(part, "Check")
        assert verdicts(part) == ["Right"] and "won't let" in page.inner_text("#notice")


@needs_chromium
@needs_axe
@pytest.mark.parametrize(("scheme", "screen"), [("light", None), ("dark", PHONE)])
def test_nothing_serious_is_found_and_nothing_overflows(browser, co2_page, scheme, screen):
    with visit(browser, co2_page, color_scheme=scheme, viewport=screen) as page:
        on_problem(page, 1)
        for at, typed in enumerate(["161.67", "-68.33", "x"]):
            page.locator(BOXES).nth(at).fill(typed)
            page.keyboard.press("Enter")
        for panel in ("hint3", "working2", "working4"):
            page.click(f"[aria-controls={panel}]")
        assert serious_faults(page) == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        ink = page.evaluate("getComputedStyle(document.body).color.match(/\\d+/)[0]")
        assert (int(ink) > 128) == (scheme == "dark")


@needs_chromium
def test_awkward_names_stay_text(browser, tmp_path):
    with visit(browser, practice_page(awkward_recipe(tmp_path), tmp_path)) as page:
        choices = on_problem(page, 1).last.locator("select").last.locator("option")
        assert sorted(choices.all_text_contents()[1:]) == sorted(AWKWARD)
        assert page.locator(".given tbody td:nth-child(2)").all_text_contents() == AWKWARD
        assert page.title() == page.inner_text("h1") == "/A/B <i> ]]>"


def cases_for(gap):
    if isinstance(gap, RowsGap):
        rows = [*map(str, gap.rows)]
        lists = rows[::-1], rows[1:], [*rows, "9"], ["none"], ["1-3"], ["3–5"], ["x"], ["5-3"]
        return [between.join(own) for own in lists if own for between in (" ", ", ")]
    numbers = numbers_to_try(gap)
    share = gap.value.limit_denominator(1000)
    respelt = (gap.answer.replace(*pair) for pair in ((".", ","), ("-", "−"), ("0.", ".")))
    others = f"{float(gap.value):,.4f}", f"{float(gap.value):.6e}", f"{100 * float(gap.value):.3f}%"
    return [*numbers, *respelt, *others, f"{share.numerator} / {share.denominator}", "1/0", "1..2"]


@needs_chromium
def test_the_script_and_the_marker_agree_on_the_same_cases(browser, co2_page, tmp_path):
    samples = [[1, 1, 2, 4, 4, 6], [1, 2, 3, 4, 5, 6]]
    bag = {"samples": samples, "homework": {"questions": ["out_of_bag", "oob_error"]}}
    recipes = (
        co2(tmp_path, homework={"questions": ["init", "round1.row2.residual", "round1.root.gain"]}),
        write_recipe(tmp_path, "bagging", name="bag.toml", **bag),
        write_recipe(
            tmp_path,
            "adaboost",
            "weather",
            "ada.toml",
            homework={"questions": ["round1.error_and_alpha"]},
        ),
    )
    cases, expected = [], []
    for paper in map(paper_of, recipes):
        for address, (_label, _points, gap) in form_on(paper, takes_fractions=True).asked.items():
            cases += [(for_the_script(gap), typed) for typed in cases_for(gap)]
            expected += [(t, *by_the_marker(paper, address, t)) for t in cases_for(gap)]
    with visit(browser, co2_page) as page:
        judged = page.evaluate("(all) => all.map((one) => judge(...one, noRows))", cases)
    found = [
        (t, v["status"] == "right", v["slip"]) for (_gap, t), v in zip(cases, judged, strict=True)
    ]
    assert found == expected
    assert len({slip for _typed, _is_right, slip in found}) > 5 and len(found) > 150
