"""How every solution ends: the rounds in brief, the scores, and the new rows."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _, in_turn, listed, ngettext, separated
from tracer.data.dataset import UNSEEN, Rows
from tracer.document.blocks import Block
from tracer.narration.common import proximity
from tracer.narration.common.confusion import plan_confusion
from tracer.narration.common.scores import ScoreWorking
from tracer.narration.narrator import Heading, answers
from tracer.narration.pictures.charts import builds_a_curve, fitting_charts
from tracer.narration.pieces import ALWAYS, IN_STEPS, Name, Piece, StepPlan, step_for
from tracer.narration.story import Story
from tracer.narration.words import full_list, new_rows_phrase, ranges
from tracer.scoring.averages import first_largest
from tracer.steps.runs import Prediction

_LINES_OF_ROUNDS = 25
_MILESTONES = (1, 2, 3, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000)
_NEW_ROWS_WORKED = 3


def plan_rounds(story: Story, shown: Sequence[int]) -> StepPlan:
    """`shown` are the rounds that the document works."""
    piece = Piece(RUN, "rounds", _("A line for each round"), partial(_rounds, story, shown))
    return step_for(
        piece, None if story.n.is_brief and story.has_figures_by_round else story.words.heading
    )


def _rounds(story: Story, shown: Sequence[int]) -> Iterator[Block]:
    n, count, words = story.n, story.round_count(), story.words
    numbers = list(range(1, count + 1))
    data = n.problem.validation
    errors = story.run.errors_by_round(data) if data and story.run.rounds[1:] else []
    best = first_largest([-error for error in errors]) + 1 if errors else count
    if n.settings.detail in ("steps", "brief") and count > max(_LINES_OF_ROUNDS, n.room.trees):
        extra = shown if len(shown) <= _LINES_OF_ROUNDS else ()
        numbers = sorted(
            {*(number for number in _MILESTONES if number < count), *extra, best, count}
        )
    note = story.round_note()
    if len(numbers) < count:
        showing = words.showing(count).filled(shown=len(numbers))
        note = in_turn(_("{showing}.", showing=showing), note)
        n.advise("--detail summary gives a line for every round.")
    headings = [Heading(words.header, numbers), *story.round_columns(numbers)]
    if errors:
        spell = n.format("error" if n.data.classes else "loss", errors, size=min(errors) or 1)
        # A learner that was rejected comes last, and leaves the model as it was.
        cells = (spell(errors[min(number, len(errors)) - 1]) for number in numbers)
        header = _("Validation error") if n.data.classes else _("Validation MSE")
        headings.append(answers(header, cells))
        note = in_turn(note, _("The marked line is the first with the least validation error."))
    yield from story.round_lead()
    yield n.table(headings, note, [numbers.index(best)] if errors else ())
    if shown and len(shown) < count:
        yield n.say(words.worked(len(shown)).filled(numbers=listed(ranges(shown))), tone="aside")
        n.advise("--show-rounds picks the rounds that are worked.")


def plan_scores(story: Story, *, with_charts: bool = True) -> StepPlan:
    pieces = [Piece(RUN, "scores", _("How well the model predicts"), partial(_scores, story))]
    if with_charts and story.run.is_fitted:
        shown_in = IN_STEPS if story.n.is_small and not builds_a_curve(story) else ALWAYS
        summary = _("Charts of the finished model")
        pieces.append(Piece(RUN, "charts", summary, partial(fitting_charts, story), shown_in))
    # Translators: measures such as accuracy. Elsewhere a score is F(x), before the sigmoid.
    return StepPlan(Name(RUN, "scores"), None if story.n.is_brief else _("Scores"), pieces)


def _scores(story: Story) -> Iterator[Block]:
    n, run, is_summary = story.n, story.run, story.n.settings.detail == "summary"
    if not run.is_fitted:
        return
    parts = [
        (n.data, run.fitted, Kind.TRAIN_ACCURACY, Kind.TRAIN_MSE, Kind.TRAIN_R2),
        (n.problem.test, run.tested, Kind.TEST_ACCURACY, Kind.TEST_MSE, Kind.TEST_R2),
    ]
    for data, prediction, accuracy, error, explained in parts:
        if data is None or prediction is None:
            continue
        if data is not n.data and not is_summary:
            yield n.say(_("The held-out rows:"))
            yield from story.predictions(data, prediction)
        rows = np.flatnonzero(n.problem.weights_of(data) > 0)
        working = ScoreWorking(n, data, rows, prediction.values)
        if data.classes:
            yield from working.accuracy(accuracy)
            continue
        # In brief, a loss that the rounds have reported is enough for the training rows.
        is_passed_over = n.is_brief and data is n.data
        if is_passed_over and run.trees and not run.is_ensemble:
            yield n.say(_("Each row's target is compared with the tree's prediction for it:"))
        if not (is_passed_over and n.has_said("mean loss")):
            yield from working.squared_error(error, story.prediction_format(prediction.values))
        if not is_passed_over or n.problem.library:
            yield from working.r_squared(explained, error)
    yield from story.more_scores()
    if is_summary:
        yield from story.own_scores()


def plan_matrices(story: Story) -> Iterator[StepPlan]:
    yield from plan_confusion(story.n, story.shows_confusion)
    if story.run.has_proximities:
        yield from proximity.plan_proximity(story.n, story.shows_proximity)


def plan_new_rows(story: Story) -> Iterator[StepPlan]:
    if not (rows := story.n.new_rows):
        return
    worked = len(rows) if story.n.is_full else min(len(rows), _NEW_ROWS_WORKED)
    predicted = cache(partial(story.run.predict, rows))

    def plan_path(position: int) -> StepPlan:
        place, title = Address(new=position + 1), _("New row {number}", number=position + 1)
        title = title if len(rows) > 1 else _("New row")
        summary = _("How a new row gets its prediction")

        def make() -> Iterable[Block]:
            blocks = list(_new_row(story, rows, predicted(), position))
            return (
                story.n.led_by(_("{title}:", title=title), blocks) if story.n.is_brief else blocks
            )

        has_title = not story.n.is_tight or (len(rows) > 1 and not story.n.is_brief)
        return StepPlan(
            Name(place), title if has_title else None, [Piece(place, "path", summary, make)]
        )

    yield from map(plan_path, range(worked))
    if len(rows) > 1:
        summary = _("The prediction of each new row")
        table = Piece(RUN, "new", summary, lambda: _new_rows(story, rows, predicted(), worked))
        others = partial(map, plan_path, range(worked, len(rows)))
        yield StepPlan(table.name, _("All new rows"), [table], left_out=others)


def _new_row(story: Story, rows: Rows, prediction: Prediction, position: int) -> Iterator[Block]:
    n, shown = story.n, rows.features[: story.n.room.features]
    values = separated((feature.name, " = ", n.values.cell(feature, position)) for feature in shown)
    yield n.say(full_list(values, is_whole=len(shown) == len(rows.features)))
    for feature in rows.features:
        if feature.categories is not None and feature.values[position] == UNSEEN and len(n.data):
            unseen = _(
                "No training row has {feature} = {value}.",
                feature=feature.name,
                value=feature.text(position),
            )
            yield n.say(unseen, tone="notice")
    yield from story.new_row(rows, position)
    if n.data.classes:
        name = n.class_name(prediction.values[position])
        yield n.answer(_("We predict {target} = {name}.", target=n.data.target.name, name=name))


def _new_rows(story: Story, rows: Rows, prediction: Prediction, worked: int) -> Iterator[Block]:
    n, every = story.n, np.arange(len(rows))
    columns = (*n.feature_columns(rows, every), *story.prediction_columns(prediction, every))
    yield n.table([Heading(_("New row"), list(every + 1)), *columns])
    yield from story.ties(prediction, every + 1, new_rows_phrase)
    paths = ngettext(
        "Showing {shown} of {count} row's path", "Showing {shown} of {count} rows' paths", len(rows)
    )
    if note := n.left_out(worked, paths):
        yield n.say(note, tone="aside")
