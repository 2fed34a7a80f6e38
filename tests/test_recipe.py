import pytest

import tracer
from tracer.storage.recipes import parse_recipe

BOOST = 'algorithm = "boost"\ndata = "co2"\n'


@pytest.fixture
def recipe(tmp_path):
    def write(text):
        (tmp_path / "r.toml").write_text(text, encoding="utf-8")
        return tmp_path / "r.toml"

    return write


def test_a_recipe_is_the_call(recipe):
    path = recipe(BOOST + 'format_version = 1\ntarget = "Cylinders"\nmax_depth = "none"\n')
    assert tracer.load(path).to_json() == tracer.boost("co2", "Cylinders", max_depth=None).to_json()


def test_a_keyword_beats_the_recipe_which_beats_the_preset(recipe):
    path = recipe(BOOST + 'preset = "islr"\ninit = 175\nmax_depth = 1\nn_estimators = 2\n')
    trace = tracer.load(path, max_depth=2, n_estimators=None)
    assert (trace.settings.criterion, trace.init) == ("sse", 175)
    assert (trace.settings.max_depth, trace.settings.n_estimators) == (2, 3)
    assert "Cylinders" in repr(tracer.load(path, target="Cylinders"))


def test_files_are_found_beside_the_recipe(recipe, tmp_path):
    (tmp_path / "co2").write_text("x,y\n1,2\n2,4\n3,9\n")
    (tmp_path / "new.csv").write_text("x\n3\n")
    path = recipe('algorithm = "tree"\ndata = "co2"\npredict = ["new.csv", "x=1"]\n')
    figures = tracer.load(path).figures
    assert (figures["new1.prediction"], figures["new2.prediction"]) == (9, 2)


def test_data_may_be_inline(recipe):
    path = recipe('algorithm = "tree"\n[data]\n"a b" = ["u", "v", "u"]\ny = [1.5, 2, 1.5]\n')
    assert str(tracer.load(path).trees[0].root.split) == "a b = u"


def test_addresses_may_be_dotted_keys(recipe):
    path = recipe(BOOST + '[given]\nround1.root.split = "Cylinders <= 7"\n')
    assert tracer.load(path).trees[0].root.split.threshold == 7


def test_homework_is_kept_apart(recipe):
    path = recipe(BOOST + "max_depth = 1\n[homework]\nvariants = 3\n")
    parsed = parse_recipe(path.read_text(encoding="utf-8"), path)
    assert parsed == ("boost", "co2", None, {"max_depth": 1}, {"variants": 3}, path)
    assert tracer.load(path).settings.max_depth == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n", "not a recipe in TOML"),
        ("a = " + "[" * 5000, "not a recipe in TOML"),
        ('data = "co2"', "needs a line such as algorithm"),
        ('algorithm = "bost"\ndata = "co2"', 'Did you mean "boost"'),
        ('algorithm = "boost"', "needs data"),
        ('algorithm = "boost"\ndat = "co2"', 'Did you mean "data"'),
        ('algorithm = "tree"\n[data]\nx = [1, 2]\nmax_depth = 2', "Settings go above"),
        (BOOST + "max_dept = 2", 'Did you mean "max_depth"'),
        (BOOST + "max_depth = 0", "max_depth must be"),
        (BOOST + 'voting = "majority"', "doesn't apply to boost"),
        (BOOST + "target = 3", "name of a column"),
        (BOOST + "homework = 3", "must be a table"),
        (BOOST + 'format_version = "1"', "format_version must be 1"),
        ("format_version = 2\nnovelty = true", "newer"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_faulty_recipe_is_refused_by_name(recipe, text, message):
    with pytest.raises(tracer.TracerError, match=message) as refusal:
        tracer.load(recipe(text))
    assert "r.toml" in str(refusal.value)
