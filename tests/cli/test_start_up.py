"""What a plain command leaves unimported, since each module adds to every start."""

import subprocess
import sys

import pytest

PROGRAM = """import atexit, sys, tracer.cli
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
tracer.cli.main()"""
PACKAGES = "pandas sklearn matplotlib wcwidth tabulate tomllib statistics pathlib numpy.ma"
OWN = """coursework storage fitted views.trace writers.latex writers.html languages.reading
    data.counted data.new_rows libraries.weka libraries.xgboost engine.folds
    scoring.c45 scoring.fractional steps.divided steps.estimates steps.links steps.pruning
    narration.common.validation narration.tree.c45
    narration.tree.missing narration.tree.mixing narration.tree.pruning"""


def imported_by(command):
    words = [sys.executable, "-c", PROGRAM, *command.split()]
    return set(subprocess.run(words, capture_output=True, text=True, check=True).stderr.split())


@pytest.mark.parametrize("command", ["tree co2", "boost co2", "adaboost loan", "forest co2"])
def test_a_plain_run_imports_nothing_that_only_other_runs_need(command):
    modules = imported_by(command)
    assert "tracer.writers.text" in modules
    assert modules & {*PACKAGES.split(), *(f"tracer.{name}" for name in OWN.split())} == set()
    assert ("numpy.random" in modules) == command.startswith("forest")


def test_the_version_needs_no_numpy():
    modules = imported_by("--version")
    assert "click" in modules
    assert "numpy" not in modules
