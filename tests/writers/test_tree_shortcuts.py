"""Our quick branches and leaves look like those that plain TikZ draws."""

import re
import subprocess

import numpy as np

import tracer
from tests.support.tex import needs_tex
from tracer.writers.pdf import compile_pdf

BRANCH = re.compile(r"\\tracerbranch\{(\w+)\}\((\S+), (\S+), (\S+)\)\{(\w+)\}")
PLAIN = (
    r"\\draw (\1.south) |- (\2, \3) -- "
    r"node[fill=white, inner sep=0.05em, font=\\footnotesize\\itshape] {\\strut \5} (\2, \4);"
)
OUTLINE = r"/utils/exec=\let\pgfpathrectanglecorners\tracerrounded"


def pixels(source):
    command = ["pdftoppm", "-gray", "-r", "100", "-"]
    run = subprocess.run(command, input=compile_pdf(source), capture_output=True, check=True)
    return np.frombuffer(run.stdout, np.uint8).astype(int)


@needs_tex
def test_a_tree_looks_as_it_would_in_plain_tikz():
    ours = tracer.tree("co2", max_depth=2).to_latex()
    plain, branches = BRANCH.subn(PLAIN, ours.replace(OUTLINE, "rounded corners=0.4em"))
    assert branches == 6 and OUTLINE in ours
    assert np.count_nonzero(abs(pixels(ours) - pixels(plain)) > 64) < 20
