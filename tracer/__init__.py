"""Worked solutions for decision trees, bagging, random forests and boosting.

>>> import tracer
>>> trace = tracer.boost("co2", n_estimators=2, max_depth=2)
>>> round(trace.init, 2)
161.67
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tracer.api import (
        adaboost,
        bagging,
        boost,
        check,
        dataset,
        explain,
        forest,
        homework,
        load,
        tree,
        xgboost,
    )
    from tracer.basics.errors import TracerError
    from tracer.scoring.custom_loss import Loss
    from tracer.views.trace import Trace

__version__ = "1.0.0"
__all__ = [
    "Loss",
    "Trace",
    "TracerError",
    "adaboost",
    "bagging",
    "boost",
    "check",
    "dataset",
    "explain",
    "forest",
    "homework",
    "load",
    "tree",
    "xgboost",
]
_HOMES = {"Loss": "scoring.custom_loss", "Trace": "views.trace", "TracerError": "basics.errors"}


# Names are fetched on first use, so the command imports only what it needs.
def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'tracer' has no attribute '{name}'")
    return getattr(import_module(f"tracer.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
