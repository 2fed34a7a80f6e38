"""Weka's J48, from Debian's package. One Java process grows all the trees."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

JAR = Path("/usr/share/java/weka.jar")
SAMPLES = Path("/usr/share/doc/weka/examples")

# In CI the test runs regardless, and fails for want of Weka.
needs_weka = pytest.mark.skipif(
    not (JAR.exists() and SAMPLES.exists() and shutil.which("javac")) and not os.environ.get("CI"),
    reason="needs Weka and a Java compiler (Debian: weka default-jdk-headless)",
)

_LEAF = re.compile(r": ([^:]+) \(([\d.]+)(?:/([\d.]+))?\)$")


class Grown(NamedTuple):
    """`lines` are the tree as Weka prints it, less the `weights`: each leaf's, and its mistakes."""

    lines: list[str]
    weights: list[float]
    shares: list[list[float]]


def j48_trees(jobs):
    """Each job is an ARFF file and J48's options."""
    program = Path(__file__).with_name("J48Trees.java")
    arguments = [str(part) for job in jobs for part in job]
    command = ["java", "-XX:TieredStopAtLevel=1", "-cp", JAR, program, *arguments]
    parts = subprocess.run(command, capture_output=True, check=True, text=True).stdout.split("\f")
    return [_read(*pair) for pair in zip(parts[:-1:2], parts[1::2], strict=True)]


def _read(printed, shares):
    lines = list(filter(None, printed.partition("Number of Leaves")[0].splitlines()[2:]))
    leaves = filter(None, map(_LEAF.search, lines))
    weights = [float(figure or 0) for leaf in leaves for figure in leaf.groups()[1:]]
    return Grown([_LEAF.sub(r": \1", line) for line in lines], weights, json.loads(shares))
