"""The plots that a user can ask for by name."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from msgspec import structs

from tracer.basics.addresses import read_address
from tracer.basics.arithmetic import Array
from tracer.basics.errors import TracerError, did_you_mean
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, capitalised
from tracer.document.blocks import TreeDiagram
from tracer.document.charts import Chart
from tracer.narration.documents import story_of
from tracer.narration.pictures.charts import (
    chart,
    fit_charts,
    is_curve,
    loss_chart,
    row_axis,
    series,
    stages_after,
)
from tracer.narration.pictures.placing import planes_of
from tracer.narration.pictures.planes import TreePlane
from tracer.narration.pictures.requests import BARS, PANELS, Request
from tracer.narration.tree.nodes import node_name
from tracer.scoring.splits import Threshold
from tracer.settings.declared import Settings
from tracer.steps.figures import Figures
from tracer.steps.importance import importance_of
from tracer.steps.nodes import PlacedNode
from tracer.steps.runs import Run

_DRAWN_LEAVES = 32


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
    story = story_of(run, showing)
    # Without labelled rows there is no fit to show, and only the trees can be drawn.
    drawings = {name: _PLOTS[name] for name in ("tree", "partition") if run.trees}
    fitted = {name: _PLOTS[name] for name in ("fit", "residuals")} if run.inner else _PLOTS
    plots = {**(fitted if run.is_fitted else drawings), **story.own_plots()}
    if not plots:
        raise TracerError(f"{showing.algorithm.name} has nothing to plot.")
    if kind not in plots:
        raise TracerError(f'There is no plot "{kind}". {did_you_mean(str(kind), tuple(plots))}')
    if not (run.rounds or run.inner) and run.is_fitted:
        raise TracerError("No learner beat chance, so there is no model to plot.")
    for number in [*(stages or ()), *([] if round is None else [round])]:
        if not isinstance(number, int | np.integer) or not 1 <= number <= len(run.rounds):
            raise TracerError(f"There is no round {number}. The run has 1 to {len(run.rounds)}.")
    if truth is not None and not (callable(truth) and is_curve(run)):
        raise TracerError("truth must be a function of x, for a table with one numeric feature.")
    return plots[kind](Request(story, round, node, truth, stages))


def _fit(request: Request) -> list[Chart]:
    number = request.round or len(request.story.run.rounds)
    return fit_charts(request.story, [number], request.truth)


def _stages(request: Request) -> list[Chart]:
    return fit_charts(request.story, request.stage_numbers(), request.truth)


def _residuals(request: Request) -> list[Chart]:
    """What the model leaves unexplained."""
    run, data = request.story.run, request.story.n.data
    if data.classes:
        raise TracerError("Classes have residuals only in boost and xgboost. Try the fit plot.")
    (stage,) = stages_after(run, data, [request.round or len(run.rounds)])
    across, x = row_axis(run)
    left = series(_("Rows"), "points", x, run.residuals(data, stage.values))
    return [chart(_("Residuals"), across, _("Residual"), [left])]


def _loss(request: Request) -> list[Chart]:
    if not request.story.run.is_ensemble:
        raise TracerError("A single tree has no rounds to plot a loss over. Try the fit plot.")
    return [loss_chart(request.story)]


def _importance(request: Request) -> list[Chart]:
    shares = importance_of(request.story.run).final.astype(float)
    ranked = np.argsort(-shares, kind="stable")[:BARS]
    names = tuple(request.story.n.data.features[feature].name for feature in ranked)
    bars = series(_("Importance"), "bars", range(len(ranked)), shares[ranked])
    return [chart(_("Feature importance"), _("Feature"), _("Importance"), [bars], x_names=names)]


def _node(request: Request) -> PlacedNode:
    run = request.story.run
    if not run.trees:
        raise TracerError("This run grew no tree, so there is none to draw.")
    tree = run.rounds[(request.round or 1) - 1].tree
    if request.node is None:
        return PlacedNode.root(run.problem, tree, before_pruning=True)
    place, figures, node = read_address(str(request.node)), Figures(run), None
    if place and place.is_node:
        in_round = structs.replace(
            place, round=tree.place.round, score=place.score or tree.place.score
        )
        node = figures.node((place if place.round else in_round).of(Kind.ROWS))
    if node is None:
        example = tree.place.child(1)
        raise TracerError(f'There is no node "{request.node}". An address looks like "{example}".')
    return node


def _tree(request: Request) -> TreeDiagram:
    story = request.story
    leaves = 10**9 if story.n.is_full else _DRAWN_LEAVES
    return story.tree_story(_node(request).tree).diagram(leaves)[0]


def _splits(request: Request) -> list[Chart]:
    """A panel for each of the best numeric features, and one for the splits on categories."""
    node, n = _node(request), request.story.n
    listing = node.listing
    if not len(listing.gains):
        raise TracerError(f"{node.place} has no candidate splits to plot. Choose another node.")
    gains = listing.gains.astype(float)
    ranked = np.argsort(-gains, kind="stable")
    is_grouping = np.isin(listing.features, list(n.problem.categorical))
    numeric = list(dict.fromkeys(listing.features[ranked[~is_grouping[ranked]]].tolist()))
    chosen = node.winner.number - 1 if node.winner and node.winner.number and node.children else -1
    heights = (1.08 * min(0.0, gains.min()), 1.08 * max(0.0, gains.max()))

    def panel(name: Sentence | str, indices: list[int]) -> Chart:
        splits = list(map(listing.split, indices))
        cuts = [split.value for split in splits if isinstance(split, Threshold)]
        x = cuts or list(range(len(splits)))
        mark = "line" if len(cuts) > BARS else "points"
        lines = [series(_("Candidates"), mark if cuts else "bars", x, gains[indices])]
        if chosen in indices:
            lines.append(series(_("Chosen"), "marker", [x[indices.index(chosen)]], [gains[chosen]]))
        return chart(
            _("{feature}, at {node}", feature=name, node=node_name(node)),
            _("Threshold") if cuts else _("Split"),
            capitalised(n.problem.criterion.gain_noun),
            lines,
            x_names=() if cuts else tuple(map(n.values.test, splits)),
            y_range=heights if heights[0] < heights[1] else None,
        )

    groupings = sorted(ranked[is_grouping[ranked]][:BARS].tolist())
    charts = [panel(_("Categories"), groupings)] if groupings else []
    for feature in sorted(numeric[: PANELS - len(charts)]):
        indices = np.flatnonzero(listing.features == feature).tolist()
        charts.append(panel(n.data.features[feature].name, indices))
    return charts


def _planes(request: Request) -> list[TreePlane]:
    numbers = request.stages or [request.round or 1]
    planes = [plane for number in numbers for plane in planes_of(request.story, number)]
    if not planes:
        raise TracerError("This run has no trees to draw on a plane.")
    if obstacle := next(filter(None, (plane.obstacle for plane in planes)), ""):
        raise TracerError(obstacle)
    return planes


def _partition(request: Request) -> list[Chart]:
    return [plane.partition() for plane in _planes(request)]


def _scatter(request: Request) -> list[Chart]:
    planes = _planes(request)
    if not planes[0].has_rows:
        raise TracerError("There are no labelled rows to scatter. Try the partition plot.")
    return [plane.scatter() for plane in planes]


def _weights(request: Request) -> list[Chart]:
    raise TracerError("Only adaboost reweights its rows. For boost, try the residuals plot.")


_PLOTS: dict[str, Callable[[Request], Sequence[Chart] | TreeDiagram]] = {
    "fit": _fit,
    "stages": _stages,
    "residuals": _residuals,
    "loss": _loss,
    "importance": _importance,
    "tree": _tree,
    "splits": _splits,
    "partition": _partition,
    "scatter": _scatter,
    "weights": _weights,
}
