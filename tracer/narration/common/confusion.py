"""The confusion matrix of any classifier."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from tracer.basics.addresses import RUN
from tracer.basics.sentences import _
from tracer.data.dataset import Dataset
from tracer.document.blocks import Block
from tracer.narration.figures.sums import Terms
from tracer.narration.narrator import Heading, Narrator, answers
from tracer.narration.pieces import Name, Piece, StepPlan
from tracer.steps.matrices import confusion_matrix
from tracer.steps.runs import Prediction


def plan_confusion(n: Narrator, shown_in: frozenset[str]) -> Iterator[StepPlan]:
    """It is always a piece, but most documents do without it."""
    problem, run = n.problem, n.run
    if not (n.data.classes and n.data.is_labelled and len(n.data)):
        return
    parts = [
        ("confusion", _("The confusion matrix"), n.data, lambda: run.fitted),
        ("test_confusion", _("The test rows' confusion matrix"), problem.test, lambda: run.tested),
        (
            "validation_confusion",
            _("The validation rows' confusion matrix"),
            problem.validation,
            lambda: run.validated,
        ),
    ]
    for word, title, data, predicted in parts:
        if data:
            piece = Piece(RUN, word, title, partial(_matrix, n, data, predicted), shown_in)
            yield StepPlan(Name(RUN, word), title, [piece])


def _matrix(
    n: Narrator, data: Dataset, predicted: Callable[[], Prediction | None]
) -> Iterator[Block]:
    prediction = predicted()
    assert prediction
    matrix = confusion_matrix(n.problem, data, prediction.values)
    terms = Terms(n, np.arange(len(data)), n.problem.weights_of(data), data)
    counts = (map(terms.weight, column) for column in matrix.T)
    columns = [
        answers(_("Predicted {name}", name=name), cells)._replace(tiers=(_("Predicted"), name))
        for name, cells in zip(n.class_names, counts, strict=True)
    ]
    note = _("Each row counts with its weight.") if terms.is_weighted else None
    yield n.table([Heading(_("Actual"), n.class_names), *columns], note)
