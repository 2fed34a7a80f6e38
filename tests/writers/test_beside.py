"""Panels side by side, and blocks under no heading."""

import pytest

from tests.support.documents import document_of, grid, loss_chart, short_equations, tree_of
from tests.support.tex import compile_and_check, needs_tex
from tracer.document.blocks import Paragraph, side_by_side
from tracer.writers.characters import display_width
from tracer.writers.html import write_html_blocks
from tracer.writers.latex import write_beamer, write_latex
from tracer.writers.markdown import write_markdown_blocks
from tracer.writers.terminal import unstyled
from tracer.writers.text import write_text_blocks

PAIR = side_by_side(tree_of(2), [grid(3, 3), Paragraph(("Words that wrap to the panel. " * 3,))])
TOO_WIDE = side_by_side(tree_of(4), grid(3, 9))


def share_a_line(text, *words):
    return any(all(word in line for word in words) for line in text.splitlines())


def test_the_terminal_sets_panels_beside_each_other_only_where_they_fit():
    wide = write_text_blocks([PAIR], width=80)
    assert share_a_line(wide, "Cylinders", "feature2")
    assert wide.count("[2 rows]") == 2
    assert max(map(display_width, wide.splitlines())) <= 80
    assert unstyled(write_text_blocks([PAIR], width=80, colour=True)) == wide
    stacked = write_text_blocks([block for panel in PAIR.panels for block in panel], width=50)
    assert write_text_blocks([PAIR], width=50) == stacked


def test_a_panel_that_the_terminal_cannot_show_takes_no_room():
    beside = side_by_side(loss_chart(), grid(2, 2), [])
    assert write_text_blocks([beside, side_by_side()]) == write_text_blocks([grid(2, 2)])


@pytest.mark.parametrize(("width", "lines"), [(200, 1), (80, 2), (50, 3), (30, 6)])
def test_short_equations_share_lines(width, lines):
    text = write_text_blocks([side_by_side(*short_equations())], width=width)
    assert len(text.splitlines()) == lines


def test_markdown_and_html_keep_each_panel_whole():
    assert write_markdown_blocks([PAIR]).count("<td") == 2
    assert write_markdown_blocks([grid(3, 3)]) in write_markdown_blocks([PAIR])
    assert "<td" not in write_markdown_blocks([TOO_WIDE])
    assert write_markdown_blocks([side_by_side(*short_equations())]).count("$$") == 2
    assert "<div class=beside><div><div class=drawn " in write_html_blocks([PAIR])


@needs_tex
@pytest.mark.parametrize("write", [write_latex, write_beamer])
def test_latex_sets_panels_beside_each_other_only_where_they_fit(write):
    source = write(document_of(PAIR, side_by_side(*short_equations()), TOO_WIDE, side_by_side()))
    assert source.count(r"\tracerpanel{0") == 2
    text = compile_and_check(source)
    assert share_a_line(text, "Cylinders", "feature2")
    assert share_a_line(text, "0.15", "0.25", "0.35")
