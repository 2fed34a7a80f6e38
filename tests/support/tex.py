"""Compiling LaTeX in tests."""

import os
import re
import shutil
import subprocess

import pytest

from tracer.writers.pdf import find_engine, typeset

_IS_INSTALLED = bool(find_engine() and shutil.which("pdftotext"))

# In CI the test runs regardless, and fails for want of TeX.
needs_tex = pytest.mark.skipif(
    not _IS_INSTALLED and not os.environ.get("CI"),
    reason="needs pdflatex and pdftotext "
    "(Debian: texlive-latex-recommended texlive-pictures lmodern poppler-utils)",
)


def compile_and_check(source, least_scale=0.7):
    """The PDF's text, with a form feed after each page.

    An error or an overfull box fails, and so does a box that TeX had to shrink too far.
    """
    result = typeset(source)
    faults = re.findall(r"^(?:Overfull \\[hv]box|Missing character).*", result.log, re.MULTILINE)
    scales = re.finditer(r"^Tracer: scaled by ([\d.]+).*", result.log, re.MULTILINE)
    faults += [found[0] for found in scales if float(found[1]) < least_scale]
    assert not faults, "\n".join(faults)
    command = ["pdftotext", "-layout", "-enc", "UTF-8", "-", "-"]
    return subprocess.run(
        command, input=result.pdf, capture_output=True, check=True
    ).stdout.decode()
