"""What the members of a vote say, as a `Dataset` with a feature for each member.

Classes are categories, which all the members share. Probabilities are numbers beside a target that
has classes: one feature a member for two classes, or one for each class of each member.
"""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tracer.basics import limits
from tracer.basics.arithmetic import Number, decimal_text
from tracer.basics.errors import TracerError, did_you_mean
from tracer.basics.warning import warn
from tracer.data.build import build_dataset, build_unlabelled
from tracer.data.dataset import Dataset, Label, Variable
from tracer.data.numerals import parse_number
from tracer.data.reading import read_table
from tracer.data.table import likeness, quoted
from tracer.data.variables import encode
from tracer.settings.declared import Settings

_TWO_CLASSES = ("negative", "positive")
# Probabilities that were rounded for print may miss 1 by this much.
_ROUNDING = 0.0201
# With no ending of a file's name.
_LISTED = re.compile(r"[^,\n]+(,[^,\n]+)+(?<!\.[a-z]{2})(?<!\.[a-z]{3})(?<!\.[a-z]{4})", re.I)


def listed_probabilities(settings: Settings) -> Dataset:
    """One row, from the setting `probabilities`."""
    members = settings.probabilities or ()
    width = len(members[0])
    usual = _TWO_CLASSES if width == 1 else [f"C{number}" for number in range(1, width + 1)]
    classes = tuple(settings.classes or usual)
    if len(classes) != len(usual):
        raise TracerError(
            f"classes names {len(classes)}, but the probabilities are of {len(usual)}. For more "
            'than two, give each member one for each class: "0.2,0.5,0.3;0.6,0.3,0.1".'
        )
    features = []
    for number, chances in enumerate(members, start=1):
        _check_distribution(number, chances, width)
        names = [f"h{number}"] if width == 1 else [f"h{number}: {name}" for name in classes]
        features += [Variable(n, np.array([float(p)])) for n, p in zip(names, chances, strict=True)]
    target = Variable("y", np.zeros(1), classes)
    return Dataset(tuple(features), np.array([1]), target, classes, is_labelled=False)


def _check_distribution(number: int, chances: Sequence[Number], width: int) -> None:
    if len(chances) != width:
        raise TracerError(
            f"In probabilities, member {number} has {len(chances)}, but member 1 has {width}."
        )
    if width > 1 and abs(float(sum(chances)) - 1) > _ROUNDING:
        raise TracerError(f"Member {number}'s probabilities total {float(sum(chances)):g}, not 1.")


def read_members(source: Any, target: Any, settings: Settings) -> Dataset:
    """A plain list is what each member says of one row. So is text such as 1,-1,1."""
    # A recipe puts its own folder before the text.
    text = source.name if isinstance(source, Path) else source
    if isinstance(text, str) and _LISTED.fullmatch(text) and not os.path.exists(source):
        source = [said.strip() for said in text.split(",")]
    if isinstance(source, list | tuple) and all(map(np.isscalar, source)):
        source = {f"h{number}": [said] for number, said in enumerate(source, start=1)}
        target = target if target is None or not np.isscalar(target) else [target]
    table = read_table(source, settings)
    reading = replace(settings, task=None if settings.task == "classification" else settings.task)
    data = (
        build_unlabelled(table, reading)
        if target is None
        else build_dataset(table, target, reading)
    )
    worded = [member for member in data.features if member.categories is not None]
    is_for_classes = _is_for_classes(data, settings)
    if worded and (settings.task == "regression" or settings.voting == "probability"):
        raise TracerError(f"The member {quoted(worded[0].name)} must hold numbers here.")
    if settings.task == "regression" and is_for_classes:
        raise TracerError("task regression is for numbers, but another setting is for classes.")
    values = set(data.matrix.flat)
    are_whole = all(value.is_integer() for value in values)
    if settings.voting == "probability" or (is_for_classes and not worded and not are_whole):
        return _as_probabilities(data, settings)
    is_binary = (values <= {0, 1} or values <= {-1, 1}) and not data.is_labelled
    if worded or is_for_classes or (is_binary and not settings.task):
        return _as_classes(data, settings)
    if not settings.task and values <= set(range(6)):
        warn("The members' numbers are averaged. If they are classes, use --task classification.")
    return data


def _is_for_classes(data: Dataset, settings: Settings) -> bool:
    named = settings.classes or settings.class_tie or settings.positive_class
    return bool(data.classes or named or settings.errors or settings.task == "classification")


def _as_probabilities(data: Dataset, settings: Settings) -> Dataset:
    for member in data.features:
        for position in np.flatnonzero((member.values < 0) | (member.values > 1))[:1]:
            raise TracerError(
                f"{_place(data, member, position)}, which is neither a class nor a probability. "
                "To average numbers, use --task regression and no setting for classes."
            )
    known = _classes_in([data.target]) if data.is_labelled else _TWO_CLASSES
    classes = settings.classes or (("0", "1") if known in (("0",), ("1",)) else known)
    if len(classes) != 2:
        raise TracerError(
            f"A table of probabilities is for two classes, and here there are {len(classes)}. "
            "Name both with --classes, or for more use --probabilities."
        )
    return _with_classes(data, classes)


def _as_classes(data: Dataset, settings: Settings) -> Dataset:
    columns = [*data.features, *([data.target] if data.is_labelled else [])]
    found = _classes_in(columns)
    if not settings.classes:
        _check_alike(data, found)
    classes = settings.classes or found
    if not 2 <= len(classes) <= limits.CLASSES:
        raise TracerError(
            f"A vote is among 2 to {limits.CLASSES} classes, and the table has {len(classes):,}. "
            "Name them with --classes."
        )
    members = tuple(_coded(data, member, classes) for member in data.features)
    return _with_classes(replace(data, features=members), classes)


def _check_alike(data: Dataset, classes: Sequence[str]) -> None:
    """A slip of spelling, or a column that is no member, would pass for more classes."""
    spelt: dict[str, str] = {}
    for name in classes:
        if (other := spelt.setdefault(likeness(name), name)) != name:
            raise TracerError(f"{quoted(name)} and {quoted(other)} look like one class. Mend one.")
    first = data.features[0]
    for column in [*data.features, *([data.target] if data.is_labelled else [])]:
        if _is_worded(column) != _is_worded(first):
            raise TracerError(
                f"Of {quoted(first.name)} and {quoted(column.name)}, one holds numbers and the "
                "other names. Write the classes alike, or list the members with --features."
            )
    own, rest = ({*_classes_in(part)} for part in ([first], data.features[1:]))
    if len(own) == len(data) > 2 and rest and not own & rest:
        raise TracerError(
            f"The column {quoted(first.name)} seems to name the rows. List the members with "
            "--features, or all the classes with --classes."
        )


def _with_classes(data: Dataset, classes: Sequence[str]) -> Dataset:
    target = replace(data.target, categories=tuple(classes))
    if data.is_labelled:
        target = _coded(data, data.target, classes)
    keys = list(map(_key, classes))
    are_whole = all(isinstance(key, float) and key.is_integer() for key in keys)
    labels: list[Label] = [int(key) for key in keys] if are_whole else list(classes)
    return replace(data, target=target, labels=tuple(labels))


def _coded(data: Dataset, column: Variable, classes: Sequence[str]) -> Variable:
    names = {_key(name): name for name in classes}
    cells = column.texts()
    for position, cell in enumerate(cells):
        if _key(cell) not in names:
            hint = did_you_mean(cell, classes)
            raise TracerError(f"{_place(data, column, position)}, which is no class. {hint}")
    return encode(column.name, [names[_key(cell)] for cell in cells], classes)


def _classes_in(columns: Sequence[Variable]) -> tuple[str, ...]:
    """Sorted. 1, 1.0 and +1 are one class."""
    keys = {_key(cell) for column in columns for cell in set(column.texts())}
    ranked = sorted(keys, key=lambda key: (isinstance(key, str), key))
    return tuple(key if isinstance(key, str) else decimal_text(key) for key in ranked)


def _is_worded(column: Variable) -> bool:
    return all(isinstance(_key(name), str) for name in column.categories or ["0"])


def _key(name: str) -> float | str:
    number = parse_number(name)
    return name if number is None else number


def _place(data: Dataset, column: Variable, position: int) -> str:
    cell = quoted(column.text(position))
    return f"Row {data.numbers[position]}, column {quoted(column.name)} holds {cell}"
