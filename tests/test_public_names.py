"""What a release freezes. A name may be added here, but never changed or taken away."""

import inspect
import tomllib

import pytest

import tracer
from tests.support.command import ROOT
from tracer.cli.commands import tracer as verbs

SHARED = """features categorical task sample_weight missing test_size sheet separator decimal
    encoding header columns missing_values validation formula
    max_depth max_leaf_nodes min_samples_split min_samples_leaf random_state preset category_split
    threshold comparison tie_break class_tie importance split_pool given arithmetic digits format
    detail predict fragment notation overlays only pieces citation language"""
IMPURITY = "criterion log_base min_impurity_decrease ccp_alpha prune_cost"
PRUNING = "prune prune_tie leaf_penalty confidence"
ENSEMBLE = "n_estimators samples show_rounds"
BOOSTING = f"{ENSEMBLE} learning_rate loss positive_class max_features"
GRADIENT = f"{BOOSTING} subsample tol init"
BAGGING = f"{ENSEMBLE} max_samples voting bootstrap tree_features"
LEARNERS = "learners learner_order stop_at_zero_error"
SETTINGS = {
    "tree": f"{SHARED} {IMPURITY} {PRUNING} folds max_features counts",
    "bagging": f"{SHARED} {IMPURITY} {BAGGING}",
    "forest": f"{SHARED} {IMPURITY} {BAGGING} max_features",
    "boost": f"{SHARED} {IMPURITY} {GRADIENT} quantile median zero_sign",
    "adaboost": f"{SHARED} {IMPURITY} {BOOSTING} halve_alpha {LEARNERS}",
    "xgboost": f"{SHARED} {GRADIENT} reg_lambda min_split_loss min_child_weight halve_gain",
}
WORKED = "given arithmetic digits format detail fragment notation language"
WITHOUT_TREES = {
    "split": f"{WORKED} splits classes criterion log_base {PRUNING}",
    "vote": f"""{WORKED} sheet separator decimal encoding header columns missing_values features
        task missing classes probabilities weights errors halve_alpha voting class_tie
        positive_class""",
    "chance": f"{WORKED} rows max_samples members error errors",
    "stack": f"""{WORKED} features categorical task sample_weight missing test_size validation sheet
        separator decimal encoding header columns missing_values formula predict overlays only
        pieces citation members meta folds preset random_state class_tie""",
}
OTHER_FLAGS = {"--target", "-o", "--output", "--plot", "--node"}


def names(text):
    return set(text.split())


def members(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def flags(verb):
    parameters = verbs.get_command(None, verb).params
    return {name for parameter in parameters for name in parameter.opts if name.startswith("-")}


def as_flags(settings):
    return {"--" + name.replace("_", "-") for name in names(settings)}


def shape(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
    return str(inspect.Signature(bare))


def test_the_package():
    exported = names("Loss Trace TracerError apply check dataset exam explain homework load") | {
        *SETTINGS,
        *WITHOUT_TREES,
    }
    assert set(tracer.__all__) == members(tracer) == exported
    assert all(getattr(tracer, name).__name__ == name for name in exported)
    assert all(callable(getattr(tracer, name)) for name in exported)
    assert issubclass(tracer.TracerError, ValueError)
    assert members(tracer.Loss) == names("name value gradient")


def test_no_module_can_hide_an_exported_function():
    assert not {path.stem for path in (ROOT / "tracer").iterdir()} & set(tracer.__all__)


def test_the_version_is_the_distribution_s():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert tracer.__version__ == project["version"]


def test_the_members_of_a_trace():
    trace = tracer.tree("co2")
    assert members(trace) == names(
        """init rounds trees settings figures scores feature_importances predict predict_proba
        staged_predict to_text to_latex to_json to_markdown to_html to_frame plot save
        pieces piece"""
    )
    assert members(trace.figures) == names("get items keys values")
    assert members(trace.pieces) == names("get items keys values")
    assert members(trace.piece("tree")) == names(
        "name summary to_text to_latex to_markdown to_html to_frame save"
    )
    tree = trace.trees[0]
    assert members(tree) == names("root nodes leaves")
    assert members(tree.root) == names(
        "address rows weight impurity value candidates split ties children stop_reason"
    )
    assert members(tree.root.split) == names(
        "feature threshold categories gain child_sizes child_impurities"
    )


@pytest.mark.parametrize(
    ("algorithm", "own"),
    [
        ("tree", ""),
        ("bagging", "sample out_of_bag"),
        ("forest", "sample out_of_bag"),
        ("boost", "residuals predictions loss"),
        ("xgboost", "residuals predictions loss"),
        ("adaboost", "learner error alpha weights"),
    ],
)
def test_the_members_of_a_round(algorithm, own):
    assert members(getattr(tracer, algorithm)("loan").rounds[0]) == names(f"tree trees {own}")


@pytest.mark.parametrize("algorithm", SETTINGS)
def test_the_settings_of_an_algorithm(algorithm):
    function = getattr(tracer, algorithm)
    assert shape(function).startswith("(data=None, target=None, *, ")
    assert set(list(inspect.signature(function).parameters)[2:]) == names(SETTINGS[algorithm])
    assert set(function("co2").settings) == names(SETTINGS[algorithm])
    assert flags(algorithm) == as_flags(SETTINGS[algorithm]) | OTHER_FLAGS


def test_the_settings_of_apply():
    own = f"""task sample_weight missing validation sheet separator decimal encoding header columns
        missing_values given arithmetic digits format detail predict fragment notation {PRUNING}
        criterion log_base ccp_alpha prune_cost class_tie positive_class voting show_rounds"""
    assert shape(tracer.apply).startswith("(trees=None, data=None, target=None, *, ")
    assert names(own) <= set(inspect.signature(tracer.apply).parameters)
    assert as_flags(f"{own} data") | OTHER_FLAGS <= flags("apply")


@pytest.mark.parametrize(
    ("algorithm", "opening"),
    [("split", "(splits=None, *, "), ("vote", "(data=None, target=None, *, "), ("chance", "(*, ")],
)
def test_the_settings_of_an_algorithm_without_trees(algorithm, opening):
    function, own = getattr(tracer, algorithm), WITHOUT_TREES[algorithm]
    assert shape(function).startswith(opening)
    assert inspect.signature(function).parameters.keys() - {"data", "target"} >= names(own)
    assert flags(algorithm) >= as_flags(own) - {"--splits"}


def test_the_other_verbs():
    assert flags("catalogue") == names("-o --output")
    assert {*SETTINGS, "show", "datasets"} <= set(verbs.list_commands(None))
    assert (
        flags("show")
        == as_flags(" ".join([*SETTINGS.values(), *WITHOUT_TREES.values(), "trees"])) | OTHER_FLAGS
    )


def test_the_other_signatures():
    trace = tracer.tree("co2")
    assert shape(tracer.dataset) == "(name)"
    assert shape(tracer.load) == "(path, **settings)"
    assert shape(tracer.explain) == "(model, X, y, **settings)"
    for method in (trace.predict, trace.predict_proba, trace.staged_predict):
        assert shape(method) == "(X)"
    for method in (trace.to_latex, trace.to_json, trace.to_markdown, trace.to_html):
        assert shape(method) == "(**showing)"
    assert shape(trace.to_text) == "(*, width=100, **showing)"
    assert shape(trace.to_frame) == "(table)"
    assert shape(trace.save) == "(path, **showing)"
    assert shape(trace.piece) == (
        "(name, *, columns=None, rows=None, top=None, after=None, blank=None, digits=None)"
    )
    assert shape(trace.plot) == "(kind, *, round=None, node=None, truth=None, stages=None)"


def test_the_names_of_homework(tmp_path):
    recipe = ROOT / "examples" / "co2.toml"
    assert flags("homework") == names(
        "-o --output --format --force --variants --roster --seed --language"
    )
    assert flags("check") == names(
        "-o --output --follow-through --overrides --gradebook --column --feedback"
    )
    of_documents = names("--format --fragment --overlays")
    assert flags("pieces") == flags("show") - of_documents - names("--target --plot --node") | {
        "--name"
    }
    assert flags("step") == flags("show") - OTHER_FLAGS - of_documents - names(
        "--only --pieces"
    ) | {"--quiz"}
    assert shape(tracer.homework) == (
        "(recipe, folder, *, variants=None, roster=None, seed=None, format=None, force=False, "
        "language=None)"
    )
    assert shape(tracer.check) == (
        "(recipe, answers, *, follow_through=None, overrides=None, gradebook=None, column=None, "
        "feedback=None, output=None)"
    )
    made = tracer.homework(recipe, tmp_path, variants=1, format="markdown")
    assert members(made) == names("folder files students warnings")
    grades = tracer.check(tmp_path, tmp_path / "answers")
    assert members(grades) == names("get items keys values save to_csv missing unmatched summary")
    report = grades["Variant 001"]
    assert members(report) == names("name points possible marks first_slip problems flags waiting")
    assert members(report.marks[0]) == names("address answer status expected slip note line in_key")


def test_the_names_of_an_exam(tmp_path):
    assert flags("exam") == names("-o --output --format --force --versions --seed --language")
    assert shape(tracer.exam) == (
        "(file, folder, *, versions=None, seed=None, format=None, force=False, language=None)"
    )
    made = tracer.exam(ROOT / "examples" / "exam" / "final.toml", tmp_path, format="markdown")
    assert members(made) == names("folder files versions points warnings")
    assert {path.name for path in tmp_path.glob("*.md")} == names("exam.md exam-scheme.md")
