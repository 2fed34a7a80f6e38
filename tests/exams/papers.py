"""Setting an exam in a test, and reading its Markdown back as a marker would."""

import re
import tomllib
from fractions import Fraction

import tomli_w

import tracer
from tests.support.command import ROOT

EXAMPLES = ROOT / "examples"
FINAL = EXAMPLES / "exam" / "final.toml"


def example(name, **keys):
    return {"recipe": str(EXAMPLES / f"{name}.toml"), **keys}


def exam_file(folder, *exercises, **keys):
    """An exercise that has an algorithm is a recipe, and gets a file of its own."""
    entries = []
    for number, exercise in enumerate(exercises):
        if "algorithm" in exercise:
            (folder / f"{number}.toml").write_text(tomli_w.dumps(exercise), encoding="utf-8")
        entries.append(f"{number}.toml" if "algorithm" in exercise else exercise)
    path = folder / "final.toml"
    path.write_text(tomli_w.dumps({**keys, "exercises": entries}), encoding="utf-8")
    return path


def set_exam(folder, *exercises, **keys):
    return tracer.exam(exam_file(folder, *exercises, **keys), folder / "out", format="markdown")


def text_of(made, stem="exam"):
    return (made.folder / f"{stem}.md").read_text(encoding="utf-8").replace("\u00a0", " ")


def table_in(made, stem):
    return tomllib.loads((made.folder / "recipes" / f"{stem}.toml").read_text("utf-8"))["data"]


def rows_in(text):
    lines = (line for line in text.splitlines() if line.startswith("|"))
    return [[cell.strip() for cell in line.strip("|").split(" | ")] for line in lines]


def marks(text):
    return Fraction(text.replace("½", ".5"))


def parts_in(scheme):
    """For each exercise, each part's total and its lines as (text, kind of mark, marks)."""
    exercises = []
    for section in scheme.split("\n## ")[1:]:
        parts = {}
        for letter, text, mark, total in (row for row in rows_in(section)[2:] if len(row) == 4):
            if letter:
                lines = []
                parts[letter.strip("*()")] = marks(total), lines
            if found := re.fullmatch(r"([MA]?) ?([\d½]+)", mark):
                lines.append((text, found[1], marks(found[2])))
        exercises.append(parts)
    return exercises
