"""A finished run with what it takes to show it, and the ways of coming by one."""

import os
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.basics.sentences import Catalogue
from tracer.data.dataset import Rows
from tracer.engine.running import Progress, run_algorithm
from tracer.engine.setting_up import set_up
from tracer.languages import catalogue_for, speaking
from tracer.settings.declared import DECLARATIONS, SHOWING, Settings
from tracer.settings.resolve import read_choices
from tracer.steps.runs import Run

# Sees the settings that were chosen, and may refuse them before any time is spent.
Vet: TypeAlias = Callable[[Mapping[str, Any]], object]


class Solution(NamedTuple):
    """`showing` is the run's settings, but for the showing ones that were changed since.

    `new_rows` are the rows to predict. `inputs` are the files that must never be written over.
    """

    run: Run
    showing: Settings
    new_rows: Rows | None = None
    inputs: tuple[files.FilePath, ...] = ()

    def shown_with(self, written: Mapping[str, Any]) -> "Solution":
        """`none` puts a setting back to its default."""
        refuse_changes(written, SHOWING)
        chosen = read_choices(self.showing.algorithm.name, written)
        changes = {name: chosen.get(name, DECLARATIONS[name].default) for name in written}
        changed = self._replace(showing=replace(self.showing, **changes))
        return changed.predicting(changes["predict"]) if "predict" in changes else changed

    def speaking(self) -> AbstractContextManager[None]:
        """Whatever is narrated or written meanwhile is in the solution's language."""
        return speaking(self.showing.language)

    @property
    def _language(self) -> Catalogue | None:
        return catalogue_for(self.showing.language)

    def with_digits(self, digits: Mapping[str, int] | None) -> "Solution":
        """Not for hand arithmetic, where the digits are part of the model."""
        problem = self.run.problem
        problem = replace(problem, settings=replace(problem.settings, digits=digits))
        showing = replace(self.showing, digits=digits)
        return self._replace(run=replace(self.run, problem=problem), showing=showing)

    def predicting(self, source: Any) -> "Solution":
        rows = None if source is None else self.read_rows(source)
        return self._replace(new_rows=rows).guarding(source)

    def read_rows(self, source: Any) -> Rows:
        from tracer.data.new_rows import read_new_rows

        if not (algorithm := self.showing.algorithm).takes_table:
            raise TracerError(f"{algorithm.name} makes no model to predict with.")
        return read_new_rows(source, self.run.problem.data, self.showing)

    def guarding(self, source: Any) -> "Solution":
        """With the files that the source names, if any, among the inputs."""
        items = source if isinstance(source, list | tuple) else [source]
        names = (item for item in items if isinstance(item, str | os.PathLike))
        # In full, since the working folder may change before anything is saved.
        paths = (name if name == files.STANDARD_INPUT else os.path.abspath(name) for name in names)
        return self._replace(inputs=(*self.inputs, *paths))


def solution_of(run: Run) -> Solution:
    settings = run.problem.settings
    return Solution(run, settings).predicting(settings.predict)


def work_out(
    algorithm: str,
    data: Any,
    target: Any,
    written: Mapping[str, Any],
    progress: Progress = iter,
    vet: Vet | None = None,
) -> Solution:
    chosen = read_choices(algorithm, written)
    if vet:
        vet(chosen)
    problem = set_up(algorithm, data, target, chosen)
    return solution_of(run_algorithm(problem, progress)).guarding(
        [data, chosen.get("trees"), problem.settings.validation]
    )


def open_source(
    path: files.FilePath,
    written: Mapping[str, Any],
    progress: Progress = iter,
    vet: Vet | None = None,
) -> Solution:
    """Run a recipe, or load a saved trace. What is `written` beats what the file says."""
    from tracer.storage.recipes import parse_recipe, refuse_table

    refuse_table(path)
    text = files.read_text(path)
    # The content counts as well as the name, because a pipe has no ending.
    if text.lstrip().startswith("{") or os.fspath(path).lower().endswith(".json"):
        return _load(text, files.name_of(path), written).guarding(path)

    recipe, settings = parse_recipe(text, path), dict(written)
    target = settings.pop("target", recipe.target)
    settings = {**recipe.settings, **settings}
    return work_out(recipe.algorithm, recipe.data, target, settings, progress, vet).guarding(path)


def refuse_changes(written: Mapping[str, Any], allowed: Collection[str]) -> None:
    """For a model that is already made, most settings come too late."""
    for name in written:
        if name not in allowed and (name in DECLARATIONS or name == "target"):
            raise TracerError(
                f"{name} can't be changed once the model is made. These can: {', '.join(allowed)}."
            )


def _load(text: str, name: str, written: Mapping[str, Any]) -> Solution:
    from tracer.storage.loading import load_run

    run, new_rows = load_run(text, name)
    settings, showing = run.problem.settings, dict(written)
    # Hand arithmetic carries what it rounds, so there the digits are part of the model.
    refuse_changes(written, SHOWING if run.problem.arithmetic.is_hand else (*SHOWING, "digits"))
    solution = Solution(run, settings, new_rows)
    if "digits" in showing:
        digits = read_choices(settings.algorithm.name, {"digits": showing.pop("digits")})
        solution = solution.with_digits(digits["digits"])
    return solution.shown_with(showing)
