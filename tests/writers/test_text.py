import re
import subprocess
import sys

import pytest

from tests.support.documents import (
    AWKWARD,
    awkward,
    chain,
    document_of,
    fit_chart,
    formulas,
    grid,
    homework,
    lesson,
    long_mean,
    oversized,
    table_of,
)
from tracer.document.blocks import Paragraph
from tracer.writers.characters import display_width
from tracer.writers.text import write_step, write_text


def test_a_step_reads_like_a_blackboard():
    assert write_step(lesson().sections[1].steps[0]) == (
        "  Root: rows 1–6, MSE 6363.89\n"
        "  Split                 Yes        No     MSE yes   MSE no  Reduction\n"
        "  ───────────────────────────────────────────────────────────────────\n"
        "  Car type = 2 Door     1,4,6      2,3,5  3016.67  9355.56     177.78\n"
        "▶ Fuel type = Gasoline  1,3,4      2,5,6  1372.22   105.56    5625.00\n"
        "  Cylinders ≤ 7         1,2,4,5,6  3      3986.00     0.00    3042.22\n"
        "\n"
        "    Δ = 6363.89 − (3/6 × 1372.22 + 3/6 × 105.56) = 5625.00\n"
    )


def test_a_tree_hangs_from_its_root():
    assert write_step(lesson().sections[1].steps[2]).splitlines()[1:] == [
        "  Fuel type = Gasoline?",
        "  ├─ yes: Car type = 2 Door?",
        "  │   ├─ yes: γ₁ = 50.83  [2 rows]",
        "  │   └─ no:  γ₂ = 123.33  [2 rows]",
        "  └─ no:  γ₃ = −75.00  [2 rows]",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
@pytest.mark.parametrize("width", [30, 40, 60, 80, 120])
def test_no_line_is_wider_than_the_terminal(width, encoding):
    for document in (lesson(), oversized(), awkward()):
        lines = write_text(document, width=width, encoding=encoding).splitlines()
        assert [line for line in lines if display_width(line) > width] == []


@pytest.mark.parametrize("width", [30, 80])
def test_a_narrow_terminal_cuts_no_digit(width):
    text = write_text(document_of(grid(3, 13), long_mean()), width=width)
    figures = set(re.findall(r"\d+\.\d+", text))
    assert {f"{row}.{column:02}34" for row in (1, 2, 3) for column in range(1, 13)} <= figures
    assert {f"{100 + n}.25" for n in range(30)} <= figures


def test_each_part_of_a_split_table_repeats_the_first_column():
    headers = [
        line
        for line in write_text(document_of(grid(3, 13)), width=60).splitlines()
        if "feature" in line
    ]
    assert len(headers) > 1
    assert all(line.split()[0] == "Row" for line in headers)


def test_a_very_deep_tree_keeps_every_leaf():
    text = write_text(document_of(chain(200)), width=80)
    assert set(re.findall(r"\d+\.25", text)) == {f"{level}.25" for level in range(200)}


def test_punctuation_comes_out_as_typed():
    table = table_of(["Value"], [(text,) for text in AWKWARD])
    assert [
        line.strip() for line in write_text(document_of(table)).splitlines()[-len(AWKWARD) :]
    ] == list(AWKWARD)


def test_columns_line_up_by_display_width():
    table = table_of(
        ["Sky", "n"], [(text, "1") for text in ("café", "cafe\u0301", "≤5", "α", "晴れ")]
    )
    assert write_text(document_of(table)).splitlines()[-5:] == [
        "  café  1",
        "  café  1",
        "  ≤5    1",
        "  α     1",
        "  晴れ  1",
    ]


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437", "latin-1", "shift_jis"])
def test_a_console_gets_only_characters_that_it_has(encoding):
    for document in (lesson(), document_of(*formulas(), Paragraph(("café ≤5 α 晴れ",)))):
        text = write_text(document, encoding=encoding)
        assert text.encode(encoding).decode(encoding) == text


def test_symbols_are_spelt_out_in_ascii():
    text = write_text(document_of(*formulas(), Paragraph(("café ≤5 α 晴",))), encoding="ascii")
    assert "r_i = -dL(y_i, F)/dF = y_i - F_(m-1)(x_i)" in text
    assert r"cafe <=5 alpha \u6674" in text


def test_escape_codes_in_a_cell_cannot_steer_the_terminal():
    table = table_of(["\x1b[2J"], [("\x1b[31mred",), ("two\nlines",), ("\u202eabc",)])
    text = write_text(document_of(table))
    assert all(spelt in text for spelt in (r"\x1b[2J", r"\x1b[31mred", r"two\nlines", r"\u202eabc"))
    assert "\x1b" not in text


def test_colour_changes_nothing_else():
    coloured = write_text(lesson(), colour=True)
    assert "\x1b[32m▶ Fuel type" in coloured
    assert re.sub("\x1b\\[\\d+m", "", coloured) == write_text(lesson())


def test_an_empty_cell_is_a_blank_to_fill_in():
    assert write_text(homework(1)).count("75    ______") == 3


def test_charts_are_left_out():
    words = Paragraph(("Words.",))
    assert write_text(document_of(words, fit_chart())) == write_text(document_of(words))


def test_importing_the_text_writer_loads_no_heavy_library():
    code = "import sys, tracer.writers.text; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"tabulate", "wcwidth", "pandas", "matplotlib"} & set(loaded.stdout.split())
