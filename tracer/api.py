"""The public functions."""

from collections.abc import Callable, Iterable, Mapping
from inspect import Parameter, Signature, cleandoc
from textwrap import fill
from typing import TYPE_CHECKING, Any, TypeVar

from tracer.basics.files import FilePath
from tracer.data.bundled import bundled_frame
from tracer.settings.declared import SHOWING, Declaration
from tracer.solutions.solution import open_source, refuse_changes, solution_of, work_out
from tracer.views import manual
from tracer.views.trace import Trace

if TYPE_CHECKING:
    import pandas as pd

    from tracer.coursework.making import Homework
    from tracer.coursework.marking.reports import Grades, Report

_Function = TypeVar("_Function", bound=Callable[..., Trace])

_ARGUMENTS = """\
data
    A DataFrame, an array, a file, or the name of a bundled table.
target
    The name of the column to predict, or its values. Default: the last column."""


class _ByTask:
    """In a signature, a default that differs between numbers and classes."""

    def __repr__(self) -> str:
        return "<by task>"


def _with_settings(function: _Function) -> _Function:
    """Spell out the algorithm's settings in the signature and the docstring, for `help()`."""
    algorithm, positional = function.__name__, Parameter.POSITIONAL_OR_KEYWORD
    settings = manual.settings_of(algorithm)
    parameters = [Parameter("data", positional), Parameter("target", positional, default=None)]
    parameters += (_keyword(setting, algorithm) for setting in settings)
    function.__signature__ = Signature(parameters, return_annotation=Trace)  # type: ignore[attr-defined]
    parts = [cleandoc(function.__doc__ or ""), _ARGUMENTS]
    for group, members in manual.by_group(settings).items():
        entries = (_entry(setting, algorithm) for setting in members)
        parts.append("\n".join([group, "-" * len(group), *entries]))
    function.__doc__ = "\n\n".join(parts)
    return function


def _keyword(setting: Declaration, algorithm: str) -> Parameter:
    numbers, classes = manual.defaults(setting, algorithm)
    default = numbers if numbers == classes else _ByTask()
    return Parameter(setting.name, Parameter.KEYWORD_ONLY, default=default)


def _entry(setting: Declaration, algorithm: str) -> str:
    text = fill(
        manual.described(setting, algorithm), 88, initial_indent="    ", subsequent_indent="    "
    )
    return f"{setting.name} : {setting.kind.expects}\n{text}"


@_with_settings
def tree(data: Any, target: Any = None, **settings: Any) -> Trace:
    """Trace a decision tree: every candidate split, the winner, and each leaf."""
    return Trace(work_out("tree", data, target, settings))


@_with_settings
def bagging(data: Any, target: Any = None, **settings: Any) -> Trace:
    """Trace bagging: each bootstrap sample, its tree, and the average or the vote."""
    return Trace(work_out("bagging", data, target, settings))


@_with_settings
def forest(data: Any, target: Any = None, **settings: Any) -> Trace:
    """Trace a random forest: bagging, with features drawn at each node."""
    return Trace(work_out("forest", data, target, settings))


@_with_settings
def boost(data: Any, target: Any = None, **settings: Any) -> Trace:
    """Trace gradient boosting: the start, and each round's residuals, tree and update."""
    return Trace(work_out("boost", data, target, settings))


@_with_settings
def adaboost(data: Any, target: Any = None, **settings: Any) -> Trace:
    """Trace AdaBoost, SAMME or AdaBoost.R2: each learner's error, its say and the new weights."""
    return Trace(work_out("adaboost", data, target, settings))


@_with_settings
def xgboost(data: Any, target: Any = None, **settings: Any) -> Trace:
    """Trace XGBoost-style boosting: similarities, gains, pruning and leaf weights."""
    return Trace(work_out("xgboost", data, target, settings))


def dataset(name: str) -> "pd.DataFrame":
    """A bundled table, with its target last. `tracer datasets` lists them."""
    return bundled_frame(name)


def load(path: FilePath, **settings: Any) -> Trace:
    """Run a recipe, or open a saved trace without refitting it. Neither runs any code.

    Settings beat the recipe's. A saved trace takes only the showing settings, and `digits`
    unless its arithmetic is by hand.
    """
    return Trace(open_source(path, settings))


def explain(model: Any, X: Any, y: Any, **settings: Any) -> Trace:
    """Trace a fitted scikit-learn or XGBoost model, given the rows that it was fitted on.

    The conventions are the model's own, so this takes only the showing settings, `digits`, and
    the `sample_weight` that the model was fitted with.
    """
    from tracer.fitted import explained_run

    refuse_changes(settings, (*SHOWING, "digits", "sample_weight"))
    return Trace(solution_of(explained_run(model, X, y, settings)).guarding([X]))


def homework(
    recipe: FilePath,
    folder: FilePath,
    *,
    variants: int | None = None,
    roster: FilePath | Iterable[str] | None = None,
    seed: int | None = None,
    format: str | None = None,
    force: bool = False,
) -> "Homework":
    """Write a problem sheet, its worked key and an answer template into a folder.

    With `variants`, or a `roster` (a file or a list of names), each student gets their own numbers.
    `format` is pdf (the default where TeX is installed), latex or markdown. A file that has been
    edited is written over only with `force`.
    """
    from tracer.coursework.making import make_homework

    return make_homework(
        recipe, folder, variants=variants, names=roster, seed=seed, format=format, force=force
    )


def check(
    recipe: FilePath, answers: FilePath | Mapping[str, Any], *, follow_through: float | None = None
) -> "Report | Grades":
    """Mark a file or a dict of answers into a report, or a folder of files into grades.

    `recipe` may be the folder that `homework` wrote. `follow_through` is the credit, from 0 to 1,
    for an answer that follows correctly from an earlier slip.
    """
    from tracer.coursework.marking.submissions import check_answers

    return check_answers(recipe, answers, follow_through)
