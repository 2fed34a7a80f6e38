"""A sheet that was handed out is never lost, and a run is all or nothing."""

import errno
import os
import shutil
from itertools import count
from pathlib import Path

import pytest

import tracer
from tests.coursework.cases import co2
from tracer.basics import files

STORED = Path(__file__).parents[1] / "stored"


def make(tmp_path, homework=None, **options):
    recipe = co2(tmp_path, n_estimators=1, max_depth=1, homework=homework or {})
    return tracer.homework(recipe, tmp_path / "hw", format="markdown", **options)


def contents(folder):
    paths = folder.rglob("*")
    return {p.relative_to(folder).as_posix(): p.is_file() and p.read_bytes() for p in paths}


def test_another_seed_says_so_and_keeps_the_earlier_edition(tmp_path):
    first = contents(make(tmp_path, variants=3).folder)
    made = make(tmp_path, variants=2, seed=1)
    (warning,) = made.warnings
    assert str(made.folder / "earlier" / "1") in warning
    assert contents(made.folder / "earlier" / "1") == first
    assert not (made.folder / "recipes" / "variant-003.toml").exists()
    second = (made.folder / "sheets" / "variant-001.md").read_bytes()
    make(tmp_path, variants=2, seed=2)
    assert (made.folder / "earlier" / "2" / "sheets" / "variant-001.md").read_bytes() == second


def test_new_words_points_or_students_make_no_new_edition(tmp_path):
    make(tmp_path, variants=2)
    made = make(tmp_path, {"title": "Week 4", "points": 2, "tolerance": 0.5}, variants=3)
    assert not made.warnings and not (made.folder / "earlier").exists()


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_run_cut_short_changes_nothing(tmp_path, monkeypatch, error, step):
    before, real = contents(make(tmp_path, variants=1).folder), getattr(os, step)
    for turn in (0, 5, 8, 11):
        calls = count()

        def failing(*arguments, turn=turn, calls=calls):
            real(*arguments)
            if next(calls) == turn:
                raise error

        monkeypatch.setattr(os, step, failing)
        with pytest.raises((KeyboardInterrupt, tracer.TracerError)):
            make(tmp_path, variants=1, seed=1)
        assert contents(tmp_path / "hw") == before


def test_a_folder_that_cannot_be_written_changes_nothing(tmp_path, monkeypatch):
    real = files.write_draft

    def refusing(draft, path, content):
        if path.parent.name == "recipes":
            raise PermissionError(errno.EACCES, "Permission denied")
        real(draft, path, content)

    monkeypatch.setattr(files, "write_draft", refusing)
    with pytest.raises(tracer.TracerError, match=r"recipes.*permission denied. Nothing was"):
        make(tmp_path, variants=1)
    assert not (tmp_path / "hw").exists()


def test_a_record_names_nothing_outside_its_folder(tmp_path):
    folder = shutil.copytree(STORED / "homework-folder", tmp_path / "hw")
    record = folder / ".tracer-homework.json"
    record.write_text(record.read_text().replace("all-sheets.md", "../mine.txt"))
    (tmp_path / "mine.txt").write_text("mine")
    make(tmp_path, variants=1, seed=1, force=True)
    assert (tmp_path / "mine.txt").read_text() == "mine"


def test_each_script_is_marked_against_the_edition_that_it_answers(tmp_path):
    folder, handed_in = make(tmp_path, variants=3).folder, tmp_path / "in"
    shutil.copytree(folder / "keys", handed_in, ignore=shutil.ignore_patterns("*.md"))
    make(tmp_path, variants=2, seed=1)
    shutil.copy(folder / "keys" / "variant-002.csv", handed_in)
    grades = tracer.check(folder, handed_in)
    assert len(grades) == 3 and all(r.points == r.possible for r in grades.values())
    assert {name for name, r in grades.items() if "earlier" in "".join(r.flags)} == {
        *("Variant 001", "Variant 003")
    }
    one = tracer.check(folder, handed_in / "variant-001.csv")
    assert one.points == one.possible


def test_a_template_tells_its_edition_when_the_answers_cannot(tmp_path):
    folder = make(tmp_path, variants=1).folder
    template = shutil.copy(folder / "answers" / "variant-001.xlsx", tmp_path / "mine.xlsx")
    make(tmp_path, variants=1, seed=1)
    assert "earlier" in tracer.check(folder, template).flags[0]
    assert not tracer.check(folder, folder / "answers" / "variant-001.xlsx").flags


def test_a_class_sheet_and_variants_may_replace_each_other(tmp_path):
    folder, handed_in = make(tmp_path, variants=1).folder, tmp_path / "in"
    handed_in.mkdir()
    shutil.copy(folder / "keys" / "variant-001.csv", handed_in)
    assert "earlier" in make(tmp_path).warnings[0] and not (folder / "recipes").exists()
    shutil.copy(folder / "key.csv", handed_in / "ana.csv")
    for _ in range(2):
        grades = tracer.check(folder, handed_in)
        assert set(grades) == {"Variant 001", "ana"}
        assert all(report.points == report.possible for report in grades.values())
        make(tmp_path, variants=1, seed=1)
    assert not (folder / "recipe.toml").exists()


def test_a_stored_folder_with_two_editions_is_marked_by_id(tmp_path):
    folder = STORED / "homework-editions"
    for edition in (folder, folder / "earlier" / "1"):
        answers = shutil.copy(edition / "keys" / "ruiz-ana.csv", tmp_path / "x_4021_8_a.csv")
        report = tracer.check(folder, answers)
        assert (report.name, report.points, report.possible) == ("Ruiz, Ana", 3, 3)
