"""A run's charts, as plain numbers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Any

import numpy as np
from msgspec import structs

from tracer.basics.arithmetic import Array
from tracer.basics.sentences import Sentence, _, pgettext, separated
from tracer.data.dataset import Rows, Variable
from tracer.document.blocks import Block, side_by_side
from tracer.document.charts import Chart, Regions, Series
from tracer.narration.pictures.placing import planes_show_fit
from tracer.narration.story import Story
from tracer.scoring.splits import Threshold
from tracer.steps.runs import Prediction, Run
from tracer.steps.trees import walk

_CURVE_POINTS = 500
_GRID_CELLS = 120
_LEVELS = 7
_MOST_POINTS = 2000
_ROUNDS_FOR_A_LOSS_CHART = 5
_PRINTED_POINTS = 500


def series(label: Sentence | str, mark: Any, x: Any, y: Any, group: int | None = None) -> Series:
    return Series(str(label), mark, tuple(map(float, x)), tuple(map(float, y)), group)


def chart(
    title: Sentence,
    across: Sentence | str,
    up: Sentence | str,
    lines: Iterable[Series],
    **more: Any,
) -> Chart:
    return Chart(str(title), str(across), str(up), tuple(lines), **more)


def is_curve(run: Run) -> bool:
    """Whether the model is a function of one number."""
    return len(run.problem.data.features) == 1 and _is_continuous(run)


def row_axis(run: Run) -> tuple[Sentence | str, Array]:
    """What the rows are plotted against: the only feature, or else their numbers."""
    data = run.problem.data
    return (
        (data.features[0].name, data.features[0].values)
        if is_curve(run)
        else (_("Row"), data.numbers)
    )


def builds_a_curve(story: Story) -> bool:
    """Whether several trees make up a number from one feature, which even a brief page draws."""
    return is_curve(story.run) and len(story.run.rounds) > 1 and not story.n.data.classes


def fitting_charts(story: Story) -> Iterator[Block]:
    """The charts that are worth their room in a printed solution."""
    n, count = story.n, len(story.run.rounds)
    if n.is_brief and n.is_small and builds_a_curve(story):
        *early, last = fit_charts(story, sorted({1, (count + 1) // 2, count}))
        yield side_by_side(*map(_without_legend, early), last)
    elif (
        is_curve(story.run) and len(story.n.data) <= _PRINTED_POINTS and not planes_show_fit(story)
    ):
        yield from fit_charts(story, [len(story.run.rounds)])
    if len(story.run.rounds) >= _ROUNDS_FOR_A_LOSS_CHART and (loss := story.own_loss_chart()):
        yield loss


def _without_legend(one: Chart) -> Chart:
    return structs.replace(one, series=tuple(structs.replace(s, label="") for s in one.series))


def round_views(story: Story, numbers: Sequence[int]) -> dict[int, tuple[Chart, ...]]:
    """For each round, the fit as it leaves it and the loss so far."""
    numbers = [number for number in numbers if number <= len(story.run.rounds)]
    fits = fit_charts(story, numbers, grid_cells=24, most_points=200)
    if len(story.run.rounds) < 2:
        # Predicted against actual is worth its room only if it moves.
        pairs = zip(numbers, fits, strict=True)
        return {number: (fit,) for number, fit in pairs if _has_axes(story)}
    whole = loss_chart(story)
    x_range = (whole.series[0].x[0], whole.series[0].x[-1])

    def so_far(number: int) -> Chart:
        lines = tuple(_up_to(line, number) for line in whole.series)
        top = 1.05 * max(height for line in lines for height in line.y)
        return structs.replace(whole, series=lines, x_range=x_range, y_range=(0.0, top or 1.0))

    return {number: (fit, so_far(number)) for number, fit in zip(numbers, fits, strict=True)}


def _up_to(line: Series, x: int) -> Series:
    end = line.x.index(x) + 1
    return structs.replace(line, x=line.x[:end], y=line.y[:end])


def fit_charts(
    story: Story,
    numbers: Sequence[int],
    truth: Callable[[Array], Any] | None = None,
    grid_cells: int = _GRID_CELLS,
    most_points: int = _MOST_POINTS,
) -> list[Chart]:
    """The model after each of these rounds: a curve, regions, or predicted against actual."""
    data, run = story.n.data, story.run
    points = np.unique(np.linspace(0, len(data) - 1, min(len(data), most_points)).astype(int))
    titles = list(map(story.fit_title, numbers))
    if not _has_axes(story):
        stages = stages_after(run, data, numbers)
        return [_against_actual(story, t, s, points) for t, s in zip(titles, stages, strict=True)]
    if len(data.features) == 2:
        return _regions(story, titles, numbers, points, grid_cells)
    return _curves(story, titles, numbers, points, truth)


def _curves(
    story: Story,
    titles: Sequence[Sentence],
    numbers: Sequence[int],
    points: Array,
    truth: Callable[[Array], Any] | None,
) -> list[Chart]:
    data, grid = story.n.data, curve_grid(story.run)
    (feature,), label = data.features, data.target.name
    # Classes that are numbers stand at their own heights, and others at 0, 1, 2…
    is_named = not all(isinstance(name, int | float) for name in data.labels)
    heights = np.array(range(len(data.labels)) if is_named else data.labels)
    if is_named:
        codes = separated(f"{code} = {name}" for code, name in enumerate(data.classes))
        label = str(_("{target} ({codes})", target=label, codes=codes))

    def height(values: Array) -> Array:
        return heights[values.astype(int)] if data.classes else values

    scatter = series(
        _("Data"), "points", feature.values[points], height(data.target.values[points])
    )
    even = np.linspace(grid[0], grid[-1], _CURVE_POINTS)
    true = (series(_("True curve"), "dashed", even, map(truth, even)),) if truth else ()
    stages = stages_after(story.run, _rows(data, [grid]), numbers)
    return [
        chart(
            title, feature.name, label, (scatter, curve(_("Model"), grid, height(s.values)), *true)
        )
        for title, s in zip(titles, stages, strict=True)
    ]


def _has_axes(story: Story) -> bool:
    """Whether the features can be a chart's axes."""
    return len(story.n.data.features) <= 2 and _is_continuous(story.run)


def _is_continuous(run: Run) -> bool:
    """A row with a missing cell has no place on an axis."""
    has_gaps = any(feature.has_gaps for feature in run.problem.data.features)
    return not (run.problem.categorical or has_gaps) and run.is_defined_between_rows


def stages_after(run: Run, rows: Rows, numbers: Sequence[int]) -> list[Prediction]:
    if list(numbers) == [len(run.rounds)]:
        return [run.predict(rows)]
    stages = enumerate(islice(run.stages(rows), max(numbers, default=0)), start=1)
    kept = {number: stage for number, stage in stages if number in numbers}
    return [kept[number] for number in numbers]


def error_chart(story: Story) -> Chart:
    """The MSE or the error rate after each round."""
    run, problem = story.run, story.n.problem
    lines = [
        series(label, "line", range(1, len(run.rounds) + 1), run.errors_by_round(data))
        for label, data in (
            (_("Training"), problem.data),
            (pgettext("the test rows", "Test"), problem.test),
            (_("Validation"), problem.validation),
        )
        if data
    ]
    name = _("Error rate") if problem.data.classes else _("MSE")
    return chart(story.words.chart_title.filled(score=name), story.words.axis, name, lines)


def loss_chart(story: Story) -> Chart:
    return story.own_loss_chart() or error_chart(story)


def curve_grid(run: Run) -> Array:
    """A point just past each threshold, so that steps fall where the model's do."""
    values = run.problem.data.features[0].values
    low, high = float(values.min()), float(values.max())
    cuts = np.array(_thresholds(run))
    cuts = np.unique(cuts[(low <= cuts) & (cuts < high)])
    if len(cuts) > _CURVE_POINTS:
        return np.linspace(low, high, _CURVE_POINTS)
    return np.concatenate([[low], np.minimum(cuts + 1e-6 * (high - low), high), [high]])


def _thresholds(run: Run) -> list[float]:
    if run.problem.settings.learners:
        return list(run.problem.learners.thresholds)
    nodes = (node for tree in run.trees for _place, node in walk(tree.root, tree.place.root))
    own = [n.best.value for n in nodes if n.children and isinstance(n.best, Threshold)]
    members = (model for place, model in run.inner.items() if place.part("member"))
    return [*own, *(cut for model in members for cut in _thresholds(model))]


def curve(label: Sentence, grid: Array, values: Array) -> Series:
    changes = np.concatenate([[True], values[1:-1] != values[:-2], [True]])
    return series(label, "steps", grid[changes], values[changes])


def _rows(like: Rows, columns: Sequence[Array]) -> Rows:
    features = (Variable(f.name, column) for f, column in zip(like.features, columns, strict=True))
    return Rows(tuple(features), np.arange(1, len(columns[0]) + 1))


def _regions(
    story: Story, titles: Sequence[Sentence], numbers: Sequence[int], points: Array, cells: int
) -> list[Chart]:
    data = story.n.data
    (across, up), y = data.features, data.target.values
    edges = []
    for values in (across.values, up.values):
        margin = 0.05 * (np.ptp(values) or 1)
        edges.append(np.linspace(values.min() - margin, values.max() + margin, cells + 1))
    centres = np.meshgrid(*((edge[1:] + edge[:-1]) / 2 for edge in edges))
    grid = _rows(data, [centre.ravel() for centre in centres])
    bounds = np.linspace(y.min(), y.max(), _LEVELS + 1)
    labels = data.classes or tuple(
        str(_("{low} to {high}", low=f"{a:.3g}", high=f"{b:.3g}")) for a, b in pairwise(bounds)
    )
    groups = [(name, points[y[points] == code], code) for code, name in enumerate(data.classes)]
    dots = tuple(
        series(name, "points", across.values[rows], up.values[rows], code)
        for name, rows, code in groups or [(str(_("Data")), points, 0)]
    )
    x_edges, y_edges = (tuple(edge.tolist()) for edge in edges)
    charts = []
    for title, stage in zip(titles, stages_after(story.run, grid, numbers), strict=True):
        levels = stage.values
        if not data.classes:
            levels = np.digitize(levels.astype(float), bounds[1:-1])
        lines = tuple(map(tuple, levels.reshape(cells, cells).tolist()))
        regions = Regions(x_edges, y_edges, lines, labels, not data.classes)
        charts.append(chart(title, across.name, up.name, dots, regions=regions))
    return charts


def _against_actual(story: Story, title: Sentence, stage: Prediction, points: Array) -> Chart:
    data = story.n.data
    y, name = data.target.values, data.target.name
    actual = _("Actual {target}", target=name)
    if data.classes:
        bars = [
            series(_("Predicted {name}", name=predicted), "bars", range(len(counts)), counts)
            for predicted, counts in zip(data.classes, story.run.confusion(stage), strict=True)
        ]
        return chart(title, actual, _("Rows"), bars, x_names=data.classes)
    ends = [y.min(), y.max()]
    lines = (
        series(_("Rows"), "points", y[points], stage.values[points]),
        series(_("Perfect fit"), "dashed", ends, ends),
    )
    return chart(title, actual, _("Predicted {target}", target=name), lines)
