"""A run into JSON."""

from typing import Any

import msgspec

from tracer.basics import limits
from tracer.data.dataset import Rows
from tracer.settings.declared import Settings
from tracer.steps.importance import importance_of
from tracer.steps.nodes import PlacedNode
from tracer.steps.runs import Run
from tracer.storage import schema
from tracer.storage.families import Family, family_of, file_type
from tracer.storage.layout import json_text
from tracer.storage.numbers import write_number, write_numbers, write_outcomes
from tracer.storage.settings import write_replaced, write_settings
from tracer.storage.tables import write_data, write_table


def write_json(run: Run, showing: Settings, new_rows: Rows | None) -> str:
    return json_text(saved_trace(run, showing, new_rows))


def saved_trace(run: Run, showing: Settings, new_rows: Rows | None, has_data: bool = True) -> Any:
    problem, family = run.problem, family_of(showing.algorithm)(run.problem)
    lists_all = _can_list_all(family, run)
    saved = file_type()(
        format_version=schema.FORMAT_VERSION,
        algorithm=showing.algorithm.name,
        library=problem.library,
        settings=write_settings(showing, problem.data),
        data=write_data(problem) if len(problem.data) and has_data else None,
        new_rows=write_table(new_rows) if new_rows else None,
        candidates_listed="all" if lists_all else "winners_and_ties",
        rounds=[family.write_round(round_, lists_all) for round_ in run.rounds],
        replaced=write_replaced(run),
        results=_results(run, new_rows),
        **family.write_own_keys(run, lists_all),
    )
    return msgspec.to_builtins(saved)


def _can_list_all(family: Family, run: Run) -> bool:
    count = 0
    for round_ in family.grown(run):
        for tree in round_.trees:
            for node in PlacedNode.root(run.problem, tree, before_pruning=True).walk():
                count += len(node.listing.gains)
                if count > limits.SAVED_CANDIDATES:
                    return False
    return True


def _results(run: Run, new_rows: Rows | None) -> schema.Results:
    problem = run.problem
    names = (feature.name for feature in problem.data.features)
    shares = write_numbers(problem, importance_of(run).final) if run.has_importances else ()
    return schema.Results(
        {name: write_number(problem, score) for name, score in run.scores.items()},
        dict(zip(names, shares, strict=run.has_importances)),
        write_outcomes(problem, run.fitted.values) if len(problem.data) else [],
        write_outcomes(problem, run.tested.values) if run.tested else None,
        write_outcomes(problem, run.predict(new_rows).values) if new_rows else None,
    )
