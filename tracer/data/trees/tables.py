"""The table that written trees are applied to. Without data it is only the trees' own words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from tracer.basics import limits
from tracer.basics.errors import TracerError, did_you_mean
from tracer.data.build import build_dataset, build_unlabelled
from tracer.data.cells import holds_numbers
from tracer.data.counted import build_counted
from tracer.data.dataset import Dataset, Label, Variable
from tracer.data.reading import read_table
from tracer.data.table import Table, quoted
from tracer.data.trees.outlines import OPEN_LEAF, Outline, read_outlines
from tracer.data.variables import encode
from tracer.data.words import OPPOSITES, index_of, number_in
from tracer.settings.declared import Settings

# A word this like a known one is taken for a slip of the pen.
_ALIKE = 0.8


def table_for_trees(text: str, data: Any, target: Any, settings: Settings) -> Dataset:
    """Its features are the columns that the trees test. It gains the words that only they have."""
    if settings.formula is not None:
        from tracer.data.formulas import truth_table

        data = truth_table(settings.formula)
    source = None if data is None else read_table(data, settings)
    columns = {
        column.name: None if holds_numbers(column) else set(column.texts())
        for column in (source.columns if source else ())
    }
    nodes = [node for tree in read_outlines(text, columns) for _, node in tree.walk()]
    tests: dict[str, list[Outline]] = {}
    for node in nodes:
        tests.setdefault(node.feature, []).append(node)
    leaves = [leaf for leaf in tests.pop("") if leaf.line.text != OPEN_LEAF]
    if source is None:
        table = _without_rows(tests, target)
    else:
        table = _with_rows(source, tests, leaves, target, settings)
    if not table.is_labelled:
        for node in nodes:
            if node.line.text == OPEN_LEAF and not node.children:
                raise node.line.fault("a leaf written ? needs labelled rows. Add --data.")
    features = tuple(_extended(each, tests.get(each.name, ())) for each in table.features)
    return _with_outcomes(replace(table, features=features), leaves, settings.task)


def _is_categorical(tests: Sequence[Outline]) -> bool:
    first, *others = tests
    for other in others:
        if (other.sign in OPPOSITES) != (first.sign in OPPOSITES):
            raise other.line.fault(
                f"{first.feature} is tested as a number and as a category, here and in line "
                f"{first.line.number}. Use thresholds in both, or categories in both."
            )
    return first.sign not in OPPOSITES


def _without_rows(tests: dict[str, list[Outline]], target: Any) -> Dataset:
    if not 0 < len(tests) <= limits.FEATURES:
        raise TracerError(
            f"The trees test {len(tests):,} columns, and must test from 1 to {limits.FEATURES:,}."
        )
    # So that x1 goes across and x2 up, whichever the root tests.
    names = sorted(tests, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), name.casefold()))
    features = {name: () if _is_categorical(tests[name]) else None for name in names}
    table = Dataset.without_rows(features, ())
    return replace(table, target=replace(table.target, name=str(target or table.target.name)))


def _with_rows(
    source: Table,
    tests: dict[str, list[Outline]],
    leaves: Sequence[Outline],
    target: Any,
    settings: Settings,
) -> Dataset:
    """If the trees test the last column, it is no target, and the rows have none."""
    spare = [name for name in source.headers if name != settings.sample_weight]
    if isinstance(target, str) and target in tests:
        raise tests[target][0].line.fault(f"{target} is the target, so a tree can't test it.")
    is_labelled = target is not None or not spare or spare[-1] not in tests
    has_names = any(number_in(leaf.line.text) is None for leaf in leaves)
    reading = replace(
        settings,
        features=tuple(name for name in source.headers if name in tests) or None,
        categorical=tuple(name for name, own in tests.items() if _is_categorical(own)),
        task=settings.task or ("classification" if has_names else None),
    )
    if settings.counts:
        return build_counted(source, target, reading)
    if is_labelled:
        return build_dataset(source, target, reading)
    return build_unlabelled(source, reading)


def _extended(feature: Variable, tests: Sequence[Outline]) -> Variable:
    if feature.categories is None:
        return feature
    categories = list(feature.categories)
    for test in tests:
        if test.sign in OPPOSITES:
            raise test.line.fault(
                f"{feature.name} holds categories, such as {quoted(categories[0])}, "
                f"so {test.sign} can't compare it."
            )
        named = {index_of(word, feature.categories) for word in test.operands}
        unnamed = [name for code, name in enumerate(feature.categories) if code not in named]
        for word in test.operands:
            _add(word, categories, unnamed, test, f"{feature.name} has no category")
        if len({index_of(word, categories) for word in test.operands}) < len(test.operands):
            raise test.line.fault(f"it has the same category of {feature.name} twice.")
    return replace(feature, categories=tuple(categories))


def _add(word: str, known: list[str], unnamed: Sequence[str], node: Outline, lack: str) -> None:
    """A few rows needn't hold every category or class that a tree names."""
    if index_of(word, known) is not None:
        return
    if number_in(word) is None and (close := get_close_matches(word, unnamed, 1, _ALIKE)):
        raise node.line.fault(f"{lack} {quoted(word)}. Did you mean {quoted(close[0])}?")
    if len(known) == limits.CATEGORIES:
        raise node.line.fault(f"that is past the limit of {limits.CATEGORIES:,} categories.")
    known.append(word)


def _with_outcomes(table: Dataset, leaves: Sequence[Outline], task: str | None) -> Dataset:
    """As in a table, leaves of text, of 0 and 1, or of −1 and 1 are classes."""
    numbers = {number_in(leaf.line.text) for leaf in leaves}
    are_classes = None in numbers or numbers <= {0, 1} or numbers <= {-1, 1}
    if task:
        are_classes = task == "classification"
    if table.classes or (are_classes and not table.is_labelled):
        return _with_classes(table, leaves)
    for leaf in leaves:
        number = number_in(leaf.line.text)
        if number is None or abs(number) > limits.LARGEST_TARGET:
            raise leaf.line.fault(
                f"the leaf {quoted(leaf.line.text)} must be a number, of a size up to "
                f"{limits.LARGEST_TARGET:g}."
            )
    return table


def _with_classes(table: Dataset, leaves: Sequence[Outline]) -> Dataset:
    target, own = table.target, table.classes
    classes, named = list(own), {index_of(leaf.line.text, own) for leaf in leaves}
    unnamed = [name for code, name in enumerate(own) if code not in named]
    for leaf in leaves:
        word, lack = leaf.line.text.replace("−", "-"), f"{target.name} has no class"
        # Trees that name none of several classes, or that leave one out, speak of something else.
        if own[1:] and unnamed and index_of(word, own) is None:
            raise leaf.line.fault(
                f"{lack} {quoted(word)}. {did_you_mean(word, own)} If {target.name} is not the "
                "target, name that with --target, or give rows without one to --predict."
            )
        _add(word, classes, unnamed, leaf, lack)
    if len(classes) == len(own):
        return table
    if len(classes) > limits.CLASSES:
        raise TracerError(f"The leaves name more than {limits.CLASSES} classes, the limit.")
    numbers = {name: n for name in classes if (n := number_in(name)) is not None}
    labels: dict[str, Label] = {name: name for name in classes}
    if len(numbers) == len(classes):
        labels = {name: int(n) if n.is_integer() else n for name, n in numbers.items()}
    classes.sort(key=lambda name: labels[name])
    labels |= dict(zip(own, table.labels, strict=True))
    cells = [target.text(row) if own else classes[0] for row in range(len(table))]
    return replace(
        table,
        target=encode(target.name, cells, classes),
        labels=tuple(map(labels.__getitem__, classes)),
    )
