"""A vote among members whose predictions are given."""

from tracer.registry.algorithm import FROM_FIGURES, READING, WORKED, Algorithm

VOTE = Algorithm(
    name="vote",
    title="A vote of given members",
    main_settings=("probabilities", "classes", "weights"),
    family="vote",
    lesson="vote",
    summary="Combine the classes, numbers or probabilities that members predict.",
    traced="Trace a vote of given members, a column each: each row's totals, and the error.",
    examples=(
        "--probabilities 0.1,0.55,0.6 --classes Green,Red",
        '--probabilities "0.2,0.5,0.3;0.6,0.3,0.1" --weights 1,2',
    ),
    settings=(
        *(*WORKED, *READING, "features", "task", "missing", "classes", "probabilities"),
        *("weights", "errors", "halve_alpha", "voting", "class_tie", "positive_class"),
    ),
    group=FROM_FIGURES,
    instead_of_table=("probabilities",),
    usual_target="none",
)
