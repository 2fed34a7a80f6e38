"""The public functions."""

from collections.abc import Callable, Iterable, Mapping
from inspect import Parameter, Signature
from textwrap import fill
from typing import TYPE_CHECKING, Any

from tracer.basics.files import FilePath
from tracer.data.bundled import bundled_frame
from tracer.registry import ALGORITHMS
from tracer.settings.declared import Declaration
from tracer.solutions.solution import open_source, refuse_changes, solution_of, work_out
from tracer.views import manual
from tracer.views.trace import Trace

if TYPE_CHECKING:
    import pandas as pd

    from tracer.coursework.exams.making import Exam
    from tracer.coursework.making import Homework
    from tracer.coursework.marking.overrides import Overrides
    from tracer.coursework.marking.reports import Grades, Report

_TABLE = """\
data
    A DataFrame, an array, a file, or the name of a bundled table.
target
    The name of the column to predict, or its values. Default: {target}."""


class _ByTask:
    """In a signature, a default that differs between numbers and classes."""

    def __repr__(self) -> str:
        return "<by task>"


def _function_for(algorithm: str) -> Callable[..., Trace]:
    """Its settings are spelt out in the signature and the docstring, for `help()`."""
    declared, settings = ALGORITHMS[algorithm], manual.settings_of(algorithm)
    positional = Parameter.POSITIONAL_OR_KEYWORD
    leading = [Parameter(name, positional, default=None) for name in declared.arguments]
    # Other keywords are let through, since the settings' own reader can say what was meant.
    lenient = Signature([*leading, Parameter("settings", Parameter.VAR_KEYWORD)])

    def function(*arguments: Any, **keywords: Any) -> Trace:
        written = lenient.bind(*arguments, **keywords).arguments
        data, target = written.pop("data", None), written.pop("target", None)
        return Trace(work_out(algorithm, data, target, written.pop("settings", {}) | written))

    function.__name__ = function.__qualname__ = algorithm
    keywords = (setting for setting in settings if setting.name not in declared.arguments)
    parameters = [*leading, *(_keyword(setting, algorithm) for setting in keywords)]
    function.__signature__ = Signature(parameters, return_annotation=Trace)  # type: ignore[attr-defined]
    parts = [declared.traced]
    if declared.takes_table:
        parts.append(_TABLE.format(target=declared.usual_target))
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


# tree, boost and the rest. They are found here by name, as pickle needs.
globals().update({name: _function_for(name) for name in ALGORITHMS})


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
    the `sample_weight` that the model was fitted with. An XGBoost model from `load_model` also
    takes the settings that its file lost. `model` may be a pipeline, or a fitted search.
    """
    from tracer.fitted import explained_run, settings_taken

    refuse_changes(settings, settings_taken(model))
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
    language: FilePath | None = None,
) -> "Homework":
    """Write a problem sheet, its worked key and an answer template into a folder.

    With `variants`, or a `roster` (a file or a list of names), each student gets their own numbers.
    `format` is pdf (the default where TeX is installed), latex or markdown. A file that has been
    edited is written over only with `force`. A `language` beats the recipe's.
    """
    from tracer.coursework.making import make_homework

    return make_homework(
        recipe,
        folder,
        variants=variants,
        names=roster,
        seed=seed,
        format=format,
        force=force,
        language=language,
    )


def exam(
    file: FilePath,
    folder: FilePath,
    *,
    versions: Iterable[str] | int | None = None,
    seed: int | None = None,
    format: str | None = None,
    force: bool = False,
    language: FilePath | None = None,
) -> "Exam":
    """Write an exam of several recipes, and its marking scheme, into a folder.

    `versions` names equally hard versions, or counts them. Without any, the exam has the recipes'
    own numbers. `format` and `force` are as in `homework`. The arguments beat the file.
    """
    from tracer.coursework.exams.making import make_exam

    changes = {"versions": versions, "seed": seed, "language": language}
    return make_exam(file, folder, changes, format=format, force=force)


def check(
    recipe: FilePath,
    answers: FilePath | Mapping[str, Any],
    *,
    follow_through: float | None = None,
    overrides: "Overrides | None" = None,
    gradebook: FilePath | None = None,
    column: str | None = None,
    feedback: FilePath | None = None,
    output: FilePath | None = None,
) -> "Report | Grades":
    """Mark a file or a dict of answers into a report, or a folder or zip of files into grades.

    `recipe` may be the folder that `homework` wrote. `follow_through` is the credit, from 0 to 1,
    for an answer that follows correctly from an earlier slip, and `overrides` are your own marks.
    `output` gets the table of grades, or the platform's `gradebook` with a `column` filled in.
    `feedback` names a zip to write for the platform.
    """
    from tracer.coursework.marking.submissions import check_answers

    return check_answers(
        recipe,
        answers,
        follow_through,
        overrides=overrides,
        gradebook=gradebook,
        column=column,
        feedback=feedback,
        output=output,
    )
