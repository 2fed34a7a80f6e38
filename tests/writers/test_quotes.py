"""Our own quotes are curled where type is set, and those in users' names never are."""

from html import unescape

import pandas as pd
import pytest

import tracer
from tracer.basics.quotes import curled
from tracer.basics.sentences import _
from tracer.document.blocks import Column, Document, Row, Section, Step, Table
from tracer.writers.html import write_html
from tracer.writers.latex import write_latex

NAMES = ['15" ou 17"', '"big" screen', "5'11\"", "L'Oréal's"]


def as_latex(name):
    return name.replace('"', r"\textquotedbl{}").replace("'", r"\textquotesingle{}")


@pytest.mark.parametrize("name", NAMES)
def test_a_name_keeps_its_quotes_inside_ours(name):
    table = pd.DataFrame({name: ["a", "b", "c"] * 2, "y": [name, "other", "other"] * 2})
    trace = tracer.tree(table, "y", preset="id3")
    html, latex = trace.to_html(), trace.to_latex()
    assert f"Split on “{name}”." in html
    assert "A node’s entropy" in html
    assert "A node’s entropy" in latex
    assert f"“{as_latex(name)}”" in " ".join(latex.split())
    assert f'We split on "{name}", which has' in trace.to_text()
    escaped = name.replace('"', r"\"").replace("'", r"\'")
    assert rf"We split on \"{escaped}\", which has" in trace.to_markdown()
    for typeset in (html, latex):
        assert typeset.count("“") == typeset.count("”")
        assert curled(name) == name or curled(name) not in typeset


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ('Say "why" (or "how"), it\'s fine.', "Say “why” (or “how”), it’s fine."),
        ('A 15" or 17" screen', 'A 15" or 17" screen'),
        ('The "15" ou 17"" column', 'The "15" ou 17"" column'),
        ("He is 5'11\".", "He is 5'11\"."),
    ],
)
def test_in_a_teachers_prose_only_whole_pairs_are_curled(typed, expected):
    assert curled(typed) == expected


def test_a_cell_has_our_quotes_curled_and_a_users_as_typed():
    ours = tuple(_('For "{test}":', test='size = 5"').parts())
    table = Table((Column(("Method",), "left"),), (Row((ours,)), Row((('a "big" one',),))))
    document = Document("", (Section("", (Step("cells", (), (table,)),)),))
    latex, page = write_latex(document), unescape(write_html(document))
    assert 'For “size = 5"”:' in page and 'a "big" one' in page
    assert latex.count(r"\textquotedbl{}") == 3
