"""A fitted model as a run: its splits are given values, and all else is worked out afresh."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.errors import TracerError
from tracer.basics.kinds import Kind
from tracer.data.dataset import Dataset
from tracer.engine.running import solve
from tracer.engine.setting_up import pose
from tracer.fitted import scikit_models, xgboost_models
from tracer.fitted.pipelines import TransformedData, names_after, transformed, unwrapped
from tracer.fitted.records import FittedModel, FittedTree, cannot_follow, several_targets
from tracer.fitted.replaying import ReplayedProblem
from tracer.fitted.training import noted, training_data
from tracer.fitted.verifying import differences, is_saturated, rows_decided_by_noise
from tracer.scoring.splits import Split, write_split
from tracer.settings.declared import SHOWING
from tracer.settings.resolve import applies, read_choices, resolve
from tracer.steps.givens import GivenError
from tracer.steps.problem import Problem
from tracer.steps.runs import Run

_FAMILIES = {
    "sklearn": ("DecisionTree", "Bagging", "RandomForest", "GradientBoosting", "AdaBoost"),
    "xgboost": ("XGB",),
}
# Classes whose shares of a leaf are closer than this may be told apart by rounding error alone.
_NEAR_TIE = 1e-9


def settings_taken(model: Any) -> tuple[str, ...]:
    """An XGBoost model that was loaded from a file also takes the settings that it has lost."""
    model = unwrapped(model).model
    is_fitted_xgboost = _family_of(model) == "XGB" and hasattr(model, "_Booster")
    is_reloaded = is_fitted_xgboost and xgboost_models.is_reloaded(model)
    return (*SHOWING, "digits", "sample_weight", *(xgboost_models.LOST if is_reloaded else ()))


def explained_run(model: Any, X: Any, y: Any, chosen: Mapping[str, Any]) -> Run:
    """`chosen` may hold the `settings_taken`."""
    (model, steps, was_searched), showing = unwrapped(model), dict(chosen)
    family = _family_of(model)
    _check_fitted(model, family)
    names, X = (names_after(steps), transformed(steps, X)) if steps else ((), X)
    if family == "XGB" and hasattr(X, "toarray"):
        reason = "XGBoost takes its empty cells for missing values"
        raise cannot_follow("a sparse X", reason, "Fit the model on X.toarray().")
    data = training_data(
        model, X, y, showing.pop("sample_weight", None), names, has_gaps=family == "XGB"
    )
    data = noted(data, "search") if was_searched else data
    if steps:
        data = noted(data, "pipeline", steps=[type(step).__name__ for step in steps])
    passed = {name: showing.pop(name) for name in xgboost_models.LOST if name in chosen}
    if family == "XGB":
        fitted = xgboost_models.read_model(model, data, read_choices("xgboost", passed))
    else:
        fitted = scikit_models.read_model(model, family, data)
    showing = read_choices(fitted.algorithm, showing)
    run = (_with_pruned_branches if fitted.choices.get("ccp_alpha") else _followed)(fitted, showing)
    if not steps:
        return run
    return replace(
        run, problem=replace(run.problem, data=TransformedData.of(run.problem.data, steps))
    )


def _family_of(model: Any) -> str:
    """Known by name, so that neither library has to be imported."""
    for ancestor in type(model).__mro__:
        for family in _FAMILIES.get(ancestor.__module__.partition(".")[0], ()):
            if ancestor.__name__ in (f"{family}Regressor", f"{family}Classifier"):
                return family
    hint = (
        "It takes scikit-learn's DecisionTree, Bagging, RandomForest, GradientBoosting and "
        "AdaBoost regressors and classifiers, and XGBRegressor and XGBClassifier."
    )
    if isinstance(model, type):
        raise TracerError(f"{model.__name__} is a class. Pass a model that has been fitted.")
    if hasattr(model, "save_raw"):
        hint = "Load its file into an XGBRegressor or an XGBClassifier, with load_model."
    raise TracerError(f"Tracer can't explain this {type(model).__name__}. {hint}")


def _check_fitted(model: Any, family: str) -> None:
    parts = ("_Booster",) if family == "XGB" else ("tree_", "estimators_")
    if not any(hasattr(model, part) for part in parts):
        name = type(model).__name__
        raise TracerError(f"This {name} has not been fitted. Call model.fit(X, y) first.")
    if getattr(model, "n_outputs_", 1) > 1:
        raise several_targets()


def _with_pruned_branches(model: FittedModel, showing: Mapping[str, Any]) -> Run:
    """Grow the pruned branches again. If a tie sends them another way, do without them."""
    are_lost = any(tree.grown is None for tree in model.trees)
    whole = replace(model, data=noted(model.data, "regrown")) if are_lost else model
    try:
        return _followed(whole, showing)
    except TracerError:
        cut_short = replace(
            model,
            data=noted(model.data, "branches_lost" if are_lost else "pruning_tie"),
            choices={**model.choices, "ccp_alpha": None},
        )
        return _followed(cut_short, showing, regrows=False)


def _followed(model: FittedModel, showing: Mapping[str, Any], regrows: bool = True) -> Run:
    data, given = model.data, dict(model.given)
    choices = {
        name: value for name, value in model.choices.items() if applies(name, model.algorithm)
    }
    # A bag averages its leaves' shares, and a booster's leaves are numbers.
    takes_majorities = data.classes and not (
        model.fits_residuals or applies("voting", model.algorithm)
    )
    for tree in model.trees:
        given.update(_given_splits(tree, regrows))
        if takes_majorities:
            given.update(_given_classes(tree, data))
    choices |= {"sample_weight": data.weights and data.weights.name, **showing}
    problem = pose(data, resolve(model.algorithm, choices, len(data.classes)), model.library)
    problem = replace(problem, assumed=given)
    if not model.is_xgboost:
        problem = ReplayedProblem(data, problem.settings, None, model.library, given, model.trees)
    try:
        run = solve(problem)
    except GivenError:
        raise _mismatch(model, "one of its splits sends all its rows one way") from None
    for difference in differences(run, model):
        raise _mismatch(model, difference)
    return _settled(run, model)


def _given_splits(tree: FittedTree, regrows: bool) -> Iterator[tuple[Address, Split | None]]:
    nodes = tree.grown if regrows and tree.grown else tree.nodes
    for address, node in nodes.items():
        if node.split:
            yield address.of(Kind.SPLIT), node.split
        elif tree.grown or not regrows:
            yield address.of(Kind.SPLIT), None


def _given_classes(tree: FittedTree, data: Dataset) -> Iterator[tuple[Address, str]]:
    """The leaves in which rounding error made the model pass over the first of the tied classes."""
    for address, node in tree.nodes.items():
        if node.split is None:
            chosen, first = (
                np.argmax(node.value),
                np.argmax(node.value > max(node.value) - _NEAR_TIE),
            )
            if chosen != first:
                yield address.of(Kind.VALUE), data.classes[chosen]


def _settled(run: Run, model: FittedModel) -> Run:
    """The run on an ordinary problem, as a saved trace would be loaded."""
    data, tied = model.data, rows_decided_by_noise(run, model).tolist()
    if tied:
        data = noted(data, "tied_classes", rows=tied)
    # Most leaves would have been leaves anyway, and needn't be marked as given.
    values = run.problem.assumed
    idle = {at for at, value in values.items() if value is None and run.replaced.get(at) is None}
    kept = {at: own for at, own in run.replaced.items() if at not in idle}
    given = {str(at): _as_typed(value, data) for at, value in values.items() if at in kept}
    if model.is_xgboost and not model.is_reloaded and any(values.get(at, 0) is None for at in kept):
        data = noted(data, "least_gain")
    problem = Problem(data, replace(run.problem.settings, given=given), library=model.library)
    return replace(run, problem=problem, replaced=kept)


def _as_typed(value: Any, data: Dataset) -> Any:
    """A split as text, which reads back exactly and can be saved. Its features are all numbers."""
    if isinstance(value, Split):
        return write_split(value, data.features)
    return "none" if value is None else value


def _mismatch(model: FittedModel, difference: str) -> TracerError:
    if model.is_reloaded:
        return TracerError(
            f"This model was loaded from a file, which keeps none of its training settings, and "
            f"with those assumed {difference}. Pass the ones that it was fitted with, as in "
            "explain(model, X, y, learning_rate=0.1, reg_lambda=1), and the rows of model.fit."
        )
    message = (
        f"The model doesn't follow from this data and its settings: {difference}. Pass the X, y "
        "and sample_weight of model.fit, with the rows in the same order."
    )
    if is_saturated(model):
        message += (
            " If you did, its probabilities are so near 0 that rounding error sets its leaves. "
            "Fit it with fewer rounds or a lower learning_rate."
        )
    return TracerError(message)
