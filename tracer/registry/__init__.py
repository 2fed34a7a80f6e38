"""Every algorithm, declared once. To add one, declare it in this folder and list it here."""

from importlib import import_module

from tracer.basics.errors import TracerError, did_you_mean
from tracer.registry.algorithm import Algorithm

# Each is module.NAME in this folder.
_DECLARED = (
    "tree.TREE",
    "bagging.BAGGING",
    "bagging.FOREST",
    "boosting.BOOST",
    "adaboost.ADABOOST",
    "boosting.XGBOOST",
    "stack.STACK",
    "split.SPLIT",
    "vote.VOTE",
    "chance.CHANCE",
    "apply.APPLY",
)


def _declared(path: str) -> Algorithm:
    module, name = path.split(".")
    algorithm: Algorithm = getattr(import_module(f"{__name__}.{module}"), name)
    return algorithm


ALGORITHMS = {algorithm.name: algorithm for algorithm in map(_declared, _DECLARED)}


def algorithm_named(name: str) -> Algorithm:
    if name not in ALGORITHMS:
        raise TracerError(f'There is no algorithm "{name}". {did_you_mean(name, ALGORITHMS)}')
    return ALGORITHMS[name]


__all__ = ["ALGORITHMS", "Algorithm", "algorithm_named"]
