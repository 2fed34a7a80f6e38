import re

import pytest

from tests.support.documents import (
    AWKWARD,
    ONE,
    document_of,
    fit_chart,
    lesson,
    long_mean,
    table_of,
)
from tracer.basics.expressions import Words
from tracer.document.blocks import Code, Equation, Paragraph, TreeDiagram, TreeNode
from tracer.writers.markdown import write_markdown


def body(*blocks):
    return write_markdown(document_of(*blocks)).removeprefix("# Title\n\n## Section\n").strip()


def test_a_lesson_has_headings_maths_tables_and_trees():
    text = write_markdown(lesson())
    assert text.startswith(
        "# Gradient boosting\n\nSix cars, two rounds\n\n## Start\n\n### The data"
    )
    assert "$$\nF_0 = \\frac{230 + 75 + 285 + 195 + 85 + 100}{6} = 161.67\n$$" in text
    assert "### The tree $h_1$\n\n```text\nFuel type = Gasoline?\n|-- yes: Car type" in text
    assert r"> Tie: \"Car type\"" in text


def test_a_table_aligns_its_columns_and_marks_the_choice():
    table = table_of(["Split", "Gain"], [("a", "-0.50"), ("晴れ", "")], chosen=1)
    assert body(table).splitlines() == [
        "| Split                   |         Gain |",
        "| :---------------------- | -----------: |",
        r"| $\blacktriangleright$ a |        -0.50 |",
        r"| 晴れ                    | \_\_\_\_\_\_ |",
    ]


@pytest.mark.parametrize("text", AWKWARD)
def test_every_special_character_in_a_cell_is_escaped(text):
    cell = body(table_of(["Value"], [(text,)])).splitlines()[-1][1:-1].strip()
    assert re.sub(r"\\(.)", r"\1", cell) == text
    assert not set(re.sub(r"\\.", "", cell)) & set("\\`*_[]<>|$~&#")


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("- a", r"\- a"),
        ("1. a", r"1\. a"),
        ("    a", "a"),
        ("1.5 a", "1.5 a"),
        ("a\n# b", r"a\\n\# b"),
    ],
)
def test_a_paragraph_never_turns_into_another_block(text, source):
    assert body(Paragraph((text,))) == source


def test_a_name_that_maths_would_garble_is_written_as_text():
    assert body(Paragraph((Words("pay_%"),))) == r"pay\_%"
    assert body(Equation(Words("$5"), result=ONE)) == "```text\n$5 = 1\n```"


def test_backticks_cannot_close_a_fence():
    assert body(TreeDiagram(TreeNode("root", ("```",)))) == "````text\n```\n````"
    assert body(Paragraph((Code("`a`"),))) == "`` `a` ``"


def test_a_long_sum_is_broken_into_aligned_lines():
    lines = body(long_mean()).splitlines()
    assert lines[1] == r"\begin{aligned}"
    assert sum(line.endswith("\\\\") for line in lines) > 3


def test_charts_are_left_out():
    assert body(fit_chart()) == ""


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Cylinders ≤ 5", r"Cylinders $\le$ 5"),
        ("≤2.5.", r"$\le\text{2.5}$."),
        ("F₁", r"$\text{F}{} _ {1}$"),
        ("καιρός, α", r"καιρός, $\alpha$"),
        ("温度很高", "温度很高"),
    ],
)
def test_a_sign_in_prose_is_maths_and_a_foreign_word_is_not(text, source):
    assert body(Paragraph((text,))) == source
