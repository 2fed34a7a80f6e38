"""A run into JSON."""

import msgspec

from tracer.basics import limits
from tracer.data.dataset import Rows
from tracer.settings.declared import Settings
from tracer.steps.adaboost import AdaRun
from tracer.steps.boosting import BoostRun
from tracer.steps.importance import importance_of
from tracer.steps.nodes import PlacedNode
from tracer.steps.runs import Run
from tracer.storage import schema
from tracer.storage.layout import json_text
from tracer.storage.numbers import write_number, write_numbers, write_outcomes
from tracer.storage.rounds import write_round
from tracer.storage.settings import write_replaced, write_settings
from tracer.storage.tables import write_data, write_table


def write_json(run: Run, showing: Settings, new_rows: Rows | None) -> str:
    problem, lists_all = run.problem, _can_list_all(run)
    saved = schema.Trace(
        format_version=1,
        algorithm=showing.algorithm.name,  # type: ignore[arg-type]
        library=problem.library,  # type: ignore[arg-type]
        settings=write_settings(showing, problem.data),
        data=write_data(problem),
        new_rows=write_table(new_rows) if new_rows else None,
        candidates_listed="all" if lists_all else "winners_and_ties",
        rounds=[write_round(problem, round_, lists_all) for round_ in run.rounds],
        replaced=write_replaced(run),
        results=_results(run, new_rows),
    )
    if isinstance(run, BoostRun):
        saved.init = write_numbers(problem, run.init)
        if run.start.p is not None:
            saved.init_probabilities = write_numbers(problem, run.start.p[:, 0])
    if isinstance(run, AdaRun) and run.rejected:
        saved.rejected_round = write_round(problem, run.rejected, lists_all)
    return json_text(msgspec.to_builtins(saved))


def _can_list_all(run: Run) -> bool:
    count = 0
    for round_ in run.attempts if isinstance(run, AdaRun) else run.rounds:
        for tree in round_.trees:
            for node in PlacedNode.root(run.problem, tree, before_pruning=True).walk():
                count += len(node.listing.gains)
                if count > limits.SAVED_CANDIDATES:
                    return False
    return True


def _results(run: Run, new_rows: Rows | None) -> schema.Results:
    problem = run.problem
    names = (feature.name for feature in problem.data.features)
    return schema.Results(
        {name: write_number(problem, score) for name, score in run.scores.items()},
        dict(zip(names, write_numbers(problem, importance_of(run).final), strict=True)),
        write_outcomes(problem, run.fitted.values),
        write_outcomes(problem, run.tested.values) if run.tested else None,
        write_outcomes(problem, run.predict(new_rows).values) if new_rows else None,
    )
