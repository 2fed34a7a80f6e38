"""The problem of each model in a stack: its own settings, on its own part of the table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tracer.basics.addresses import RUN, Address, read_address
from tracer.basics.errors import TracerError
from tracer.data.dataset import Dataset
from tracer.engine.setting_up import check_problem, task_needed
from tracer.registry import ALGORITHMS
from tracer.registry.algorithm import SHOWN, TABLE
from tracer.settings.declared import BY_VALIDATION, KEEPS_GAPS, Settings
from tracer.settings.models import LINEAR, read_model
from tracer.settings.resolve import read_choices, resolve
from tracer.steps.givens import features_named
from tracer.steps.problem import Problem

_USUAL_MEMBERS = tuple({"algorithm": "tree", "max_depth": depth} for depth in (1, 2))
# A model takes these from the stack. It may have its own of the second kind.
_SHARED, _HANDED_DOWN = ("arithmetic", "digits"), ("preset", "random_state", "class_tie")
_OF_THE_STACK = {*TABLE, *SHOWN, "counts", "show_rounds"} - {"features"}


def members_of(settings: Settings) -> tuple[Mapping[str, Any], ...]:
    return settings.members or _USUAL_MEMBERS


def meta_of(problem: Problem) -> Mapping[str, Any] | None:
    """None for least squares."""
    meta = problem.settings.meta or ("tree" if problem.data.classes else LINEAR)
    return None if meta == LINEAR else read_model(meta)


def blamed(place: Address) -> str:
    """How an error says which of the models it comes from."""
    member, fold = place.part("member"), place.part("fold")
    who = f"Member {member}" if member else "The meta-learner"
    return f"{who}, without fold {fold}:" if fold else f"{who}:"


def settings_of(stack: Problem, model: Mapping[str, Any], place: Address) -> Settings:
    name, whole = model["algorithm"], stack.settings
    for setting in sorted(model.keys() & _OF_THE_STACK):
        raise TracerError(f"{setting} is set for the whole stack, and not for one of its models.")
    own = read_choices(name, {key: value for key, value in model.items() if key != "algorithm"})
    if not isinstance(own.get("loss"), str | None):
        raise TracerError("In a stack, loss must be a name.")
    cause, task = task_needed(ALGORITHMS[name], own)
    if task not in (None, whole.task):
        raise TracerError(
            f"Its {cause} is for {task}, and the stack's task is {whole.task}. Leave {cause} out, "
            "or set --task."
        )
    shared = (*_SHARED, *_HANDED_DOWN, *(["missing"] if whole.missing in KEEPS_GAPS else []))
    chosen = {key: getattr(whole, key) for key in shared if getattr(whole, key) is not None}
    chosen |= own | {"given": given_to(place, whole) or None}
    return resolve(name, chosen, len(stack.data.classes))


def given_to(place: Address, settings: Settings) -> dict[str, Any]:
    """The given values that belong to one model, under the addresses that it has for them."""
    found = ((read_address(typed), value) for typed, value in (settings.given or {}).items())
    return {
        str(address.under(RUN)): value
        for address, value in found
        if address and address.is_in_model and address.model == place
    }


def problem_of(stack: Problem, settings: Settings, table: Dataset) -> Problem:
    """A member that prunes by validation rows has the stack's."""
    names = [feature.name for feature in table.features]
    kept = features_named(settings.features, names) if settings.features else range(len(names))

    def narrowed(rows: Dataset) -> Dataset:
        return replace(rows, features=tuple(rows.features[index] for index in kept))

    is_member = names == [feature.name for feature in stack.data.features]
    validation = stack.validation if is_member and settings.prune in BY_VALIDATION else None
    if stack.validation and settings.prune in BY_VALIDATION and not is_member:
        raise TracerError(f"prune {settings.prune} is for members only. Use pessimistic or c45.")
    problem = Problem(narrowed(table), settings, validation=validation and narrowed(validation))
    check_problem(problem)
    return problem
