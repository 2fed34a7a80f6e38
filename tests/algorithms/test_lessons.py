"""A lesson holds only what a student would find in the book."""

import ast
import re

import pytest

from tests.support.command import ROOT

LESSONS = sorted(set((ROOT / "tracer" / "algorithms").glob("[!_]*.py")))
BOOKKEEPING = re.compile(
    r"\bgivens?\b|assumed|address|convention|TracerError|\braise\b|\bassert\b"
    r"|\.settings\b|\.problem\b|preset|scikit|sklearn|weka|j48|rpart|tolerance"
    r"|min_samples|min_impurity|max_leaf",
    re.I,
)
# A lesson has its recorder, arithmetic, formulas, records and other lessons, and no more.
MAY_IMPORT = re.compile(r"tracer\.(algorithms|engine|scoring|steps|basics\.(arithmetic|kinds))\b")
SCREEN = 32


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_is_short_and_leaves_the_bookkeeping_to_its_recorder(path):
    source = path.read_text(encoding="utf-8")
    assert BOOKKEEPING.findall(source) == []
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    assert functions
    assert max(function.end_lineno - function.lineno for function in functions) < SCREEN


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_knows_no_margin_and_no_layer_but_its_recorders(path):
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
    own = [node for node in imports if node.module.startswith("tracer")]
    assert [node.module for node in own if not MAY_IMPORT.match(node.module)] == []
    # A margin is a constant, which is either imported or written out.
    assert [alias.name for node in own for alias in node.names if alias.name.isupper()] == []
    numbers = [node.value for node in nodes if isinstance(node, ast.Constant)]
    assert [number for number in numbers if isinstance(number, float)] == []
