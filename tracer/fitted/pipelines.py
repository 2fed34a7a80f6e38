"""The model inside a pipeline or a fitted search, and the features as they reach it."""

from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np

from tracer.basics.errors import TracerError
from tracer.data.dataset import Dataset
from tracer.data.frames import is_collection
from tracer.fitted.training import dense


class Unwrapped(NamedTuple):
    """`steps` transform the rows, in turn, before they reach the `model`."""

    model: Any
    steps: tuple[Any, ...] = ()
    was_searched: bool = False


def unwrapped(model: Any) -> Unwrapped:
    steps, was_searched = [], False
    while not isinstance(model, type):
        if hasattr(model, "named_steps"):
            *earlier, model = (step for _, step in model.steps)
            steps += [step for step in earlier if step not in (None, "passthrough")]
        elif hasattr(model, "best_estimator_"):
            model, was_searched = model.best_estimator_, True
        elif hasattr(model, "refit") and hasattr(model, "estimator"):
            raise TracerError(
                f"This {type(model).__name__} holds no model. Fit it, with refit=True."
            )
        else:
            break
    return Unwrapped(model, tuple(steps), was_searched)


def transformed(steps: tuple[Any, ...], X: Any) -> Any:
    for step in steps:
        name = type(step).__name__
        if not hasattr(step, "transform"):
            raise TracerError(
                f"The step {name} changes the rows only while fitting. Pass the pipeline's last "
                "step, with the X and y that reached it."
            )
        try:
            X = step.transform(X)
        except (ValueError, TypeError, KeyError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise TracerError(
                f"The pipeline's {name} can't take these rows: {reason} Pass them as they were "
                "passed to the pipeline's fit."
            ) from None
    return X


def names_after(steps: tuple[Any, ...]) -> list[str]:
    """Without the name of the step that made each, where they differ without it."""
    names = getattr(steps[0], "feature_names_in_", None)
    if names is None:
        names = [f"x{number}" for number in range(1, getattr(steps[0], "n_features_in_", 0) + 1)]
    are_lost = False
    for step in steps:
        if are_lost and hasattr(step, "feature_names_in_"):
            names, are_lost = step.feature_names_in_, False
        # A step that can't name its columns may have made any of them, unless it gave a frame.
        are_lost = are_lost or not hasattr(step, "get_feature_names_out")
        names = [] if are_lost else step.get_feature_names_out(names if len(names) else None)
    bare = [str(name).rpartition("__")[2] for name in names]
    return bare if len(set(bare)) == len(bare) else list(map(str, names))


class TransformedData(Dataset):
    """Rows to predict go through the same steps, or scaled features would take raw values."""

    steps: tuple[Any, ...] = ()

    @classmethod
    def of(cls, data: Dataset, steps: tuple[Any, ...]) -> Dataset:
        return cls(**{each.name: getattr(data, each.name) for each in fields(data)}, steps=steps)

    def prepared(self, source: Any) -> Any:
        if not (is_collection(source) or hasattr(source, "toarray")):
            raise TracerError("A pipeline's rows to predict must be a frame or an array, as its X.")
        return np.asarray(dense(transformed(self.steps, source)))
