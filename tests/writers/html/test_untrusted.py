"""A saved notebook that isn't trusted."""

import math
import re

import pytest

import tracer
from tests.support.browser import needs_chromium
from tests.support.documents import formulas
from tracer.writers.html import write_html_blocks

_RICH_TAG = re.compile(r"</?(?:m(?!ain)\w+|svg|g|path|rect|circle|text|wbr)\b[^>]*>")


def stripped(markup):
    """As JupyterLab leaves it: no styles, and only the text of MathML and SVG."""
    assert " hidden>" not in markup, "It drops an attribute that has no value."
    return _RICH_TAG.sub("", re.sub("<style>.*?</style>", "", markup, flags=re.DOTALL))


def equations_in(markup):
    found = re.findall("<div class=equation>.*?</div></div>", stripped(markup))
    return [re.sub("<.*?>", "", equation) for equation in found]


def calculated(side):
    """None for a side in letters."""
    signs = {"−": "-", "×": "*", "^": "**", "log_2": "log2", "√": "sqrt", ")ln": ")*ln"}
    for sign, python in signs.items():
        side = side.replace(sign, python)
    side = re.sub(r"(?<=[\d)])(?<!log2) *(?=[a-z(])", "*", side.strip())
    names = {"log2": math.log2, "sqrt": math.sqrt, "ln": math.log, "exp": math.exp}
    if not set(re.findall(r"[^\W\d]\w*", side)) <= set(names):
        return None
    return eval(side, names)


@pytest.mark.parametrize(
    "make",
    [
        lambda: tracer.boost("co2", max_depth=2),
        lambda: tracer.tree("weather", preset="j48"),
        lambda: tracer.adaboost("loan"),
        lambda: tracer.xgboost("co2"),
    ],
    ids=["boost", "j48", "adaboost", "xgboost"],
)
def test_what_is_left_of_an_equation_gives_its_result(make):
    checked = 0
    for equation in equations_in(make()._repr_html_()):
        _name, *sides = re.split("[=≈]", equation)
        if len(sides) > 1 and (working := calculated(sides[-2])) is not None:
            last_place = 10 ** -len(sides[-1].partition(".")[2]) if "." in sides[-1] else 1e-9
            assert working == pytest.approx(calculated(sides[-1]), abs=0.51 * last_place), equation
            checked += 1
    assert checked >= 5


def test_letters_keep_their_scripts_roots_and_cases():
    left = [" ".join(one.split()) for one in equations_in(write_html_blocks(formulas()))]
    assert left[0] == "L(y,F)=(1/2)(y−F)^2"
    assert left[6] == "σ=√(((∑(y_i −y¯)^2 )/n))"


@needs_chromium
def test_drawings_give_way_to_text_even_beside_a_trusted_cell(open_page):
    markup = tracer.boost("co2", n_estimators=5, max_depth=2)._repr_html_()
    page = open_page(f"<meta charset=utf-8><div id=a>{markup}</div><div id=b>{stripped(markup)}")
    trusted, untrusted = page.locator("#a"), page.locator("#b")
    assert trusted.locator("svg:visible").count() > 0
    assert trusted.locator(".plain:visible, mtext[style]:visible").count() == 0
    assert untrusted.locator(".drawn:visible").count() == 0
    assert "γ₁ = 50.83" in untrusted.locator("pre").first.inner_text()
    assert "((230+75+285+195+85+100)/6)=161.67" in "".join(untrusted.inner_text().split())
