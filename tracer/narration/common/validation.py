"""The validation rows: each one's way through the model, and the score."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _
from tracer.data.dataset import Dataset
from tracer.document.blocks import Block
from tracer.narration.common.scores import ScoreWorking
from tracer.narration.narrator import answers
from tracer.narration.pieces import Name, Piece, StepPlan
from tracer.narration.story import Story
from tracer.narration.tree.counted import counted_predictions
from tracer.steps.runs import Prediction


def plan_validation(story: Story) -> Iterator[StepPlan]:
    n, data, prediction = story.n, story.n.problem.validation, story.run.validated
    if not data or not prediction:
        return

    def plan_path(position: int) -> StepPlan:
        place = Address(validation=int(data.numbers[position]))
        make = partial(story.new_row, data, position)
        piece = Piece(place, "path", _("How a validation row gets its prediction"), make)
        return StepPlan(Name(place), _("Validation row {number}", number=place.validation), [piece])

    # One tree's paths fit in the table. Many trees' are worked for a row at a time.
    worked = 0 if len(story.run.trees) == 1 else len(n.examples(range(len(data))))
    yield from map(plan_path, range(worked))
    make = partial(_scored, story, data, prediction)
    piece = Piece(RUN, "validation", _("The validation rows, and the score on them"), make)
    others = partial(map, plan_path, range(worked, len(data)))
    yield StepPlan(piece.name, _("Validation"), [piece], left_out=others)


def _scored(story: Story, data: Dataset, prediction: Prediction) -> Iterator[Block]:
    n, trees = story.n, story.run.trees
    if n.settings.detail != "summary" and n.settings.counts:
        yield from counted_predictions(n, data, prediction)
    elif n.settings.detail != "summary":
        paths = (story.path(trees[0], data, row)[0] for row in n.shown_rows(data))
        columns = [answers(_("Path"), paths)] if len(trees) == 1 else []
        yield from story.predictions(data, prediction, *columns)
    rows = np.flatnonzero(n.problem.weights_of(data) > 0)
    working = ScoreWorking(n, data, rows, prediction.values)
    if data.classes:
        yield from working.accuracy(Kind.VALIDATION_ACCURACY)
    else:
        spell = story.prediction_format(prediction.values)
        yield from working.squared_error(Kind.VALIDATION_MSE, spell)
        yield from working.r_squared(Kind.VALIDATION_R2, Kind.VALIDATION_MSE)
