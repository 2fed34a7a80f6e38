"""The built site in a browser. Python starts once for all the tests in Chromium."""

import base64
import io
import json
import zlib

import pytest
from openpyxl import Workbook

from tests.playground.asking import ARFF, EXAMPLES, TENNIS, downloaded, upload
from tests.playground.pages import (
    DESKTOP,
    PHONE,
    needs_pyodide,
    paste,
    playground,
    settle,
    solution,
)
from tests.support.browser import (
    chromium,
    firefox,
    needs_axe,
    needs_chromium,
    needs_firefox,
    serious_faults,
)
from tests.support.command import ROOT, command

pytestmark = needs_pyodide
LINK = (ROOT / "tests/stored/playground-link.txt").read_text().strip()


@pytest.fixture(scope="module")
def open_page(site):
    options = {"permissions": ["clipboard-read", "clipboard-write"], "reduced_motion": "reduce"}
    with chromium() as browser, playground(browser, site, **options) as page:
        # So every test also shows that Python starts again after a stop.
        page.evaluate("import('./scripts/python.js').then(({ stop }) => stop())")
        yield page


@pytest.fixture
def page(open_page):
    open_page.set_viewport_size(DESKTOP)
    open_page.emulate_media(color_scheme="light")
    open_page.get_by_role("tab", name="Solution").click()
    open_page.get_by_label("Example").select_option("weather_id3")
    settle(open_page)
    return open_page


def from_pyodide(page, inputs, name):
    script = "(request) => import('./scripts/python.js').then(({ call }) => call(...request))"
    reply = page.evaluate(script, ["download", inputs, name])
    assert "fault" not in reply, (inputs, reply)
    return base64.b64decode(reply["content"]).decode()


def figures(saved):
    """To nine digits, since a logarithm's last bit differs from one maths library to another."""
    return json.loads(saved, parse_float=lambda text: pytest.approx(float(text), 1e-9, 1e-12))


def linked(link):
    """The inputs in a link, read as the manual describes it."""
    return json.loads(zlib.decompress(base64.urlsafe_b64decode(link.split("#problem=")[1] + "==")))


def cell(page, row, column):
    return page.get_by_label(f"Row {row}, {column}", exact=True)


def shows(page, text):
    solution(page).locator("article", has_text=text).wait_for(state="attached")
    return True


def main_path(page):
    """As a new student would: paste the book's table, and step to the first split."""
    paste(page, TENNIS)
    settle(page)
    assert "Day looks like a label" in page.inner_text("#notes")
    assert shows(page, "PlayTennis")
    for _step in ("conventions", "scoring", "root"):
        solution(page).get_by_role("button", name="Next").click()
    solution(page).get_by_role("cell", name="0.2467").first.wait_for()
    page.get_by_role("tab", name="Check my figures").click()
    page.get_by_label("The entropy of the root").fill("0.940")
    page.get_by_label("The split at the root").fill("Wind")
    page.keyboard.press("Enter")
    page.get_by_text("You got 1 of 2 right.").wait_for()
    assert "It is Outlook." in page.inner_text("[data-status=wrong]")


@needs_chromium
def test_a_pasted_table_is_worked_and_checked(page):
    main_path(page)
    page.get_by_label("Criterion").select_option("gini")
    page.get_by_label("The Gini impurity of the root").wait_for()
    assert page.get_by_label("The split at the root").input_value() == "Wind"
    assert "Wind" in page.evaluate("sessionStorage['tracer answers']")


@needs_firefox
def test_in_firefox_an_example_shows_at_once_and_a_table_waits_for_python(site):
    with firefox() as browser, playground(browser, site) as page:
        assert shows(page, "0.2467") and cell(page, 1, "Outlook").input_value() == "Sunny"
        assert page.locator("#status progress").is_visible()
        main_path(page)


@needs_chromium
def test_the_figures_are_the_commands_on_every_example(page, tmp_path):
    for name, inputs in EXAMPLES.items():
        recipe, text = ROOT / "examples" / f"{name}.toml", tmp_path / f"{name}.txt"
        command("show", recipe, "-o", text)
        # A table from inside a recipe has no file's name.
        ours = from_pyodide(page, inputs, "text").replace(" on table", "", 1)
        assert ours.splitlines()[2:] == text.read_text("utf-8").splitlines()[2:], name
        # The saved trace of a hundred trees runs to 30 MB. Their scores are in the text.
        if inputs["settings"].get("n_estimators") != "100":
            theirs = figures(command("show", recipe, "--format", "json").out)
            ours = json.loads(from_pyodide(page, inputs, "json"))
            as_typed = {"data": None, "settings": None}
            assert ours | as_typed == theirs | as_typed, name


@needs_chromium
def test_every_shipped_package_works_and_32_bits_change_no_figure(page):
    book, saved = Workbook(), io.BytesIO()
    for row in [["x", "色"], [1.5, "青"], [2.5, "黑"]]:
        book.active.append(row)
    book.save(saved)
    many = "x,a,b\n1,60000,9000\n2,7000,50000\n"
    cases = [
        ({"algorithm": "tree", **upload("a.xlsx", saved.getvalue())}, {"language": "zh"}),
        (
            {"algorithm": "tree", **upload("a.csv", "x,色\n1,青\n2,黑".encode("gbk"))},
            {"encoding": "gbk"},
        ),
        ({"algorithm": "tree", **upload("a.arff", ARFF)}, {"language": "de"}),
        ({"algorithm": "tree", "text": many}, {"counts": "a\nb"}),
        ({"algorithm": "tree", "name": "iris"}, {"preset": "j48"}),
        (
            {"algorithm": "forest", "name": "loan"},
            {"random_state": "4294967295", "preset": "sklearn"},
        ),
        ({"algorithm": "adaboost", "name": "loan"}, {"arithmetic": "exact", "n_estimators": "8"}),
        ({"algorithm": "split"}, {"splits": "3000000000,70000|90000,2000000000"}),
        ({"algorithm": "chance"}, {"rows": "1000000000", "members": "101", "error": "0.4"}),
    ]
    for table, settings in cases:
        inputs = table | {"settings": settings}
        assert from_pyodide(page, inputs, "markdown") == downloaded(inputs, "markdown").decode()
    for name in ("latex", "beamer", "html", "recipe"):
        assert (
            from_pyodide(page, EXAMPLES["co2"], name) == downloaded(EXAMPLES["co2"], name).decode()
        )


@needs_chromium
def test_cells_are_edited_by_keyboard_and_an_error_marks_its_cell(page):
    page.get_by_label("Example").select_option("co2")
    settle(page)
    page.get_by_label("Paste your own table here").focus()
    # The sheet is one stop. Down and across to the first car's CO2.
    for key in ("Tab", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    page.keyboard.type("23o\n")
    settle(page, "faulty")
    assert cell(page, 1, "CO2").get_attribute("aria-invalid") == "true"
    assert '"23o"' in page.inner_text("#table .fault") and page.is_visible("#stale")
    page.get_by_role("button", name="Show me why").click()
    page.keyboard.press("Control+a")
    page.keyboard.type("236\n")
    settle(page)
    assert shows(page, "162.67") and not page.locator(".fault").count()
    page.get_by_role("button", name="Undo").click()
    settle(page, "faulty")
    assert cell(page, 1, "CO2").input_value() == "23o"


@needs_chromium
def test_the_step_and_hidden_answers_outlast_a_change(page):
    solution(page).get_by_role("button", name="Next").press("Enter")
    solution(page).get_by_label("Hide the answers").check()
    page.get_by_label("Criterion").select_option("gini")
    assert shows(page, "Gini")
    solution(page).get_by_text("Step 2 of").wait_for()
    solution(page).locator("[name=hide]:checked").click()


@needs_chromium
def test_rows_and_columns_come_and_go_and_choices_follow_a_new_name(page):
    page.get_by_role("group", name="Split on").get_by_label("Temperature").uncheck()
    settle(page)
    page.get_by_label("Name of column 4").fill("Breeze")
    cell(page, 14, "Humidity").click()
    page.get_by_role("button", name="Remove row").click()
    page.get_by_role("button", name="Remove column").click()
    page.get_by_label("New rows to predict").fill("")
    page.get_by_role("button", name="Show the solution").click()
    settle(page)
    assert shows(page, "13 rows") and shows(page, "Outlook and Breeze")


@needs_chromium
def test_a_folded_setting_opens_for_its_error_which_leads_to_the_mend(page):
    page.get_by_label("Algorithm").select_option(label="AdaBoost")
    page.get_by_label("Arithmetic").select_option("hand")
    settle(page, "faulty")
    page.locator("[data-cause=arithmetic] .fault").get_by_role("button", name="Digits").click()
    page.keyboard.type("many\n")
    page.locator("#more [data-cause=digits] .fault").wait_for()
    assert page.get_by_label("Digits").input_value() == "many"
    page.get_by_label("Algorithm").select_option(label="Decision tree")
    settle(page)
    assert page.get_by_label("Book").input_value().startswith("ID3")
    page.get_by_label("Book").select_option("CART: Breiman, Tan and others")
    settle(page)
    assert page.get_by_label("Criterion").locator(":checked").inner_text() == "gini (default)"


@needs_chromium
def test_a_file_goes_in_and_a_piece_and_a_recipe_come_out(page):
    page.set_input_files("#file", ROOT / "examples/li_hang_adaboost.toml")
    assert shows(page, "Round 3") and page.get_by_label("Book").input_value() == "Li Hang"
    page.set_input_files("#file", {"name": "r.arff", "mimeType": "text/plain", "buffer": ARFF})
    cell(page, 3, "c").wait_for()
    settle(page)
    page.get_by_role("tab", name="LaTeX").click()
    page.get_by_label("Piece", exact=True).select_option("data")
    page.frame_locator("#preview iframe").get_by_role("table").wait_for()
    page.get_by_role("button", name="Copy the LaTeX").click()
    page.get_by_text("Copied.").wait_for()
    assert r"\toprule" in page.evaluate("navigator.clipboard.readText()")
    page.get_by_role("tab", name="LaTeX").press("ArrowRight")
    assert page.input_value("#command").startswith("tracer adaboost r.arff --notation model=f")
    with page.expect_download() as saving:
        page.get_by_role("button", name="Recipe").click()
    assert 'algorithm = "adaboost"' in saving.value.path().read_text()


@needs_chromium
def test_a_stored_link_opens_and_its_text_stays_text(page):
    page.evaluate("(link) => { location.hash = link }", LINK)
    assert shows(page, "<img src=x onerror=alert(1)>")
    assert page.get_by_label("Max depth").input_value() == "1"
    assert not page.locator("main img").count() and not solution(page).locator("img").count()
    page.evaluate("(link) => { location.hash = link }", LINK[:-9])
    page.get_by_text("This link is cut short").wait_for()


@needs_chromium
@needs_axe
@pytest.mark.parametrize(
    ("size", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")], ids=["desk", "phone"]
)
def test_axe_finds_nothing_serious_and_nothing_is_too_wide(page, size, scheme):
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    paste(page, TENNIS)
    settle(page)
    page.get_by_label("Max depth").fill("deep")
    page.keyboard.press("Enter")
    settle(page, "faulty")
    # All the folds hold fields of the same few kinds, so a phone opens only the first.
    folds = "#problem details" if size == DESKTOP else "#more, #more details:first-child"
    page.eval_on_selector_all(folds, "(folds) => folds.forEach((fold) => (fold.open = true))")
    waits = {"Solution": "#solution iframe", "Check": ".question", "LaTeX": "#preview iframe"}
    for tab, shown in (waits | {"Save": "#downloads button"}).items():
        page.get_by_role("tab", name=tab).click()
        settle(page, "faulty")
        page.locator(shown).first.wait_for()
        frames = page.locator("iframe:visible").element_handles()
        for part in (page, *(frame.content_frame() for frame in frames)):
            part.wait_for_selector("main")
            assert serious_faults(part) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        page.eval_on_selector_all(folds, "(folds) => folds.forEach((fold) => (fold.open = false))")


@needs_chromium
def test_a_long_run_is_stopped_and_a_reload_loses_nothing(page):
    page.get_by_label("Example").select_option("diabetes_forest")
    page.locator("#status progress[value]").wait_for()
    page.get_by_role("button", name="Stop").click()
    assert page.is_visible("#stale")
    page.get_by_role("button", name="Undo").click()
    page.get_by_label("Max depth").fill("1")
    page.wait_for_url(lambda link: linked(link)["settings"].get("max_depth") == "1")
    page.reload()
    assert page.get_by_label("Max depth").input_value() == "1"
