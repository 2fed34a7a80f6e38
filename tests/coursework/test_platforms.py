"""From a platform's download to its gradebook, and the feedback that goes back."""

import csv
import io
import zipfile

import pytest
from openpyxl import load_workbook

import tracer
from tests.coursework.cases import co2, read_csv
from tests.support.command import command, refusal
from tracer.coursework.platforms import downloads

SMALL = {"n_estimators": 1, "max_depth": 1, "homework": {"questions": ["init", "residuals"]}}
MOODLE = (
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade",'
    '"Last modified (grade)","Feedback comments"\r\n'
)
CANVAS = (
    "Student,ID,SIS Login ID,Section,HW2 (5400),HW3 (5512),Current Score\n"
    "    Points Possible,,,,10.00,3.00,(read only)\n"
)
CLASS = [("Ana", "Ruiz"), ("Ana", "Ruiz"), ("Seán", "O'Neil"), ("Bo", "Li")]


def moodle_line(n, first, last, grade=""):
    return (
        f'"Participant {n}","{first} {last}",s{n}@x.org,"Sent,  late",{grade},3.00,-,"a\r\nb"\r\n'
    )


def canvas_line(n, first, last, grade=""):
    return f'"{last}, {first}",{n},s{n},A,7.50,{grade},75\n'


def moodle_file(n, first, last):
    return f"{first} {last}_{n}_assignsubmission_file/answers.csv".replace("'", "")


def canvas_file(n, first, last):
    return f"{last}{first}_{n}_{n + 88000}_answers.csv".replace("'", "").lower()


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def points(grades):
    return {name: report.points for name, report in grades.items()}


def keys_of(folder):
    return {path.stem: path.read_bytes() for path in (folder / "keys").glob("*.csv")}


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    """The folder, and the keys in the order of CLASS, whose IDs count from 1."""
    place = tmp_path_factory.mktemp("class")
    lines = (canvas_line(n, *name) for n, name in enumerate(CLASS, 1))
    (place / "class.csv").write_text(CANVAS + "".join(lines), "utf-8")
    made = tracer.homework(
        co2(place, **SMALL), place / "hw3", roster=place / "class.csv", format="markdown"
    )
    keys = keys_of(made.folder)
    return made.folder, [keys[s] for s in ("ruiz-ana-s1", "ruiz-ana-s2", "o-neil-sean", "li-bo")]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    place = tmp_path_factory.mktemp("shared")
    folder = tracer.homework(co2(place, **SMALL), place / "hw3", format="markdown").folder
    return folder, (folder / "key.csv").read_bytes()


@pytest.mark.parametrize(
    ("header", "line", "file"),
    [(MOODLE, moodle_line, moodle_file), (CANVAS, canvas_line, canvas_file)],
    ids=["moodle", "canvas"],
)
def test_a_class_of_120_from_roster_to_upload(tmp_path, monkeypatch, header, line, file):
    monkeypatch.chdir(tmp_path)
    names = [(first, f"Name{n}") for first in ("Ana", "Łukasz", "Zoë") for n in range(40)]
    people = [(n, *name) for n, name in enumerate(names, 100)]
    (tmp_path / "worksheet.csv").write_bytes((header + "".join(line(*p) for p in people)).encode())
    recipe = co2(tmp_path, **SMALL)
    made = command("homework", recipe, "--roster=worksheet.csv", "--format=markdown", "-o", "hw3")
    assert made.status == 0 and "120 variants" in made.out

    keys, files, expected = keys_of(tmp_path / "hw3"), {}, header
    for n, first, last in people:
        words = [{"Łukasz": "lukasz", "Zoë": "zoe"}.get(first, "ana"), last.lower()]
        key = keys.get("-".join(words)) or keys["-".join(words[::-1])]
        # Every tenth hands in nothing, and the next only the first answer.
        if n % 10:
            files[file(n, first, last)] = b"\n".join(key.split(b"\n")[:2]) if n % 10 == 1 else key
        grade = "2.50" if n == 111 else {0: "", 1: "1.00"}.get(n % 10, "3.00")
        expected += line(n, first, last, grade)
    zipped(tmp_path / "download.zip", files)
    student = "s111@x.org" if header == MOODLE else "111"
    (tmp_path / "fixes.csv").write_text(f"student,question,points,comment\n{student},2,1.5,Seen\n")
    typed = "check hw3 download.zip --gradebook worksheet.csv -o upload.csv "
    status, out, err = command(*f"{typed} --feedback feedback.zip --overrides fixes.csv".split())
    assert (status, err) == (0, "") and "108 of 120" in out
    assert (tmp_path / "upload.csv").read_bytes() == expected.encode()
    with zipfile.ZipFile(tmp_path / "feedback.zip") as archive:
        wanted = {name.replace("/answers.csv", "/feedback.txt") for name in files}
        assert set(archive.namelist()) == wanted
        (seen,) = (name for name in wanted if b"Seen" in archive.read(name))
        assert "_111_" in seen


@pytest.mark.parametrize("as_zip", [True, False])
@pytest.mark.parametrize(
    "name",
    [
        "oneilseán_3_88_li-bo.csv",
        "marriedname_LATE_3_88_answers-1.csv",
        "HW3/Seán ONeil_17_assignsubmission_file/li-bo.csv",
        "Seán ONeil_17_assignsubmission_file_/sub/x.CSV",
        "Seán ONeil_17_assignsubmission_file_my_1_2_answers.csv",
        "HW_3_s3_attempt_2026-03-01-14-05-59_li-bo.csv",
        "Sean O'Neil/answers.csv",
    ],
)
def test_every_layout_whatever_the_file_is_called(tmp_path, homework, name, as_zip):
    folder, keys = homework
    source = zipped(tmp_path / "in.zip", {name: keys[2], "__MACOSX/._x.csv": b"\0"})
    if not as_zip:
        zipfile.ZipFile(source).extractall(source := tmp_path / "in")
    grades = tracer.check(folder, source)
    assert grades["O'Neil, Seán"].points == 3 and not grades.unmatched
    assert set(grades.missing) == {"Ruiz, Ana (s1)", "Ruiz, Ana (s2)", "Li, Bo"}


def test_namesakes_are_matched_by_id_and_never_guessed(tmp_path, homework):
    folder, keys = homework
    files = {"ruizana_2_88_a.csv": keys[1], moodle_file(1, "Ana", "Ruiz"): keys[0]}
    grades = tracer.check(folder, zipped(tmp_path / "in.zip", files | {"libo_9_89_a.csv": keys[3]}))
    assert grades["Ruiz, Ana (s2)"].points == 3 and "Ruiz, Ana (s1)" in grades.missing
    assert grades.unmatched == (moodle_file(1, "Ana", "Ruiz"), "libo_9_89_a.csv")
    assert "could be Ruiz, Ana (s1) or Ruiz, Ana (s2)" in " ".join(str(grades).split())


def test_another_assignment_s_participant_numbers_mislead_nobody(tmp_path):
    path = tmp_path / "class.csv"
    path.write_text(MOODLE + moodle_line(1, "A", "B") + moodle_line(2, "C", "D"), "utf-8")
    made = tracer.homework(co2(tmp_path, **SMALL), tmp_path / "hw", roster=path, format="markdown")
    source = zipped(tmp_path / "in.zip", {moodle_file(2, "A", "B"): keys_of(made.folder)["a-b"]})
    assert tracer.check(made.folder, source).missing == ("A B", "C D")
    path.write_text(MOODLE + moodle_line(2, "A", "B").replace("s2@", "s1@"), "utf-8")
    assert tracer.check(made.folder, source, gradebook=path)["A B"].points == 3


def test_blackboard_s_latest_attempt_counts(tmp_path, shared):
    folder, key = shared
    start, book = "HW_3_a_ruiz_attempt_2026-03-0", tmp_path / "book.xls"
    files = {
        f"{start}1-14-05-59_z.csv": key,
        f"{start}2-09-00-00_a.csv": b"".join(key.splitlines(True)[:2]),
        f"{start}2-09-00-00_scan.pdf": b"%PDF",
        f"{start}2-09-00-00.txt": "Name: Ana Ruiz (a_ruiz)\n",
    }
    text = '"Last Name"\t"Username"\t"HW3 [Total Pts: 30 Score] |66"\n"Ruiz"\t"a_ruiz"\t"{}"\n'
    book.write_text(text.format("Needs Grading"), "utf-16")
    grades = tracer.check(folder, zipped(tmp_path / "in.zip", files), gradebook=book)
    grades.save(tmp_path / "up.xls")
    assert (tmp_path / "up.xls").read_bytes() == text.format("10.00").encode("utf-16")
    assert "scaled to its maximum of 30" in " ".join(str(grades).split())


def test_a_gradebook_keeps_its_dialect_and_its_excused(tmp_path, shared):
    folder, key = shared
    text = (
        "Student;ID;Section;Quiz (1);Boosting (2)\r\nPoints Possible;;;3,00;3,00\r\n"
        "Ruiz, Ana;1;A;;{}\r\nLi, Bo;2;A;;EX\r\nAbsent, Al;3;A;;2,5\r\n"
    )
    (book := tmp_path / "book.csv").write_bytes(text.format("1,5").encode())
    source = zipped(tmp_path / "in.zip", {f"x_{n}_8{n}_a.csv": key for n in (1, 2, 4)})
    arguments = ("check", folder, source, "--gradebook", book)
    out = command(*arguments, "-o", tmp_path / "up.csv", "--column", "boosting").out
    assert (tmp_path / "up.csv").read_bytes() == text.format("3,00").encode()
    assert all(said in out for said in ("had 1,5", "Li, Bo is excused", "x has no line"))
    assert "-o upload.csv" in refusal(*arguments) and "input" in refusal(*arguments, "-o", book)
    book.write_text(text.format("").replace("2,5", ""))
    assert '--column: "Quiz", "Boosting"' in refusal(*arguments, "-o", tmp_path / "up.csv")


def test_numbered_variants_go_to_whoever_sent_them(tmp_path):
    made = tracer.homework(co2(tmp_path, **SMALL), tmp_path / "hw", variants=3, format="markdown")
    book = load_workbook(made.folder / "answers" / "variant-003.xlsx")
    for row, line in enumerate(read_csv(made.folder / "keys" / "variant-003.csv"), 2):
        book.active.cell(row, 2, line["answer"])
    book.save(stream := io.BytesIO())
    files = {
        "A B_1_assignsubmission_file/variant-002.csv": keys_of(made.folder)["variant-002"],
        "C D_2_assignsubmission_file/mine.xlsx": stream.getvalue(),
    }
    assert points(tracer.check(made.folder, zipped(tmp_path / "in.zip", files))) == {
        "A B": 3,
        "C D": 3,
    }


def test_another_s_key_is_flagged_to_the_teacher_alone(tmp_path, homework):
    (folder, keys), feedback = homework, tmp_path / "feedback.zip"
    source = zipped(tmp_path / "in.zip", {"libo_4_88_a.csv": keys[2]})
    assert "O'Neil" in tracer.check(folder, source, feedback=feedback)["Li, Bo"].flags[0]
    assert b"Neil" not in zipfile.ZipFile(feedback).read("libo_4_88_a.csv")


def test_feedback_for_canvas_keeps_its_type_and_stays_text(tmp_path, shared):
    folder, feedback = shared[0], tmp_path / "feedback.zip"
    files = {"a_1_81_x.xlsx": (folder / "answers.xlsx").read_bytes(), "b_2_82_x.csv": shared[1]}
    said = {name: {"total": "=1+1"} for name in "ab"}
    tracer.check(folder, zipped(tmp_path / "in.zip", files), feedback=feedback, overrides=said)
    with zipfile.ZipFile(feedback) as archive:
        cells = load_workbook(io.BytesIO(archive.read("a_1_81_x.xlsx"))).active["A"]
        lines = list(csv.reader(io.StringIO(archive.read("b_2_82_x.csv").decode("utf-8-sig"))))
    assert [cell.data_type for cell in cells if "=1+1" in (cell.value or "")] == ["s"]
    assert [line[0][0] for line in lines if "=1+1" in "".join(line)] == ["'"]


def test_a_zip_is_read_within_its_limits_and_writes_nothing(tmp_path, shared, monkeypatch):
    folder, key = shared
    source = zipped(tmp_path / "in.zip", {"../../up.csv": key, "big.csv": b" " * 2000})
    monkeypatch.setattr(downloads, "MOST_BYTES_EACH", 1000)
    grades = tracer.check(folder, source)
    assert points(grades) == {"big": None, "up": 3} and "limit" in grades["big"].problems[0]
    assert list(tmp_path.iterdir()) == [source]
    for limit, words in (("MOST_BYTES", "of answer files"), ("MOST_FILES", "limit of 1 files")):
        monkeypatch.setattr(downloads, limit, 1)
        assert words in refusal("check", folder, source)
    source.write_bytes(source.read_bytes()[:40])
    assert "damaged" in refusal("check", folder, source)
