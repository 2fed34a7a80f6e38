"""A single decision tree."""

from tracer.registry.algorithm import IMPURITY, PRUNING, SHOWN, TABLE, TREES, Algorithm

TREE = Algorithm(
    name="tree",
    title="Decision tree",
    main_settings=("criterion", "max_depth", "predict"),
    family="tree",
    lesson="decision_tree",
    summary="Grow a decision tree.",
    traced="Trace a decision tree: every candidate split, the winner, and each leaf.",
    examples=("weather --preset id3", "cars.csv --target CO2 --max-depth 2 -o notes.pdf"),
    settings=(*TABLE, *SHOWN, *TREES, *IMPURITY, *PRUNING, "folds", "max_features", "counts"),
)
