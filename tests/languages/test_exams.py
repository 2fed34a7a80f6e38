"""In a made-up language, no English reaches a candidate or a marker."""

import tracer
from tests.exams.papers import example, set_exam
from tests.languages.english import english_in


def test_an_exam_and_its_scheme(language, tmp_path):
    exercises = map(example, ["co2", "li_hang_adaboost", "weather_id3"])
    made = set_exam(tmp_path, *exercises, language=language, minutes=90, logarithms=True)
    tables = map(tracer.dataset, ["co2", "weather"])
    names = [str(cell) for table in tables for cell in (*table, *table.to_numpy().flat)]
    for path in made.folder.glob("*.md"):
        assert english_in(path.name, path.read_bytes(), names) == set()
    assert (made.folder / "recipes" / "language.po").is_file()
