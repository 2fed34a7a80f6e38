"""Stacking: a model that learns from what other models predict."""

from tracer.registry.algorithm import SHOWN, TABLE, Algorithm

STACK = Algorithm(
    name="stack",
    title="Stacking",
    main_settings=("members", "meta", "folds"),
    family="stack",
    lesson="stacking",
    summary="Stack models, with a meta-learner fitted to their out-of-fold predictions.",
    traced="Trace stacking: the out-of-fold predictions, the meta-learner's fit, and the refits.",
    examples=(
        'co2 --members "tree:max_depth=1" --members "tree:max_depth=1,features=Cylinders"',
        'loan --members "tree:max_depth=1;adaboost" --meta "tree:max_depth=1" --folds 2',
    ),
    settings=(*TABLE, *SHOWN, "members", "meta", "folds", "preset", "random_state", "class_tie"),
    defaults={
        "": {"folds": 3},
        "regression": {"meta": "linear"},
        "classification": {"meta": "tree"},
    },
    # An ensemble among the members has F and h for itself.
    letters={"model": "H", "learner": "f"},
)
