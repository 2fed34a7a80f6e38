"""Boosting's own charts: its loss, and what each round's tree was fitted to."""

from tracer.basics.sentences import _
from tracer.document.charts import Chart
from tracer.narration.pictures.charts import chart, curve, curve_grid, is_curve, row_axis, series
from tracer.narration.pictures.requests import Request
from tracer.scoring.losses import SquaredLoss
from tracer.steps.families.boosting import BoostRun


def training_loss_chart(run: BoostRun) -> Chart:
    loss, means = run.problem.loss, [run.rounds[0].loss_before, *(r.loss for r in run.rounds)]
    name = _("MSE") if isinstance(loss, SquaredLoss) else _("Mean {loss}", loss=loss.name)
    line = series(_("Training"), "line", range(len(means)), means)
    return chart(_("Loss by round"), _("Round"), name, [line])


def residual_charts(run: BoostRun, request: Request) -> list[Chart]:
    problem, (across, x), residual = run.problem, row_axis(run), _("Pseudo-residual")
    charts = []
    for number in [request.round] if request.round else request.stage_numbers():
        lines = []
        for k, tree in enumerate(run.rounds[number - 1].trees):
            name = request.story.n.class_name(k) if len(run.start.F) > 1 else residual
            lines.append(series(name, "points", x, tree.targets.values, k))
            if is_curve(run) and problem.loss.leaf_rule == "mean":
                grid = curve_grid(run)
                outputs = tree.predict(problem.conventions.inputs(grid[None]))
                lines.append(curve(_("Tree"), grid, outputs))
        charts.append(chart(_("Round {number}", number=number), across, residual, lines))
    return charts
