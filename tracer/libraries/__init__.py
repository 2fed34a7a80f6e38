"""Where scikit-learn, XGBoost and Weka part from the textbook. See docs/libraries.md."""

from importlib import import_module

from tracer.scoring.conventions import Conventions

_BY_NAME: dict[str | None, tuple[str, str]] = {
    "j48": ("weka", "J48Conventions"),
    "sklearn": ("scikit_learn", "ScikitLearnConventions"),
    "sklearn-1.6": ("scikit_learn", "OlderBagConventions"),
    "xgboost": ("xgboost", "XGBoostConventions"),
}


def conventions_of(name: str | None) -> type[Conventions]:
    """Those of a library or a preset. The books' presets keep the textbook's."""
    if name not in _BY_NAME:
        return Conventions
    module, own = _BY_NAME[name]
    conventions: type[Conventions] = getattr(import_module(f"{__name__}.{module}"), own)
    return conventions
