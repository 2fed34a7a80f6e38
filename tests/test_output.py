import pytest

import tracer
from tests.support.command import command, refusal
from tests.support.tex import needs_tex
from tracer.solutions.output import render
from tracer.solutions.solution import work_out


@pytest.fixture(scope="module")
def trace():
    return tracer.tree("rent", max_depth=1)


@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("a.txt", "to_text"),
        ("a.tex", "to_latex"),
        ("a.JSON", "to_json"),
        ("a.md", "to_markdown"),
        ("a.html", "to_html"),
        ("a", "to_text"),
    ],
)
def test_the_ending_picks_the_format(trace, tmp_path, name, method):
    trace.save(tmp_path / name, detail="full")
    assert (tmp_path / name).read_bytes().decode() == getattr(trace, method)(detail="full")


def test_a_format_given_to_save_beats_the_ending(trace, tmp_path):
    trace.save(tmp_path / "a.txt", format="markdown")
    assert (tmp_path / "a.txt").read_bytes().decode() == trace.to_markdown()


def test_the_run_s_format_holds_only_where_the_ending_allows_it(tmp_path):
    slides = tracer.tree("rent", max_depth=1, format="beamer")
    slides.save(tmp_path / "a.tex")
    slides.save(tmp_path / "a.json")
    assert b"{beamer}" in (tmp_path / "a.tex").read_bytes()
    assert (tmp_path / "a.json").read_bytes().startswith(b"{")


@needs_tex
def test_a_pdf_is_whole_even_if_the_run_asks_for_a_fragment(trace, tmp_path):
    trace.save(tmp_path / "a.pdf", fragment=True)
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("name", "showing", "message"),
    [("a.docx", {}, "End the name with"), ("a.pdf", {"format": "json"}, "made from latex")],
)
def test_a_file_that_would_not_be_what_its_name_says(trace, tmp_path, name, showing, message):
    with pytest.raises(tracer.TracerError, match=message):
        trace.save(tmp_path / name, **showing)
    assert not list(tmp_path.iterdir())


def test_an_unknown_format_is_not_taken_for_text():
    with pytest.raises(tracer.TracerError, match=r'no format "latx"\. Did you mean "latex"'):
        render(work_out("tree", "rent", None, {}), "latx")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-o a.docx", "End the name with one of .txt .tex .json .md .html .pdf"),
        ("-o a.png", "would be a picture"),
        ("-o a.pdf --format json", "made from latex or beamer, not json"),
        ("-o a.gif --plot fit", "can't be saved as"),
    ],
)
def test_a_bad_ending_is_reported_before_the_table_is_read(tmp_path, flags, message):
    (tmp_path / "r.toml").write_text('algorithm = "tree"\ndata = "absent.csv"')
    assert message in refusal("tree", "absent.csv", *flags.split())
    assert message in refusal("show", tmp_path / "r.toml", *flags.split())


def test_a_recipe_s_format_suits_a_file_with_any_ending(tmp_path):
    (tmp_path / "r.toml").write_text('algorithm = "tree"\ndata = "rent"\nformat = "json"')
    assert command("show", tmp_path / "r.toml", "-o", tmp_path / "a.out").status == 0
    assert (tmp_path / "a.out").read_bytes().startswith(b"{")


def test_no_input_is_written_over(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    contents = {
        "data.txt": "x,y\n1,2\n2,4\n3,9\n",
        "new.txt": "x\n2\n",
        "later.txt": "x\n3\n",
        "recipe.txt": 'algorithm = "tree"\ndata = "data.txt"\npredict = "new.txt"\n',
    }
    for name, content in contents.items():
        (tmp_path / name).write_text(content)
    trace = tracer.load("recipe.txt")
    trace.save("saved.json")
    loaded = tracer.load("saved.json")
    monkeypatch.chdir(tmp_path.parent)
    for name, content in contents.items():
        with pytest.raises(tracer.TracerError, match="input of this run"):
            trace.save(tmp_path / name, predict=tmp_path / "later.txt")
        assert (tmp_path / name).read_text() == content
    with pytest.raises(tracer.TracerError, match="input of this run"):
        loaded.save(tmp_path / "saved.json")
