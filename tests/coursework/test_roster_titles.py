"""Lines of a roster that are no students."""

import pytest

from tracer.basics.warning import TracerWarning
from tracer.coursework.platforms.roster import read_roster


def names_in(tmp_path, text):
    (tmp_path / "class.csv").write_text(text, encoding="utf-8")
    return [person.name for person in read_roster(tmp_path / "class.csv")]


@pytest.mark.parametrize("title", ["Class list", "ML 101, Spring 2026", "CS229", "一班名单"])
def test_a_title_right_above_bare_names(tmp_path, title):
    with pytest.warns(TracerWarning, match="taken for a title"):
        assert names_in(tmp_path, f"{title}\nAna Ruiz\nBo Li\n") == ["Ana Ruiz", "Bo Li"]


@pytest.mark.parametrize("names", [["Franz List", "Bo Li"], ["ab123", "bli"], ["S101", "S102"]])
def test_names_that_are_no_titles(tmp_path, names):
    assert names_in(tmp_path, "\n".join(names)) == names


def test_blackboard_s_preview_user(tmp_path):
    text = "Last Name,First Name,Username\nLi,Bo,bli\nDoe_PreviewUser,Jo,jdoe_previewuser\n"
    assert names_in(tmp_path, text) == ["Bo Li"]
