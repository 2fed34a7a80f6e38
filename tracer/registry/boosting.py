"""Gradient boosting and XGBoost."""

from tracer.basics.sentences import pgettext
from tracer.registry.algorithm import BOOSTING, IMPURITY, SHOWN, TABLE, TREES, Algorithm

_GRADIENT = (*TABLE, *SHOWN, *TREES, *BOOSTING, "subsample", "tol", "init")

BOOST = Algorithm(
    name="boost",
    title="Gradient boosting",
    main_settings=("n_estimators", "learning_rate", "max_depth", "loss"),
    family="boosting",
    lesson="gradient_boosting",
    summary="Boost trees along the gradient of a loss.",
    traced="Trace gradient boosting: the start, and each round's residuals, tree and update.",
    examples=("co2", "cars.csv --target CO2 --n-estimators 2 --max-depth 2 -o notes.tex"),
    settings=(*_GRADIENT, *IMPURITY, "quantile", "median", "zero_sign"),
    defaults={"": {"max_depth": 3, "criterion": "squared_error"}},
    fits_residuals=True,
)

XGBOOST = Algorithm(
    name="xgboost",
    title="XGBoost",
    main_settings=("n_estimators", "learning_rate", "max_depth", "reg_lambda"),
    family="boosting",
    lesson="xgboost",
    summary="Boost trees as XGBoost does, by similarity and gain.",
    traced="Trace XGBoost-style boosting: similarities, gains, pruning and leaf weights.",
    examples=("rent --reg-lambda 0", "sine --n-estimators 50 --plot fit -o fit.png"),
    settings=(*_GRADIENT, "reg_lambda", "min_split_loss", "min_child_weight", "halve_gain"),
    defaults={
        "": {"max_depth": 3, "learning_rate": 0.3, "comparison": "<", "tie_break": "highest"}
    },
    # Its paper has h for the Hessian, γ for the price of a split and w for a leaf.
    letters={
        "learner": "f",
        "rate": "η",
        "leaf": "w",
        "weight": "s",
        "gain": pgettext("symbol", "Gain"),
    },
    losses=("squared_error", "log_loss"),
    fits_residuals=True,
)
