"""How every trace opens: the data, and how it was read."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from tracer.basics.addresses import RUN
from tracer.basics.sentences import Sentence, _, alternatives, in_turn, listed, looked_up, ngettext
from tracer.data.numerals import parse_number
from tracer.document.blocks import Block, Paragraph, Step, Table
from tracer.narration.common import notes
from tracer.narration.narrator import Narrator, Part
from tracer.narration.pieces import Name, Piece, StepPlan, made
from tracer.narration.story import Story
from tracer.narration.words import count_more, rows_phrase, showing_features
from tracer.settings.kinds import RowNumbers

_NAMES_LISTED = 12


def plan_data(n: Narrator, most_rows: int) -> StepPlan:
    """A table of up to `most_rows` is shown whole, even if the others show only a few rows."""
    summary, make = _("The validation rows"), partial(_validation_table, n, most_rows)
    validation = [Piece(RUN, "validation_data", summary, make)] if n.problem.validation else []
    pieces = [
        Piece(
            RUN,
            "task",
            _("What is predicted, and from what"),
            lambda: [n.say(in_turn(*_description(n)))],
        ),
        Piece(RUN, "data", _("The table of data"), partial(_table, n, most_rows)),
        notes_piece(n),
        *validation,
    ]
    return StepPlan(Name(RUN, "data"), _("Data") if len(n.data) else None, pieces)


def plan_given(story: Story, most_rows: int, *, is_set: bool = False) -> StepPlan:
    """It opens with the aim. Homework that `is_set` leaves the method to its questions."""
    n, own = story.n, story.own_data(most_rows)
    plan = own or plan_data(n, most_rows)
    if own and is_set:
        return plan
    task, *others = plan.pieces

    def with_aim() -> Iterator[Block]:
        aim = _("The task is to predict {target}.") if is_set else story.aim()
        aim = aim.filled(target=_target(n))
        blocks = list(task.make())
        if blocks and isinstance(first := blocks[0], Paragraph):
            yield from (n.say(in_turn(aim, first.text or None)), *blocks[1:])
        else:
            yield from (n.say(aim), *blocks)

    return plan._replace(pieces=[task._replace(make=with_aim), *others])


def _target(n: Narrator) -> Part:
    name = n.data.target.name
    if not n.data.classes:
        return name
    return _("{target} ({classes})", target=name, classes=alternatives(_first(n.class_names)))


def data_step(story: Story) -> Step:
    """With the whole table, for a sheet or a key."""
    return next(made(story.n, [plan_given(story, max(len(story.n.data), 1), is_set=True)]))


def _table(n: Narrator, most_rows: int) -> Iterator[Table]:
    if not (most_rows and len(n.data)):
        return
    data = n.data
    rows = np.argsort(data.numbers) if len(data) <= most_rows else n.rows
    features = data.features[: n.room.features]
    target = n.target_column(rows=rows)._replace(header=data.target.name)
    weights = n.data_columns([data.weights] if data.weights else [], rows)
    note = n.left_out(len(features), showing_features(len(data.features)))
    yield n.row_table(
        *n.data_columns(features, rows),
        *([target] if data.is_labelled else []),
        *weights,
        rows=rows,
        of=data,
        note=note,
        may_turn=True,
    )


def _validation_table(n: Narrator, most_rows: int) -> Iterator[Block]:
    if most_rows and (data := n.problem.validation):
        rows = np.arange(len(data)) if len(data) <= most_rows else n.shown_rows(data)
        columns = [
            *n.data_columns(data.features[: n.room.features], rows),
            n.target_column(data, rows)._replace(header=data.target.name),
            *n.data_columns(filter(None, [data.weights]), rows),
        ]
        yield n.say(_("The validation rows:"))
        yield n.row_table(*columns, rows=rows, of=data, may_turn=True)


def _description(n: Narrator) -> Iterator[Sentence]:
    data, test = n.data, n.problem.test
    if test:
        yield ngettext(
            "{count} training row; {rows} held out to test on.",
            "{count} training rows; {rows} held out to test on.",
            len(data),
            rows=rows_phrase(sorted(test.numbers.tolist())),
        )
    elif len(data) and not (n.is_brief and len(n.rows) == len(data)):
        yield ngettext("There is {count} row.", "There are {count} rows.", len(data))
    if (validation := n.problem.validation) and isinstance(n.settings.validation, RowNumbers):
        rows = rows_phrase(validation.numbers.tolist())
        yield _("Held out for validation: {rows}.", rows=rows)
    elif validation:
        yield ngettext(
            "{count} more row is for validation.",
            "{count} more rows are for validation.",
            len(validation),
        )
    # In brief the table says enough, unless it has categories that look like numbers.
    looks_numeric = any(
        parse_number(name) is not None for f in data.features for name in (f.categories or ())[:1]
    )
    shown = data.features if looks_numeric or not n.is_brief else ()
    if names := [feature.name for feature in shown if feature.categories is None]:
        yield _("Numeric: {names}.", names=listed(_first(names)))
    if names := [feature.name for feature in shown if feature.categories is not None]:
        yield _("Categorical: {names}.", names=listed(_first(names)))
    if data.weights:
        yield _("Rows are weighted by {column}, and so are the scores.", column=data.weights.name)


def _first(names: list[str]) -> list[str | Sentence]:
    rest = [count_more(len(names) - _NAMES_LISTED)] if len(names) > _NAMES_LISTED else []
    return [*names[:_NAMES_LISTED], *rest]


def notes_piece(n: Narrator) -> Piece:
    summary = _("How the data was read, and its source")
    return Piece(RUN, "notes", summary, partial(reading_notes, n))


def reading_notes(n: Narrator) -> Iterator[Block]:
    said: list[Part] = [notes.worded(note) for note in n.data.notes]
    columns = (*n.data.features[: n.room.features], n.data.target)
    if any(n.values.rounding(column) is not None for column in columns):
        said.append(_("Long decimals in the data are shown rounded, and used in full."))
    if credit := n.settings.citation or n.data.credit:
        said.append(_("Source: {credit}.", credit=looked_up(credit.rstrip("."))))
    if said:
        yield n.say(in_turn(*said), tone="aside")
