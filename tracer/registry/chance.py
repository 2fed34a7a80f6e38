"""The chances that explain bagging."""

from tracer.registry.algorithm import FROM_FIGURES, WORKED, Algorithm

CHANCE = Algorithm(
    name="chance",
    title="Chances: left out, or outvoted",
    main_settings=("rows", "members", "error"),
    family="chance",
    lesson="chance",
    summary="Find the chance that a row is left out, or that a vote is wrong.",
    traced="Trace the chance that a row is left out of a sample, or that a vote is wrong.",
    examples=("--rows 5,100", "--members 5,10 --error 0.1,0.2"),
    settings=(*WORKED, "rows", "max_samples", "members", "error", "errors"),
    group=FROM_FIGURES,
    argument="",
    table="none",
)
