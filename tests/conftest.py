"""What every test shares, and the rules that mark tests as slow: pytest -m "not slow"."""

import ast
from collections import defaultdict
from functools import cache

import numpy as np
import pytest

# A test is slow if it needs one of these programs, or if its full name has one of these words.
SLOW_NEEDS = ("pdflatex", "Chromium", "Firefox", "Node.js")
SLOW_WORDS = ("diabetes", "variants")
# So is one that uses one of these names, itself or through a helper in its file.
SLOW_NAMES = {"subprocess", "process", "NotebookClient"}
# These mark a sweep over many seeded inputs. It is slow, but for the first of several cases.
SWEEP_NAMES = {"SEEDS", "seed", "seeds", "seeds_of", "share_accepted", "st"}
# Of any other test, at most so many cases are quick, evenly spread.
QUICK_CASES = 3


@pytest.fixture(autouse=True)
def steady_global_draws():
    """A model without a seed draws from numpy's own generator."""
    np.random.seed(0)


def pytest_configure(config):
    config.addinivalue_line("markers", 'slow: left out of the quick selection, -m "not slow"')


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    cases = defaultdict(list)
    for item in items:
        cases[item.path, item.originalname].append(item)
    for its_cases in cases.values():
        count = quick_count(its_cases)
        quick = {len(its_cases) * step // count for step in range(count)}
        for position, item in enumerate(its_cases):
            if position not in quick or needs_slow_program(item):
                item.add_marker(pytest.mark.slow)


def quick_count(cases):
    names, full_name = names_used(cases[0]), cases[0].nodeid.partition("[")[0]
    if names & SLOW_NAMES or any(word in full_name for word in SLOW_WORDS):
        return 0
    return min(len(cases) - 1, 1) if names & SWEEP_NAMES else QUICK_CASES


def needs_slow_program(item):
    reasons = (mark.kwargs.get("reason", "") for mark in item.iter_markers("skipif"))
    return any(need in reason for reason in reasons for need in SLOW_NEEDS)


def names_used(item):
    """The names in a test's code, and in that of the helpers and fixtures of its own file."""
    names, waiting = set(), [item.originalname]
    while waiting:
        if (name := waiting.pop()) not in names:
            names.add(name)
            waiting += definitions_in(item.path).get(name, ())
    return names


@cache
def definitions_in(path):
    """The names that each function or class of a file uses."""
    return {
        definition.name: [
            node.id if isinstance(node, ast.Name) else node.arg
            for node in ast.walk(definition)
            if isinstance(node, ast.Name | ast.arg)
        ]
        for definition in ast.parse(path.read_bytes()).body
        if isinstance(definition, ast.FunctionDef | ast.ClassDef)
    }
