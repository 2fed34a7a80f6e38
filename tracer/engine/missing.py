"""What C4.5, and each treatment of missing cells, can't be combined with."""

from tracer.basics.errors import TracerError
from tracer.data.dataset import Dataset
from tracer.settings.declared import BY_VALIDATION, DECLARATIONS, KEEPS_GAPS
from tracer.settings.resolve import PRESETS
from tracer.steps.problem import Problem

_FIXED_IN_C45 = (
    *("criterion", "category_split", "threshold", "comparison", "tie_break", "log_base"),
    *("max_leaf_nodes", "min_samples_split", "min_impurity_decrease", "max_features"),
    *("split_pool", "folds"),
)


def check_c45(problem: Problem) -> None:
    settings = problem.settings
    if not problem.conventions.is_c45:
        return
    if settings.algorithm.lesson != "decision_tree" or settings.algorithm.is_ensemble:
        raise TracerError(f"preset j48 grows a single tree. For {settings.algorithm.name} use c45.")
    if not problem.data.classes:
        raise TracerError("preset j48 predicts classes. For numbers, leave the preset out.")
    own = {name: value for entries in PRESETS["j48"].values() for name, value in entries.items()}
    for name in _FIXED_IN_C45:
        if getattr(settings, name) != own.get(name, DECLARATIONS[name].default):
            raise TracerError(
                f"preset j48 has rules of its own, and takes no {name}. Leave that out, or use "
                "preset c45, the textbooks' short form."
            )
    if settings.missing == "default_branch":
        raise TracerError("preset j48 divides rows with missing cells. Leave missing out.")
    if settings.prune == "pre" or (settings.prune == "c45" and settings.prune_tie != "cut"):
        name = "prune pre" if settings.prune == "pre" else "prune_tie"
        raise TracerError(f"preset j48 takes no {name}. Leave that out, or use preset c45.")


def check_missing(problem: Problem) -> None:
    settings, algorithm = problem.settings, problem.settings.algorithm
    grows_trees = algorithm.learns and not settings.learners
    if settings.missing in KEEPS_GAPS and not grows_trees:
        raise TracerError(
            f"missing {settings.missing} is for trees that are grown from the rows, and none is "
            "here. Fill the cells in, or use --missing drop."
        )
    if settings.missing != "fractional" or not algorithm.grows_trees:
        return
    if algorithm.takes("learning_rate"):
        raise TracerError(
            f"missing fractional is for a tree, bagging or a forest. For {algorithm.name}, use "
            "--missing default_branch."
        )
    if settings.folds and _has_gaps(problem.data):
        raise TracerError("folds can't hold out divided rows. Use --missing default_branch.")
    if settings.prune in BY_VALIDATION and _has_gaps(problem.validation):
        raise TracerError(
            f"prune {settings.prune} counts whole validation rows, and missing fractional would "
            "divide some. Fill in their cells, or use --missing default_branch."
        )


def _has_gaps(data: Dataset | None) -> bool:
    return data is not None and any(feature.has_gaps for feature in data.features)
