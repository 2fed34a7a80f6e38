"""What Tracer must be told of an algorithm, and the settings that several of them share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType
from typing import Any

TABLE = (
    *("features", "categorical", "task", "sample_weight", "missing", "test_size", "validation"),
    *("sheet", "separator", "decimal", "encoding", "header", "columns", "missing_values"),
)
SHOWN = ("given", "arithmetic", "digits", "format", "detail", "predict", "fragment", "notation")
TREES = (
    *("max_depth", "max_leaf_nodes", "min_samples_split", "min_samples_leaf", "random_state"),
    *("preset", "category_split", "threshold", "comparison", "tie_break", "class_tie"),
    *("importance", "split_pool"),
)
IMPURITY = ("criterion", "log_base", "min_impurity_decrease", "ccp_alpha", "prune_cost")
PRUNING = ("prune", "prune_tie", "leaf_penalty", "confidence")
ROUNDS = ("n_estimators", "samples", "show_rounds")
BOOSTING = (*ROUNDS, "learning_rate", "loss", "positive_class", "max_features")


@dataclass(frozen=True, eq=False)
class Algorithm:
    """An algorithm is a function, a verb and a recipe's `algorithm`, all from this declaration.

    family    the name of its module in each layer that differs between algorithms
    lesson    its file in `algorithms/`, whose main function has the same name
    summary   one line, for `tracer --help`
    traced    one line, for the function's docstring
    examples  what to type after the verb
    defaults  where its settings differ from the usual: always (""), or for a task
    letters   where its notation differs from the usual, by role
    losses    the names that `loss` takes, if not all of them
    fits_residuals  whether its trees learn pseudo-residuals, and so numbers even for classes
    regression_lesson  its lesson for numbers, if that is another
    """

    name: str
    family: str
    lesson: str
    summary: str
    traced: str
    examples: tuple[str, ...]
    settings: tuple[str, ...]
    defaults: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    letters: Mapping[str, str] = field(default_factory=dict)
    losses: tuple[str, ...] | None = None
    fits_residuals: bool = False
    regression_lesson: str = ""

    def takes(self, setting: str) -> bool:
        return setting in self.settings

    @property
    def is_ensemble(self) -> bool:
        return self.takes("n_estimators")

    def module_in(self, layer: str) -> ModuleType:
        """The family's module in a package. Only the family that runs is ever imported."""
        return import_module(f"{layer}.{self.family}")
