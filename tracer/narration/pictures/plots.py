"""The plots that a user can ask for by name."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from tracer.basics import addresses
from tracer.basics.arithmetic import Array
from tracer.basics.errors import TracerError, did_you_mean
from tracer.document.blocks import TreeDiagram
from tracer.document.charts import Chart
from tracer.narration.documents import story_of
from tracer.narration.pictures.charts import (
    curve,
    curve_grid,
    fit_charts,
    loss_chart,
    series,
    stages_after,
)
from tracer.narration.story import Story
from tracer.narration.tree.nodes import node_name
from tracer.narration.words import capital, counted
from tracer.scoring.splits import Threshold
from tracer.settings.declared import Settings
from tracer.steps.adaboost import AdaRun
from tracer.steps.boosting import BoostRun
from tracer.steps.figures import Figures
from tracer.steps.importance import importance_of
from tracer.steps.nodes import PlacedNode
from tracer.steps.runs import Run

_STAGES = (1, 5, 10, 25, 50, 100)
_PANELS = 6
_BARS = 25
_DRAWN_LEAVES = 32


class _Request(NamedTuple):
    story: Story
    round: int | None
    node: str | None
    truth: Callable[[Array], Any] | None
    stages: Sequence[int] | None


def plot(
    run: Run,
    showing: Settings,
    kind: str,
    *,
    round: int | None = None,
    node: str | None = None,
    truth: Callable[[Array], Any] | None = None,
    stages: Sequence[int] | None = None,
) -> Sequence[Chart] | TreeDiagram:
    if kind not in _PLOTS:
        raise TracerError(f'There is no plot "{kind}". {did_you_mean(str(kind), KINDS)}')
    if not run.rounds:
        raise TracerError("No learner beat chance, so there is no model to plot.")
    for number in [*(stages or ()), *([] if round is None else [round])]:
        if not isinstance(number, int | np.integer) or not 1 <= number <= len(run.rounds):
            raise TracerError(f"There is no round {number}. The run has 1 to {len(run.rounds)}.")
    features = run.problem.data.features
    is_curve = len(features) == 1 and not features[0].categories
    if truth is not None and not (callable(truth) and is_curve):
        raise TracerError("truth must be a function of x, for a table with one numeric feature.")
    return _PLOTS[kind](_Request(story_of(run, showing), round, node, truth, stages))


def _fit(request: _Request) -> list[Chart]:
    number = request.round or len(request.story.run.rounds)
    return fit_charts(request.story, [number], request.truth)


def _stages(request: _Request) -> list[Chart]:
    return fit_charts(request.story, _stage_numbers(request), request.truth)


def _stage_numbers(request: _Request) -> Sequence[int]:
    count, shown = len(request.story.run.rounds), request.story.n.settings.show_rounds
    picked = [number for number in shown if number <= count] if isinstance(shown, tuple) else []
    asked = request.stages or picked
    if asked or count <= _PANELS:
        return sorted(set(asked or range(1, count + 1)))
    return [*[number for number in _STAGES if number < count][: _PANELS - 1], count]


def _residuals(request: _Request) -> list[Chart]:
    """In boosting, what a round's tree was fitted to. Otherwise, what the model leaves."""
    story = request.story
    run, problem, data = story.run, story.n.problem, story.n.data
    is_curve = len(data.features) == 1 and not problem.categorical
    x = data.features[0].values if is_curve else data.numbers
    across = data.features[0].name if is_curve else "Row"
    if not isinstance(run, BoostRun):
        if data.classes:
            raise TracerError("Classes have residuals only in boost and xgboost. Try the fit plot.")
        (stage,) = stages_after(run, data, [request.round or len(run.rounds)])
        left = series("Rows", "points", x, problem.y - stage.values)
        return [Chart("Residuals", across, "Residual", (left,))]
    charts = []
    for number in [request.round] if request.round else _stage_numbers(request):
        lines = []
        for k, tree in enumerate(run.rounds[number - 1].trees):
            name = story.n.class_name(k) if len(run.start.F) > 1 else "Pseudo-residual"
            lines.append(series(name, "points", x, tree.targets.values, k))
            if is_curve and problem.loss.leaf_rule == "mean":
                grid = curve_grid(run)
                lines.append(
                    curve("Tree", grid, tree.predict(problem.conventions.inputs(grid[None])))
                )
        charts.append(Chart(f"Round {number}", across, "Pseudo-residual", tuple(lines)))
    return charts


def _loss(request: _Request) -> list[Chart]:
    if request.story.n.settings.algorithm.name == "tree":
        raise TracerError("A single tree has no rounds to plot a loss over. Try the fit plot.")
    return [loss_chart(request.story)]


def _importance(request: _Request) -> list[Chart]:
    shares = importance_of(request.story.run).final.astype(float)
    ranked = np.argsort(-shares, kind="stable")[:_BARS]
    names = tuple(request.story.n.data.features[feature].name for feature in ranked)
    bars = series("Importance", "bars", range(len(ranked)), shares[ranked])
    return [Chart("Feature importance", "Feature", "Importance", (bars,), x_names=names)]


def _node(request: _Request) -> PlacedNode:
    run = request.story.run
    tree = run.rounds[(request.round or 1) - 1].tree
    if request.node is None:
        return PlacedNode.root(run.problem, tree, before_pruning=True)
    record, figures = addresses.tidy(str(request.node)), Figures(run)
    node = figures.node(f"{record}.rows") or figures.node(f"{tree.prefix}{record}.rows")
    if node is None:
        example = f"{tree.prefix}root.1"
        raise TracerError(f'There is no node "{record}". An address looks like "{example}".')
    return node


def _tree(request: _Request) -> TreeDiagram:
    story = request.story
    leaves = 10**9 if story.n.is_full else _DRAWN_LEAVES
    return story.tree_story(_node(request).tree).diagram(leaves)[0]


def _splits(request: _Request) -> list[Chart]:
    """A panel for each of the best numeric features, and one for the splits on categories."""
    node, n = _node(request), request.story.n
    listing = node.listing
    if not len(listing.gains):
        raise TracerError(f"{node.address} has no candidate splits to plot. Choose another node.")
    gains = listing.gains.astype(float)
    ranked = np.argsort(-gains, kind="stable")
    is_grouping = np.isin(listing.features, list(n.problem.categorical))
    numeric = list(dict.fromkeys(listing.features[ranked[~is_grouping[ranked]]].tolist()))
    chosen = node.winner.number - 1 if node.winner and node.winner.number and node.children else -1
    heights = (1.08 * min(0.0, gains.min()), 1.08 * max(0.0, gains.max()))

    def panel(name: str, indices: list[int]) -> Chart:
        splits = list(map(listing.split, indices))
        cuts = [split.value for split in splits if isinstance(split, Threshold)]
        x = cuts or list(range(len(splits)))
        mark = "line" if len(cuts) > _BARS else "points"
        lines = [series("Candidates", mark if cuts else "bars", x, gains[indices])]
        if chosen in indices:
            lines.append(series("Chosen", "marker", [x[indices.index(chosen)]], [gains[chosen]]))
        return Chart(
            f"{name}, at {node_name(node)}",
            "Threshold" if cuts else "Split",
            capital(n.problem.criterion.gain_noun),
            tuple(lines),
            () if cuts else tuple(map(n.values.test, splits)),
            y_range=heights if heights[0] < heights[1] else None,
        )

    groupings = sorted(ranked[is_grouping[ranked]][:_BARS].tolist())
    charts = [panel("Categories", groupings)] if groupings else []
    for feature in sorted(numeric[: _PANELS - len(charts)]):
        indices = np.flatnonzero(listing.features == feature).tolist()
        charts.append(panel(n.data.features[feature].name, indices))
    return charts


def _weights(request: _Request) -> list[Chart]:
    run, data = request.story.run, request.story.n.data
    if not isinstance(run, AdaRun):
        raise TracerError("Only adaboost reweights its rows. For boost, try the residuals plot.")
    numbers = [request.round] if request.round else [0, *_stage_numbers(request)[-(_PANELS - 1) :]]
    lines = [run.rounds[m - 1].weights if m else run.rounds[0].before for m in numbers]
    order, top = np.argsort(data.numbers), 1.08 * max(float(line.max()) for line in lines)
    is_few = len(data) <= _BARS
    x = range(len(data)) if is_few else data.numbers[order]
    names = tuple(map(str, data.numbers[order])) if is_few else ()
    return [
        Chart(
            f"After {counted(number, 'round')}" if number else "At the start",
            "Row",
            "Weight",
            (series("Weight", "bars", x, line[order]),),
            names,
            y_range=(0.0, top),
        )
        for number, line in zip(numbers, lines, strict=True)
    ]


_PLOTS: dict[str, Callable[[_Request], Sequence[Chart] | TreeDiagram]] = {
    "fit": _fit,
    "stages": _stages,
    "residuals": _residuals,
    "loss": _loss,
    "importance": _importance,
    "tree": _tree,
    "splits": _splits,
    "weights": _weights,
}
KINDS = tuple(_PLOTS)
