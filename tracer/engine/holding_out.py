"""The rows that a model doesn't learn from: those that test it, and those that validate it."""

from dataclasses import replace
from typing import Any

import numpy as np

from tracer.basics.errors import TracerError, did_you_mean
from tracer.data import counted, new_rows
from tracer.data.dataset import UNSEEN, Dataset, Variable
from tracer.engine.draws import Draws
from tracer.settings.declared import Settings
from tracer.settings.kinds import RowNumbers


def without_test_rows(table: Dataset, settings: Settings) -> tuple[Dataset, Dataset | None]:
    if settings.test_size is None:
        return table, None
    train, test = Draws(settings.random_state).holding_out(len(table), settings.test_size)
    if not len(train):
        raise TracerError(f"test_size holds out all {len(table)} rows. Make it smaller.")
    return table.take(train), table.take(test)


def without_validation_rows(table: Dataset, settings: Settings) -> tuple[Dataset, Dataset | None]:
    source = settings.validation
    if not isinstance(source, RowNumbers):
        return table, None if source is None else _labelled_rows(source, table, settings)
    for number in sorted(set(source) - set(table.numbers.tolist())):
        raise TracerError(f"validation lists row {number}, which is not a row of the table.")
    is_held = np.isin(table.numbers, source)
    if is_held.all():
        raise TracerError(f"validation holds out all {len(table)} rows. List fewer.")
    return table.take(np.flatnonzero(~is_held)), table.take(np.flatnonzero(is_held))


def _labelled_rows(source: Any, like: Dataset, settings: Settings) -> Dataset:
    """The target is read as one more feature, so that its classes match the training data's."""
    counts = [name.strip() for item in settings.counts or () for name in item.split(",")]
    needed = ", ".join(counts if counts[1:] else [like.target.name])
    try:
        if counts:
            source = new_rows.table_like(source, like, settings)
            counts = counts if set(counts) <= set(source.headers) else []
        more = [Variable(name, np.zeros(0)) for name in counts]
        more += [] if counts[1:] else [like.target]
        rows = new_rows.read_new_rows(
            source, replace(like, features=(*like.features, *more)), settings
        )
        if counts[1:]:
            unread = replace(like.target, values=np.zeros(len(rows)))
            lines = Dataset(rows.features, rows.numbers, unread, like.labels)
            return counted.as_examples(lines, counts, has_chosen_features=True)
    except TracerError as error:
        raise TracerError(
            f"The validation rows can't be used. {error} They need the features and {needed}."
        ) from None
    *features, target = rows.features
    for position in np.flatnonzero(np.isnan(target.values)):
        raise TracerError(f"Validation row {position + 1} has no {target.name}. Fill it in.")
    for position in np.flatnonzero(target.values == UNSEEN) if like.classes else ():
        name = target.text(int(position))
        raise TracerError(
            f'Validation row {position + 1} has the class "{name}", which no training row has. '
            + did_you_mean(name, like.classes)
        )
    lines = Dataset(tuple(features), rows.numbers, target, like.labels)
    return counted.as_examples(lines, counts, has_chosen_features=True) if counts else lines
