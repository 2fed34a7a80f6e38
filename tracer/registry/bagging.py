"""Bagging and random forests."""

from tracer.registry.algorithm import IMPURITY, ROUNDS, SHOWN, TABLE, TREES, Algorithm

_OWN = ("max_samples", "voting", "bootstrap", "tree_features")

BAGGING = Algorithm(
    name="bagging",
    title="Bagging",
    main_settings=("n_estimators", "max_depth", "samples"),
    family="bagging",
    lesson="bagging",
    summary="Bag trees, each grown on a bootstrap sample.",
    traced="Trace bagging: each bootstrap sample, its tree, and the average or the vote.",
    examples=("co2 --max-depth 1", "cars.csv --samples '1,1,2,4;2,3,3,4' -o notes.tex"),
    settings=(*TABLE, *SHOWN, *TREES, *IMPURITY, *ROUNDS, *_OWN),
    letters={"round": "b"},
)

FOREST = Algorithm(
    name="forest",
    title="Random forest",
    main_settings=("n_estimators", "max_depth", "max_features", "random_state"),
    family="bagging",
    lesson="bagging",
    summary="Grow a random forest.",
    traced="Trace a random forest: bagging, with features drawn at each node.",
    examples=("loan", "cars.csv --target CO2 --random-state 7 --format json"),
    settings=(*BAGGING.settings, "max_features"),
    defaults={"regression": {"max_features": "third"}, "classification": {"max_features": "sqrt"}},
    letters=BAGGING.letters,
)
