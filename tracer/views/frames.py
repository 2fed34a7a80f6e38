"""A run as long tables, for pandas to filter, group and pivot."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, TypeAlias

import pandas as pd

from tracer.basics import limits
from tracer.basics.errors import TracerError, did_you_mean
from tracer.data.dataset import Rows
from tracer.steps.matrices import compared_rows, confusion_matrix, leaves_reached, proximity_matrix
from tracer.steps.runs import Run
from tracer.views.families import family_of
from tracer.views.rounds import Round
from tracer.views.trees import Node
from tracer.views.values import outcomes, plain_array

_Line: TypeAlias = dict[str, Any]

_CANDIDATE_MEMBERS = (
    "feature",
    "threshold",
    "categories",
    "gain",
    "child_sizes",
    "child_impurities",
)
# Named, so that a table with no lines still has its columns.
_COLUMNS = {
    "rows": ("round", "row", "target", "prediction"),
    "rounds": ("round", "leaves"),
    "nodes": (
        "round",
        "address",
        "depth",
        "size",
        "impurity",
        "value",
        "split",
        "gain",
        "stop_reason",
    ),
    "candidates": ("round", "address", "candidate", "split", *_CANDIDATE_MEMBERS, "chosen", "tied"),
}


def frame_of(run: Run, rounds: Sequence[Round], table: str, new_rows: Rows | None) -> pd.DataFrame:
    if table == "confusion":
        return _confusion(run)
    if table == "proximity":
        return _proximity(run, new_rows)
    if table not in _COLUMNS:
        hint = did_you_mean(str(table), (*_COLUMNS, "confusion", "proximity"))
        raise TracerError(f'There is no table "{table}". {hint}')
    if table == "rows" and (rounds or family_of(run).columns_of_run):
        return pd.concat(map(pd.DataFrame, _row_blocks(run)), ignore_index=True)
    round_lines = partial(_round_lines, family_of(run).round_columns)
    lines_of = {"nodes": _node_lines, "candidates": _candidate_lines}.get(table, round_lines)
    numbered = enumerate(rounds, start=1)
    lines = [{"round": number} | line for number, round_ in numbered for line in lines_of(round_)]
    return pd.DataFrame(lines) if lines else pd.DataFrame(columns=list(_COLUMNS[table]))


def _confusion(run: Run) -> pd.DataFrame:
    problem, data = run.problem, run.problem.data
    if not (data.classes and data.is_labelled and len(data)):
        raise TracerError("A confusion matrix needs rows that are labelled with classes.")
    matrix = plain_array(problem, confusion_matrix(problem, data, run.fitted.values))
    actual, predicted = (pd.Index(data.labels, name=name) for name in ("actual", "predicted"))
    return pd.DataFrame(matrix if data.weights else matrix.astype(int), actual, predicted)


def _proximity(run: Run, new_rows: Rows | None) -> pd.DataFrame:
    rows = compared_rows(run, new_rows)
    if rows is None:
        raise TracerError("Proximities need some rows, and a forest or several given trees.")
    if len(rows) ** 2 > limits.CELLS:
        raise TracerError(f"{len(rows):,} rows have over {limits.CELLS:,} proximities, the limit.")
    matrix = plain_array(run.problem, proximity_matrix(run, leaves_reached(run, rows)))
    return pd.DataFrame(matrix, pd.Index(rows.numbers, name="row"), rows.numbers)


def _row_blocks(run: Run) -> Iterator[_Line]:
    """The columns of every row, once for each tree."""
    problem, columns = run.problem, family_of(run).row_columns
    rows = {"row": problem.data.numbers, "target": outcomes(problem, problem.y)}
    if whole := family_of(run).columns_of_run:
        yield rows | whole(run)
    for number, round_ in enumerate(run.rounds, start=1):
        for score in range(len(round_.trees) or 1):
            block: _Line = {"round": number}
            if len(round_.trees) > 1:
                block["class"] = problem.data.labels[score]
            yield block | rows | columns(problem, round_, score)


def _round_lines(members: tuple[str, ...], round_: Round) -> Iterator[_Line]:
    line: _Line = {"leaves": sum(len(tree.leaves) for tree in round_.trees)}
    yield line | {name: getattr(round_, name) for name in members}


def _node_lines(round_: Round) -> Iterator[_Line]:
    for node in _nodes(round_):
        yield {
            "address": node.address,
            "depth": len(node._node.place.path or ()),
            "size": len(node.rows),
            "impurity": node.impurity,
            "value": node.value,
            "split": node.split and str(node.split),
            "gain": node.split and node.split.gain,
            "stop_reason": node.stop_reason,
        }


def _candidate_lines(round_: Round) -> Iterator[_Line]:
    for node in _nodes(round_):
        tied = set(node.ties)
        for number, candidate in enumerate(node.candidates, start=1):
            yield {
                "address": node.address,
                "candidate": number,
                "split": str(candidate),
                **{name: getattr(candidate, name) for name in _CANDIDATE_MEMBERS},
                "chosen": str(candidate) == str(node.split),
                "tied": candidate in tied,
            }


def _nodes(round_: Round) -> Iterator[Node]:
    return (node for tree in round_.trees for node in tree.nodes)
