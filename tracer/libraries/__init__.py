"""Where scikit-learn, XGBoost and Weka part from the textbook. See docs/libraries.md."""

from tracer.libraries.scikit_learn import OlderBagConventions, ScikitLearnConventions
from tracer.libraries.weka import J48Conventions
from tracer.libraries.xgboost import XGBoostConventions
from tracer.scoring.conventions import Conventions

_BY_NAME: dict[str | None, type[Conventions]] = {
    "j48": J48Conventions,
    "sklearn": ScikitLearnConventions,
    "sklearn-1.6": OlderBagConventions,
    "xgboost": XGBoostConventions,
}


def conventions_of(name: str | None) -> type[Conventions]:
    """Those of a library or a preset. The books' presets keep the textbook's."""
    return _BY_NAME.get(name, Conventions)
