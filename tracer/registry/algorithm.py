"""What Tracer must be told of an algorithm, and the settings that several of them share."""

from collections.abc import Mapping
from dataclasses import field
from importlib import import_module
from types import ModuleType
from typing import Any, Literal

from tracer.basics.frozen import Frozen
from tracer.basics.sentences import Sentence

READING = ("sheet", "separator", "decimal", "encoding", "header", "columns", "missing_values")
TABLE = (
    *("features", "categorical", "task", "sample_weight", "missing", "test_size", "validation"),
    *(*READING, "formula"),
)
SHOWN = (
    *("given", "arithmetic", "digits", "format", "detail", "predict", "fragment", "notation"),
    *("overlays", "only", "pieces", "citation", "language"),
)
# For an algorithm that takes no new rows.
WORKED = tuple(name for name in SHOWN if name != "predict")
TREES = (
    *("max_depth", "max_leaf_nodes", "min_samples_split", "min_samples_leaf", "random_state"),
    *("preset", "category_split", "threshold", "comparison", "tie_break", "class_tie"),
    *("importance", "split_pool"),
)
IMPURITY = ("criterion", "log_base", "min_impurity_decrease", "ccp_alpha", "prune_cost")
PRUNING = ("prune", "prune_tie", "leaf_penalty", "confidence")
ROUNDS = ("n_estimators", "samples", "show_rounds")
BOOSTING = (*ROUNDS, "learning_rate", "loss", "positive_class", "max_features")

# The heading, in `tracer --help`, of the algorithms that learn from no table.
FROM_FIGURES = "Work on what an exercise gives"


class Algorithm(Frozen):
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
    group     the heading that `tracer --help` lists it under
    argument  what follows the verb: "data", the name of a setting, or nothing
    table     whether it is "needed", "optional", or there is "none"
    instead_of_table  the settings that can stand in for one that is needed
    usual_target      the target if none is named, in words
    several   the settings that take several names here, and one elsewhere
    title     what a list of algorithms calls it
    main_settings     the few that a form shows first
    """

    name: str
    family: str
    lesson: str
    summary: str
    traced: str
    examples: tuple[str, ...]
    settings: tuple[str, ...]
    defaults: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    letters: Mapping[str, str | Sentence] = field(default_factory=dict)
    losses: tuple[str, ...] | None = None
    fits_residuals: bool = False
    regression_lesson: str = ""
    group: str = "Learn from a table"
    argument: str = "data"
    table: Literal["needed", "optional", "none"] = "needed"
    instead_of_table: tuple[str, ...] = ("formula",)
    usual_target: str = "the last column"
    several: tuple[str, ...] = ()
    title: str = ""
    main_settings: tuple[str, ...] = ()

    def takes(self, setting: str) -> bool:
        return setting in self.settings

    def needs_table(self, chosen: Mapping[str, Any]) -> bool:
        has_other = any(chosen.get(name) is not None for name in self.instead_of_table)
        return self.table == "needed" and not has_other

    @property
    def takes_table(self) -> bool:
        return self.table != "none"

    @property
    def arguments(self) -> tuple[str, ...]:
        """What its function takes by position."""
        table = ("data", "target") if self.takes_table else ()
        return tuple(dict.fromkeys(filter(None, (self.argument, *table))))

    @property
    def grows_trees(self) -> bool:
        return self.takes("max_depth")

    @property
    def learns(self) -> bool:
        """Whether it fits a model to a table, by itself or through its members."""
        return self.grows_trees or self.takes("meta")

    @property
    def is_ensemble(self) -> bool:
        return self.takes("n_estimators")

    def module_in(self, layer: str) -> ModuleType:
        """The family's module in a package. Only the family that runs is ever imported."""
        return import_module(f"{layer}.{self.family}")
