"""Rosters, as teachers type them and platforms export them."""

import shutil
from pathlib import Path

import pytest
from openpyxl import Workbook

import tracer
from tests.coursework.cases import co2
from tests.support.tex import needs_tex
from tracer.basics.warning import TracerWarning
from tracer.coursework import making
from tracer.coursework.platforms.roster import enrol, read_roster, stem_of
from tracer.writers import pdf

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,HW3 (5512)
,,,,,Manual Posting
    Points Possible,,,,,24.00
"Ruiz, Ana",4021,S1,aruiz,A,21.50
"Li, Bo",4022,S2,bli,A,
"Student, Test",4099,,8f3a,A,
"""
BLACKBOARD = """"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"HW3 [Total Pts: 24 Score] |66"
"Ruiz"\t"Ana"\t"aruiz"\t"007"\t""
"Li"\t"Bo"\t"bli"\t""\t"Needs Grading"
"""
NAMES = ["Ana Ruiz", "Bo Li"]


def read(tmp_path, content):
    path = tmp_path / "class.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_roster(path)


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        ("Last,First\nRuiz,Ana\nLi,Bo\n", {}),
        ("Machine learning 101\nName\nAna Ruiz\nBo Li\n", {}),
        ("Students, 2026\n\nName,ID\nAna Ruiz,01\nBo Li,02\n", {"number": "01"}),
        ("sep=,\nname,group\nAna Ruiz,A\nBo Li,B\n", {}),
        ("Name,ID\nAna Ruiz,7.0\nBo Li,8.0\nTotal,\n", {"number": "7"}),
        ("ID,Student\n,Points Possible\n7,Ana Ruiz\n8,Bo Li\n", {"canvas": "7"}),
        ("sep=,\nAna Ruiz\nBo Li\n", {}),
        ("Name;Vorname;Matrikelnummer\nRuiz;Ana;5\nLi;Bo;6\n", {"number": "5"}),
        (
            '"First name","Last name","Email address",Groups\nAna,Ruiz,a@x.org,\nBo,Li,b@x.org,\n',
            {"email": "a@x.org"},
        ),
        (
            '\ufeffIdentifier,"Full name",Grade\nParticipant 17,Ana Ruiz,\nParticipant 18,Bo Li,\n',
            {"participant": "17"},
        ),
        (
            "ID,Vollständiger Name,Bewertung\nTeilnehmer/in17,Ana Ruiz,\nTeilnehmer/in18,Bo Li,\n",
            {"participant": "17"},
        ),
        ("LastName,FirstName,ID,Section\nRuiz,Ana,4021,A\nLi,Bo,4022,A\n", {"canvas": "4021"}),
        (BLACKBOARD.encode("utf-16"), {"username": "aruiz", "number": "007"}),
    ],
)
def test_only_students_are_read_with_their_ids(tmp_path, content, ids):
    people = read(tmp_path, content)
    assert [person.name for person in people] == NAMES and people[0].ids == ids


def test_canvas_s_own_rows_are_no_students(tmp_path):
    ana, bo = read(tmp_path, CANVAS)
    assert (ana.name, bo.name) == ("Ruiz, Ana", "Li, Bo")
    assert ana.ids == {"number": "S1", "username": "aruiz", "canvas": "4021"}


def test_a_workbook(tmp_path):
    book = Workbook()
    for row in (["Week 3"], [], ["Surname", "Forename", "ID"], ["Ruiz", "Ana", 7], ["Li", "Bo", 8]):
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    assert [p.described for p in read_roster(tmp_path / "class.xlsx")] == [
        *("Ana Ruiz (7)", "Bo Li (8)")
    ]


def test_a_title_over_a_bare_list_is_left_out_with_a_warning(tmp_path):
    with pytest.warns(TracerWarning, match="title"):
        assert [p.name for p in read(tmp_path, "Week 3\n\nAna Ruiz\nBo Li\n")] == NAMES


def test_a_table_with_unknown_headings_is_refused(tmp_path):
    with pytest.raises(tracer.TracerError, match="no column of names"):
        read(tmp_path, "Imię,Numer\nAna Ruiz,1\nBo Li,2\n")


def test_namesakes_are_told_apart_and_the_first_keeps_her_sheet(tmp_path):
    path, recipe = tmp_path / "class.csv", co2(tmp_path, n_estimators=1, max_depth=1)
    path.write_text("name,id\nAna Ruiz,1\n")
    tracer.homework(recipe, tmp_path / "hw", roster=path, format="markdown")
    path.write_text("name,id\nAna Ruiz,2\nAna Ruiz,1\n")
    assert [s.stem for s in enrol(read_roster(path))] == ["ana-ruiz-2", "ana-ruiz-1"]
    made = tracer.homework(recipe, tmp_path / "hw", roster=path, format="markdown")
    assert made.students == ("Ana Ruiz (2)", "Ana Ruiz") and not made.warnings


def test_file_names_keep_their_letters():
    names = ["Łukasz Żak", "Søren", "Nguyễn Văn Đức", "Soren"]
    *stems, last = (student.stem for student in enrol(read_roster(names)))
    assert stems == ["lukasz-zak", "soren", "nguyen-van-duc"] and last.startswith("soren-")
    assert stem_of("王伟") != stem_of("王薇") and stem_of("王伟").startswith("wangwei-")


def test_files_keep_the_names_that_the_first_release_gave_them(tmp_path):
    stored = Path(__file__).parents[1] / "stored"
    folder = shutil.copytree(stored / "homework-roster", tmp_path / "hw")
    (stem,) = (path.stem for path in folder.glob("recipes/*"))
    assert stem.startswith("ukasz-")
    assert tracer.check(folder, folder / "keys")["Łukasz"].points == 7
    answers = shutil.copy(folder / "keys" / f"{stem}.csv", tmp_path / "Lukasz.csv")
    assert tracer.check(folder, answers).points == 7
    recipe = co2(tmp_path, n_estimators=1, max_depth=1)
    tracer.homework(recipe, folder, roster=["Łukasz"], format="markdown")
    assert [path.stem for path in folder.glob("recipes/*")] == [stem]


@needs_tex
def test_a_name_that_tex_cannot_set_is_named_before_any_work(tmp_path, monkeypatch):
    find = pdf.find_engine
    monkeypatch.setattr(pdf, "find_engine", lambda name: None if "lua" in name else find(name))
    monkeypatch.setattr(making, "Variants", None)
    with pytest.raises(tracer.TracerError, match=r'cannot set "Nguyễn Văn An" in the roster'):
        tracer.homework(co2(tmp_path), tmp_path / "hw", roster=["Zoë", "Nguyễn Văn An"])
    assert not (tmp_path / "hw").exists()
