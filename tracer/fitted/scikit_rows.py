"""Which rows scikit-learn's models learn from, and what each one weighs."""

from typing import Any

import numpy as np

from tracer.basics.arithmetic import Array, Positions
from tracer.basics.errors import TracerError
from tracer.data.dataset import Dataset
from tracer.engine.draws import Draws
from tracer.fitted.records import cannot_follow
from tracer.fitted.scikit_trees import seed_of
from tracer.fitted.training import noted, weighted
from tracer.settings.declared import Settings
from tracer.steps.problem import Problem


def samples_of(bag: Any, data: Dataset, max_samples: Any) -> tuple[list[Positions], bool]:
    """Each tree's rows, and whether they are the ones that Tracer draws from the same seed."""
    _check_rows(bag, data)
    kept, trees = bag.estimators_samples_, len(bag.estimators_)
    if (seed := seed_of(bag)) is not None:
        size = Problem(data, Settings(max_samples=max_samples)).sample_size
        seeds, draws = Draws(seed), Draws(0)
        chances = weights_of(data) if weights_steer_draws(bag) else None
        replayed = [
            draws.restart(seeds.seed()).with_replacement(len(data), size, chances)
            for _ in range(trees)
        ]
        # After a warm start, bagging keeps the rows of only its latest trees.
        if all(map(np.array_equal, replayed[-len(kept) :], kept)):
            return replayed, True
    if len(kept) < trees:
        reason = "the rows of the earlier trees are not kept"
        raise cannot_follow("this warm start", reason, "Fit the model afresh.")
    return kept, False


def weights_steer_draws(bag: Any) -> bool:
    """They do from 1.9 in a forest and from 1.8 in bagging, whose models keep them for it.

    Before, rows were drawn evenly, and a tree counted each by its draws times its weight.
    """
    return hasattr(bag, "_sample_weight")


def _check_rows(bag: Any, data: Dataset) -> None:
    """No tree shows the weights that steered its draws, or a last row that was never drawn."""
    ours = weights_of(data)
    theirs, rows = getattr(bag, "_sample_weight", ours), getattr(bag, "_n_samples", len(data))
    if rows != len(data):
        raise TracerError(
            f"The model was fitted on {rows:,} rows, not {len(data):,}. Pass the X of model.fit."
        )
    if not np.allclose(1 if ours is None else ours, 1 if theirs is None else theirs):
        raise TracerError(
            "The model drew its rows by other weights. Pass the sample_weight of model.fit."
        )


def without_validation_rows(model: Any, data: Dataset) -> Dataset:
    from sklearn.model_selection import train_test_split  # type: ignore[import-untyped]

    kept, held = train_test_split(
        np.arange(len(data)),
        test_size=model.validation_fraction,
        random_state=model.random_state,
        stratify=data.target.values if data.classes else None,
    )
    sizes = {"held": f"{len(held):,}", "total": f"{len(data):,}"}
    return noted(data.take(kept), "held_out", **sizes, number=len(model.estimators_))


def class_weighted(data: Dataset, class_weight: Any, counted: Array | None) -> Dataset:
    """Balanced weights give each class the same total, with each row `counted` as often as told."""
    codes = data.target.values.astype(int)
    if class_weight == "balanced":
        totals = np.bincount(codes, counted)
        factors = totals.sum() / (len(totals) * np.where(totals > 0, totals, np.inf))
    else:
        factors = np.array([class_weight.get(label, 1.0) for label in data.labels], dtype=float)
    return noted(weighted(data, factors[codes]), "class_weight")


def weights_of(data: Dataset) -> Array | None:
    return data.weights.values if data.weights else None
