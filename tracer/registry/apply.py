"""Trees that an exercise gives."""

from tracer.registry.algorithm import FROM_FIGURES, PRUNING, SHOWN, TABLE, Algorithm

_CHOSEN_BY_THE_TREES = ("features", "categorical", "test_size")

APPLY = Algorithm(
    name="apply",
    title="Given trees",
    main_settings=("predict",),
    family="apply",
    lesson="apply",
    summary="Draw, read and use trees that are given.",
    traced="Trace given trees: their rules, the path of each row, their vote and their error.",
    examples=("trees.txt --predict 'x=1,colour=red'", "trees.txt --data rows.csv -o notes.pdf"),
    settings=(
        *("trees", "counts"),
        *(name for name in TABLE if name not in _CHOSEN_BY_THE_TREES),
        *SHOWN,
        *PRUNING,
        *("criterion", "log_base", "ccp_alpha", "prune_cost"),
        *("class_tie", "positive_class", "voting", "show_rounds"),
    ),
    letters={"round": "b"},
    group=FROM_FIGURES,
    argument="trees",
    table="optional",
)
