"""AdaBoost, SAMME and AdaBoost.R2."""

from tracer.registry.algorithm import BOOSTING, IMPURITY, SHOWN, TABLE, TREES, Algorithm

_LEARNERS = ("learners", "learner_order", "stop_at_zero_error")

ADABOOST = Algorithm(
    name="adaboost",
    title="AdaBoost",
    main_settings=("n_estimators", "arithmetic", "learners"),
    family="adaboost",
    lesson="adaboost",
    regression_lesson="adaboost_r2",
    summary="Run AdaBoost, SAMME or AdaBoost.R2.",
    traced="Trace AdaBoost, SAMME or AdaBoost.R2: each learner's error, its say and the new "
    "weights.",
    examples=(
        "loan --arithmetic exact",
        "loan --no-halve-alpha -o notes.html",
        "loan --learners all",
    ),
    settings=(*TABLE, *SHOWN, *TREES, *IMPURITY, *BOOSTING, "halve_alpha", *_LEARNERS),
    defaults={
        "": {"max_depth": 1, "learning_rate": 1.0},
        "regression": {"loss": "absolute_error"},
        "classification": {"criterion": "misclassification", "loss": None},
    },
    losses=("absolute_error", "squared_error", "exponential"),
)
