"""How every trace opens: the data, and the conventions that affect the run."""

from collections.abc import Iterator

import numpy as np

from tracer.document.blocks import Block, Bullets, Step
from tracer.narration.narrator import Narrator, Part
from tracer.narration.printing import constant
from tracer.narration.story import Story
from tracer.narration.words import counted, listed, rows_phrase
from tracer.scoring.criteria import Entropy
from tracer.scoring.libraries import ScikitLearnHabits

_CATEGORY_RULES = {
    "one_vs_rest": "A category is split off from the rest. One never seen in training goes with the rest.",
    "subsets": "Categories are parted into two groups, in every way. One never seen in training takes the no branch.",
    "multiway": "Each category gets its own branch. A row with one never seen in training stops at that node, and gets what the node would predict.",
}
_THRESHOLDS = {
    "midpoint": "halfway between neighbouring values",
    "lower": "the lower of two neighbouring values",
    "upper": "the higher of two neighbouring values",
}
_NAMES_LISTED = 12


def data_step(n: Narrator, most_rows: int) -> Step:
    data = n.data
    rows = np.argsort(data.numbers)[: max(most_rows, len(n.rows)) if most_rows else 0]
    features = data.features[: n.room.features]
    columns = [*features, data.target, *([data.weights] if data.weights else [])]
    blocks: list[Block] = [n.say(_description(n))]
    if len(rows):
        note = n.left_out(len(features), len(data.features), "feature")
        blocks.append(n.row_table(*n.data_columns(columns, rows), rows=rows, of=data, note=note))
    notes = [*data.notes, *_rounding_notes(n), *([data.credit] if data.credit else [])]
    blocks += [n.say(" ".join(notes), tone="aside")] if notes else []
    return Step("data", ("Data",), tuple(blocks))


def conventions_step(n: Narrator, story: Story) -> Step:
    rules = (*story.conventions(), *_splitting(n), *_stopping(n), *_library(n), *_arithmetic(n))
    return Step("conventions", ("Conventions",), (Bullets(tuple(map(n.text, rules))),))


def _description(n: Narrator) -> str:
    data, test = n.data, n.problem.test
    if data.classes:
        task = f"Classification of {data.target.name}, with {_names('class', 'classes', data.classes)}."
    else:
        task = f"Regression on {data.target.name}."
    rows = f"{counted(len(data), 'row')}."
    if test:
        held = rows_phrase(sorted(test.numbers.tolist()))
        rows = f"{counted(len(data), 'training row')}; {held} held out to test on."
    kinds = [
        f"{kind}: {_names('', '', names)}."
        for kind, is_numeric in (("Numeric", True), ("Categorical", False))
        if (names := [f.name for f in data.features if (f.categories is None) == is_numeric])
    ]
    weights = [f"Rows are weighted by {data.weights.name}."] if data.weights else []
    return " ".join([task, rows, *kinds, *weights])


def _names(one: str, many: str, names: tuple[str, ...] | list[str]) -> str:
    rest = [f"{len(names) - _NAMES_LISTED:,} more"] if len(names) > _NAMES_LISTED else []
    noun = one if len(names) == 1 else many
    return f"{'the ' + noun + ' ' if noun else ''}{listed([*names[:_NAMES_LISTED], *rest])}"


def _rounding_notes(n: Narrator) -> Iterator[str]:
    columns = (*n.data.features[: n.room.features], n.data.target)
    if any(n.values.rounding(column) is not None for column in columns):
        yield "Long decimals in the data are shown rounded, and used in full."


def _splitting(n: Narrator) -> Iterator[Part]:
    settings, problem, criterion = n.settings, n.problem, n.problem.criterion
    base = settings.log_base
    logs = (
        ", with natural logarithms"
        if isinstance(base, str)
        else (", with logarithms to base ", constant(base))
    )
    yield (
        (
            f"Splits are scored by {criterion.gain_noun}, from the {criterion.noun} (",
            criterion.symbol,
            ")",
        ),
        logs if isinstance(criterion, Entropy) else "",
        ".",
    )
    has_numbers = len(problem.categorical) < len(n.data.features)
    if problem.pool:
        tests = ", ".join(f'"{n.values.test(split)}"' for split in problem.pool)
        yield f"The only splits allowed are {tests}. Of tied ones, the first in this list wins."
    else:
        if has_numbers:
            test = "≤" if settings.comparison == "<=" else "<"
            yield f"A threshold is {_THRESHOLDS[settings.threshold]}, and the test is {test}."
        if problem.categorical:
            yield _CATEGORY_RULES[settings.category_split]
        yield _tie_rule(n, has_numbers)
    if problem.features_per_node < len(n.data.features):
        yield f"Each node draws {problem.features_per_node} of the {len(n.data.features)} features at random, and tries no others."
    if n.data.classes:
        named = (
            f"{n.class_name(problem.favourite_class)} wins"
            if settings.class_tie
            else "the first in sorted order wins"
        )
        yield f"Of tied classes, {named}."


def _tie_rule(n: Narrator, has_numbers: bool) -> str:
    is_visited = isinstance(n.problem.habits, ScikitLearnHabits)
    column = (
        "the first in scikit-learn's random order of features" if is_visited else "the first column"
    )
    within = f"{n.settings.tie_break} threshold" if has_numbers else "first candidate"
    if len(n.data.features) == 1:
        return f"Of tied splits, the {within} wins."
    return f"Of tied splits, {column} wins, and then its {within}."


def _stopping(n: Narrator) -> Iterator[Part]:
    settings, problem = n.settings, n.problem
    least = settings.min_impurity_decrease
    reasons: list[str] = []
    if problem.criterion.stops_when_pure:
        reasons.append("when it is pure")
    if settings.max_depth:
        reasons.append(f"at depth {settings.max_depth}")
    if problem.least_to_split > 2:
        reasons.append(f"with fewer than {problem.least_to_split} rows")
    if least is None:
        reasons.append("when no split gains anything")
    elif least > 0:
        share = " × its share of the rows" * problem.criterion.is_per_row
        reasons.append(f"when its best gain{share} is below {constant(least).text}")
    yield (
        f"A node is a leaf {listed(reasons, 'or')}."
        + " A split that gains nothing is allowed." * (least == 0)
    )
    if problem.least_in_leaf > 1:
        yield f"A split must leave at least {problem.least_in_leaf} rows in each child."
    if settings.min_child_weight > 0:
        yield (
            "A split must leave a cover of at least ",
            constant(settings.min_child_weight),
            " in each child.",
        )
    if settings.max_leaf_nodes:
        yield f"A tree grows best-first, up to {settings.max_leaf_nodes} leaves."
    if settings.min_split_loss > 0:
        yield (
            "Once a tree is grown, splits that gain less than ",
            constant(settings.min_split_loss),
            " are pruned from the bottom up.",
        )
    if settings.ccp_alpha:
        yield (
            "Once a tree is grown, it is pruned at a price of ",
            constant(settings.ccp_alpha),
            " per leaf.",
        )


def _library(n: Narrator) -> Iterator[Part]:
    library = {"sklearn": "scikit-learn", "xgboost": "XGBoost"}.get(
        n.problem.library or n.settings.preset or ""
    )
    if n.problem.library:
        yield f"The splits are those of a model that {library} fitted. Every other figure is worked out afresh."
    if library:
        yield f"Unlike a textbook, {library} rounds features to 32 bits, so a value that lies on a threshold can fall on either side."
    if library == "scikit-learn":
        differences = {
            "bagging": "averages class shares where a textbook counts votes" * bool(n.data.classes),
            "forest": "averages class shares where a textbook counts votes" * bool(n.data.classes),
            "adaboost": "leaves the ½ out of α" * (len(n.data.classes) == 2),
            "boost": "takes the lower median in a leaf, but interpolates at the start"
            * (n.settings.loss in ("absolute_error", "huber", "quantile")),
        }
        own = differences.get(n.settings.algorithm, "")
        habits = ["visits features in a random order", "allows splits that gain nothing", own]
        yield f"It also {listed(filter(None, habits))}."


def _arithmetic(n: Narrator) -> Iterator[Part]:
    if n.problem.arithmetic.is_exact:
        yield "Fractions are exact. A logarithm, a root or a fraction too long to show is rounded, and marked ≈."
    elif n.problem.arithmetic.is_hand:
        yield (
            f"As on paper, each figure that a later step uses is rounded, halves away from zero, and the rounded value is carried on: {places_rule(n)}. "
            "Impurities and gains are compared unrounded."
        )
    else:
        yield "Full precision is carried, and figures are rounded only for show, halves away from zero. An equation shows more digits where it needs them."


def places_rule(n: Narrator) -> str:
    digits = dict(n.problem.settings.digits or {})
    default = digits.pop("default", None)
    named = [f"{quantity} to {counted(places, 'place')}" for quantity, places in digits.items()]
    rest = [] if default is None else [f"{'the rest ' * bool(named)}to {counted(default, 'place')}"]
    return listed([*named, *rest])
