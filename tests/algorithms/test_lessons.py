"""A lesson holds only what a student would find in the book."""

import ast
import re

import pytest

from tests.support.command import ROOT

LESSONS = sorted(set((ROOT / "tracer" / "algorithms").glob("[!_]*.py")))
BOOKKEEPING = re.compile(
    r"\bgivens?\b|address|convention|scikit|sklearn|TracerError|\braise\b", re.I
)
SCREEN = 32


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_is_short_and_leaves_the_bookkeeping_to_its_recorder(path):
    source = path.read_text(encoding="utf-8")
    assert BOOKKEEPING.findall(source) == []
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    assert functions
    assert max(function.end_lineno - function.lineno for function in functions) < SCREEN
