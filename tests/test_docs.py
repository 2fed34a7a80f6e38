"""The manual's examples run as written, and print the lines that it shows."""

import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.tex import needs_tex
from tracer.algorithms.gradient_boosting import gradient_boosting

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Every other page must work for someone who has installed the package, and has no such folder.
NEED_EXAMPLES = ("missing.md", "questions.md")


def name(page):
    return page.name


def squeezed(text):
    return " ".join(text.split())


def run_command(command, shown, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "COLUMNS": "100", "PYTHONUTF8": "1"}
    done = subprocess.run(
        ["bash", "-c", command],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    is_shown_failing = done.stderr and any(
        squeezed(line) in squeezed(done.stderr) for line in shown
    )
    assert done.returncode == 0 or is_shown_failing, f"{command}\n{done.stderr}"
    for line in shown:
        assert squeezed(line) in squeezed(done.stdout + done.stderr), f"{command}\n{line}"


def commands(block):
    """Each command, with its continuation lines, and the output shown under it."""
    for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, *shown = re.split(r"(?<!\\)\n", entry)
        yield command, [line for line in shown if line.strip() not in ("", "…", "...")]


def with_examples(page):
    marks = [needs_tex] if ".pdf" in page.read_text(encoding="utf-8") else []
    return pytest.param(page, marks=marks, id=page.name)


def blocks(page):
    """Those to run, and those that the reader is told to save "as `name`:"."""
    pattern = r"(?:\bas\s`([\w./-]+)`:\n\n)?^```(\w*)\n(.*?)^```"
    found = re.findall(pattern, page.read_text("utf-8"), re.S | re.M)
    return [block for block in found if block[0] or block[1] in ("console", "python")]


@pytest.mark.parametrize("page", [with_examples(page) for page in PAGES if blocks(page)])
def test_the_examples_run(page, tmp_path, monkeypatch):
    if page.name in NEED_EXAMPLES:
        shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for file, language, block in blocks(page):
        if file:
            Path(file).parent.mkdir(exist_ok=True)
            Path(file).write_text(block, encoding="utf-8")
        elif language == "python":
            exec(block, names)
        else:
            for command, shown in commands(block):
                run_command(command, shown, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_readme_shows_pictures_that_exist():
    pictures = re.findall(r'<img src="(.*?)"', PAGES[0].read_text("utf-8"))
    assert pictures and all((ROOT / picture).exists() for picture in pictures)


def test_the_readme_shows_the_lesson_as_it_is():
    assert f"```py\n{inspect.getsource(gradient_boosting)}```" in PAGES[0].read_text("utf-8")
