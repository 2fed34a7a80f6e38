"""What was asked for, into settings: a choice beats the preset, which beats the default."""

from collections.abc import Mapping
from typing import Any

from tracer.basics.errors import TracerError, did_you_mean
from tracer.registry import ALGORITHMS
from tracer.settings.declared import DECLARATIONS, Declaration, Settings
from tracer.settings.kinds import CELLS, NAME, NAMES

# Each entry's key says when it holds: the run's algorithm, its task, a setting that was chosen,
# several of these, or "" for always.
_Conditional = Mapping[str, Mapping[str, Any]]

_DEFAULTS: _Conditional = {
    "regression": {"criterion": "squared_error", "loss": "squared_error"},
    "classification": {"criterion": "gini", "loss": "log_loss"},
    # A function such as xor needs splits that gain nothing.
    "formula": {"category_split": "multiway", "min_impurity_decrease": 0.0},
}

PRESETS: Mapping[str, _Conditional] = {
    "id3": {
        "": {"category_split": "multiway", "min_impurity_decrease": 0.0},
        "classification": {"criterion": "entropy"},
        "boost": {"criterion": "squared_error"},
    },
    "c45": {
        "": {"category_split": "multiway", "threshold": "lower"},
        "classification": {"criterion": "gain_ratio"},
        "boost": {"criterion": "squared_error"},
    },
    "j48": {
        "": {"category_split": "multiway", "missing": "fractional", "min_samples_leaf": 2},
        "classification": {"criterion": "gain_ratio", "prune": "c45"},
    },
    "islr": {
        "": {"category_split": "subsets", "comparison": "<"},
        "regression": {"criterion": "sse", "init": "zero"},
        "boost": {"criterion": "sse"},
    },
    "sklearn": {
        "": {"min_impurity_decrease": 0.0, "voting": "probability", "halve_alpha": False},
        "forest regression": {"max_features": None},
        "boost": {"median": "lower", "zero_sign": 1, "importance": "pooled"},
        "adaboost regression": {"max_depth": 3},
        "adaboost classification": {"criterion": "gini"},
    },
}

# A cut at an observed value parts the same rows only with this test.
_TEST_AT = {"lower": "<=", "upper": "<"}
_LISTED_BY_TREE = {"samples": "rows", "tree_features": "features"}
_ROUNDS_TO_ZERO_ERROR = 100


def read_choices(algorithm: str, written: Mapping[str, Any]) -> dict[str, Any]:
    """Check settings as a user wrote them. `none` puts one that needs a value back to default."""
    chosen = {}
    for name, value in written.items():
        declaration = _declaration(algorithm, name)
        if name in ALGORITHMS[algorithm].several and isinstance(value, list | tuple):
            value = ",".join(map(str, value))
        if not _is_none(declaration, value):
            chosen[name] = _read(declaration, value)
        elif declaration.default is None and name not in ("criterion", "loss"):
            chosen[name] = None
    return chosen


def resolve(algorithm: str, chosen: Mapping[str, Any], classes: int) -> Settings:
    """The settings of a run on a target with this many classes: none for regression."""
    task = "classification" if classes else "regression"
    declared = ALGORITHMS[algorithm]
    values: dict[str, Any] = {}
    for layer in (_DEFAULTS, declared.defaults, PRESETS.get(chosen.get("preset", ""), {})):
        for condition, entries in layer.items():
            if set(condition.split()) <= {
                algorithm,
                task,
                *(n for n in chosen if chosen[n] is not None),
            }:
                values |= {n: v for n, v in entries.items() if applies(n, algorithm)}
    if chosen.get("max_leaf_nodes"):
        values["max_depth"] = None
    if chosen.get("tree_features"):
        values["max_features"] = None
    if chosen.get("stop_at_zero_error") and not chosen.get("samples"):
        values["n_estimators"] = _ROUNDS_TO_ZERO_ERROR
    if classes > 2:
        values["halve_alpha"] = False
    if chosen.get("folds") and declared.takes("ccp_alpha") and not chosen.get("prune"):
        values["ccp_alpha"] = "cv"
    if chosen.get("ccp_alpha") is not None or chosen.get("folds"):
        values["prune"] = None
    values |= chosen
    if test := _TEST_AT.get(values.get("threshold", "")):
        if chosen.get("comparison", test) != test:
            raise TracerError(
                f"A threshold at the {values['threshold']} value needs the comparison {test}. "
                "Leave comparison out, or use threshold midpoint."
            )
        values["comparison"] = test
    for name, noun in _LISTED_BY_TREE.items():
        listed = chosen.get(name)
        if listed and values.setdefault("n_estimators", len(listed)) > len(listed):
            raise TracerError(
                f"n_estimators is {values['n_estimators']}, but {name} lists the {noun} of only "
                f"{len(listed)}. Add {name}, or leave n_estimators out."
            )
    if not declared.is_ensemble:
        values["n_estimators"] = 1
    values["task"] = task
    return Settings(**values, algorithm=declared)


def applies(name: str, algorithm: str) -> bool:
    return ALGORITHMS[algorithm].takes(name)


def _declaration(algorithm: str, name: str) -> Declaration:
    if name not in DECLARATIONS:
        known = [other for other in DECLARATIONS if applies(other, algorithm)]
        raise TracerError(f'There is no setting "{name}". {did_you_mean(name, known)}')
    if not applies(name, algorithm):
        owners = ", ".join(DECLARATIONS[name].algorithms)
        raise TracerError(f"{name} doesn't apply to {algorithm}. It is a setting of: {owners}.")
    return DECLARATIONS[name]


def _is_none(declaration: Declaration, value: Any) -> bool:
    if isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    if not isinstance(value, str):
        return value is None
    # A class, a column or a cell may be called None.
    return (value if declaration.kind in (NAME, NAMES, CELLS) else value.lower()) == "none"


def _read(declaration: Declaration, value: Any) -> Any:
    try:
        return declaration.kind.read(value)
    except TracerError:
        raise
    except (TypeError, ValueError, OverflowError):
        if isinstance(value, tuple) and len(value) == 1:
            (value,) = value
        shown = f'"{value}"' if isinstance(value, str) else " ".join(str(value).split())
        raise TracerError(
            f"{declaration.name} must be {declaration.kind.expects}, not {shown[:60]}."
        ) from None
