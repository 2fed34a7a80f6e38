"""Splits that are given as class counts."""

from tracer.registry.algorithm import FROM_FIGURES, PRUNING, WORKED, Algorithm

SPLIT = Algorithm(
    name="split",
    title="Splits, from class counts",
    main_settings=("classes", "criterion"),
    family="split",
    lesson="compare_splits",
    summary="Compare splits, or score or prune a node, from class counts.",
    traced="Trace splits from their class counts: each branch's impurity, the gain and the winner.",
    examples=(
        '"A=300,100|100,300" "B=200,400|200,0" --criterion gini,entropy',
        '"Wind=Weak:6,2|Strong:3,3" --classes Yes,No --criterion gain_ratio',
    ),
    settings=(*WORKED, "splits", "classes", "criterion", "log_base", *PRUNING),
    defaults={
        "": {"criterion": "gini,entropy,misclassification"},
        "prune": {"criterion": "misclassification"},
    },
    group=FROM_FIGURES,
    argument="splits",
    table="none",
    several=("criterion",),
)
