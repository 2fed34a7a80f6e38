"""Worked solutions for decision trees, bagging, random forests and boosting.

>>> import tracer
>>> trace = tracer.boost("co2", n_estimators=2, max_depth=2)
>>> round(trace.init, 2)
161.67
"""

from importlib import import_module

__version__ = "1.0.0"
# Where each public name lives, but for the algorithms, which are in `api`.
_HOMES = {
    "Loss": "scoring.custom_loss",
    "Trace": "views.trace",
    "TracerError": "basics.errors",
    **dict.fromkeys(("check", "dataset", "exam", "explain", "homework", "load"), "api"),
}


def _public_names() -> list[str]:
    return sorted([*_HOMES, *import_module("tracer.registry").ALGORITHMS])


# Names are fetched on first use, so the command imports only what it needs. Editors and type
# checkers find them in __init__.pyi.
def __getattr__(name: str) -> object:
    if name == "__all__":
        return _public_names()
    if name not in _public_names():
        raise AttributeError(f"module 'tracer' has no attribute '{name}'")
    return getattr(import_module(f"tracer.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*_public_names(), "__version__"]
