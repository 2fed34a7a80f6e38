"""How every trace opens: the data, and how it was read."""

from collections.abc import Iterator

import numpy as np

from tracer.document.blocks import Block, Step
from tracer.narration.common.notes import worded
from tracer.narration.narrator import Narrator
from tracer.narration.words import counted, listed, rows_phrase

_NAMES_LISTED = 12


def data_step(n: Narrator, most_rows: int) -> Step:
    """A table of up to `most_rows` is shown whole, even if the others show only a few rows."""
    data = n.data
    rows = np.argsort(data.numbers) if len(data) <= most_rows else n.rows
    features = data.features[: n.room.features]
    target = n.target_column(rows=rows)._replace(header=data.target.name)
    weights = n.data_columns([data.weights] if data.weights else [], rows)
    blocks: list[Block] = [n.say(_description(n))]
    if most_rows:
        note = n.left_out(len(features), len(data.features), "feature")
        columns = (*n.data_columns(features, rows), target, *weights)
        blocks.append(n.row_table(*columns, rows=rows, of=data, note=note))
    if notes := " ".join(_notes(n)):
        blocks.append(n.say(notes, tone="aside"))
    return Step("data", ("Data",), tuple(blocks))


def _description(n: Narrator) -> str:
    data, test = n.data, n.problem.test
    if data.classes:
        noun = "class" if len(data.classes) == 1 else "classes"
        task = f"Classification of {data.target.name}, with the {noun} {_names(n.class_names)}."
    else:
        task = f"Regression on {data.target.name}."
    rows = f"{counted(len(data), 'row')}."
    if test:
        held = rows_phrase(sorted(test.numbers.tolist()))
        rows = f"{counted(len(data), 'training row')}; {held} held out to test on."
    kinds = [
        f"{kind}: {_names(names)}."
        for kind, is_numeric in (("Numeric", True), ("Categorical", False))
        if (names := [f.name for f in data.features if (f.categories is None) == is_numeric])
    ]
    sentences = [task, rows, *kinds]
    if data.weights:
        sentences.append(f"Rows are weighted by {data.weights.name}, and so are the scores.")
    return " ".join(sentences)


def _names(names: list[str]) -> str:
    rest = [f"{len(names) - _NAMES_LISTED:,} more"] if len(names) > _NAMES_LISTED else []
    return listed([*names[:_NAMES_LISTED], *rest])


def _notes(n: Narrator) -> Iterator[str]:
    yield from (str(worded(note)) for note in n.data.notes)
    columns = (*n.data.features[: n.room.features], n.data.target)
    if any(n.values.rounding(column) is not None for column in columns):
        yield "Long decimals in the data are shown rounded, and used in full."
    if n.data.credit:
        yield f"Source: {n.data.credit.rstrip('.')}."
