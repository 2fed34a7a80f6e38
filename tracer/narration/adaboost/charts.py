"""The rows' weights, round by round."""

import numpy as np

from tracer.basics.sentences import _
from tracer.document.charts import Chart
from tracer.narration.pictures.charts import chart, series
from tracer.narration.pictures.requests import BARS, PANELS, Request
from tracer.narration.words import ROUNDS
from tracer.steps.families.adaboost import AdaRun


def weight_charts(run: AdaRun, request: Request) -> list[Chart]:
    data = run.problem.data
    numbers = [request.round] if request.round else [0, *request.stage_numbers()[-(PANELS - 1) :]]
    lines = [run.rounds[m - 1].weights if m else run.rounds[0].before for m in numbers]
    order, top = np.argsort(data.numbers), 1.08 * max(float(line.max()) for line in lines)
    is_few = len(data) <= BARS
    x = range(len(data)) if is_few else data.numbers[order]
    names = tuple(map(str, data.numbers[order])) if is_few else ()
    return [
        chart(
            ROUNDS.after(number) if number else _("At the start"),
            _("Row"),
            _("Weight"),
            [series(_("Weight"), "bars", x, line[order])],
            x_names=names,
            y_range=(0.0, top),
        )
        for number, line in zip(numbers, lines, strict=True)
    ]
