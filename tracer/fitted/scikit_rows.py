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
        replayed = [
            draws.restart(seeds.seed()).with_replacement(len(data), size, weights_of(data))
            for _ in range(trees)
        ]
        # After a warm start, bagging keeps the rows of only its latest trees.
        if all(map(np.array_equal, replayed[-len(kept) :], kept)):
            return replayed, True
    if len(kept) < trees:
        reason = "the rows of the earlier trees are not kept"
        raise cannot_follow("this warm start", reason, "Fit the model afresh.")
    return kept, False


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
    note = (
        f"For early stopping the model held out {len(held):,} of the {len(data):,} rows, which "
        f"are left out here. It stopped after round {len(model.estimators_)}."
    )
    return noted(data.take(kept), note)


def class_weighted(data: Dataset, class_weight: Any, counted: Array | None) -> Dataset:
    """Balanced weights give each class the same total, with each row `counted` as often as told."""
    codes = data.target.values.astype(int)
    if class_weight == "balanced":
        totals = np.bincount(codes, counted)
        factors = totals.sum() / (len(totals) * np.where(totals > 0, totals, np.inf))
    else:
        factors = np.array([class_weight.get(label, 1.0) for label in data.labels], dtype=float)
    return noted(weighted(data, factors[codes]), "The rows' weights include class_weight.")


def weights_of(data: Dataset) -> Array | None:
    return data.weights.values if data.weights else None
