"""What a sheet must state besides the data: conventions, rounding, draws and given values."""

from collections.abc import Iterator

from tracer.basics import addresses
from tracer.basics.arithmetic import CARRIED, QUANTITIES, decimal_text
from tracer.coursework.answers import form_of, in_tree, round_of
from tracer.coursework.figure_names import described, node_words, unit_of, where
from tracer.coursework.papers.paper import Paper, quantity_of
from tracer.document.blocks import Block, Bullets, Code
from tracer.narration.common.conventions import model_rules
from tracer.narration.figures.printing import constant
from tracer.narration.narrator import Heading, Narrator, Part, joined
from tracer.narration.story import Story
from tracer.narration.words import capital, counted, listed

_NOUNS = {
    "init": "the start",
    "residual": "residuals",
    "leaf": "leaf values",
    "prediction": "predictions",
    "probability": "probabilities",
    "error": "errors",
    "alpha": "α",
    "weight": "weights",
    "loss": "losses",
    "importance": "importances",
}
_CARRIED_BY = {
    "boost": ("init", "residual", "leaf", "prediction", "probability"),
    "xgboost": ("init", "residual", "leaf", "prediction", "probability"),
    "adaboost": ("leaf", "error", "alpha", "weight"),
    "tree": ("leaf",),
}


def rules(story: Story, paper: Paper) -> Bullets:
    n = story.n
    stated = (
        *model_rules(n, story, with_ties=paper.terms.has_tie_rule),
        *(() if paper.terms.has_tie_rule else ["Where splits or classes tie, take any of them."]),
        *_naming(n),
        *_rounding(n, paper),
    )
    return Bullets(tuple(map(n.text, stated)))


def draws(story: Story, paper: Paper) -> Iterator[Block]:
    n, answers, unit = story.n, paper.answers, unit_of(story.n.problem)
    prefixes = map(addresses.in_round, range(1, paper.rounds + 1))
    samples = {m: rows for m, at in enumerate(prefixes, 1) if (rows := answers.get(f"{at}sample"))}
    if samples:
        is_bag = unit == "tree"
        yield n.say(
            "Each tree learns from these rows alone",
            "." if is_bag else ", but every row is scored and updated.",
            " A row drawn twice counts twice, and the weights play no further part in the tree."
            * (n.settings.algorithm.name == "adaboost"),
        )
        cells = [", ".join(map(str, rows)) for rows in samples.values()]
        yield n.table([Heading(capital(unit), list(samples)), Heading("Rows drawn", cells)])
    yield from _feature_draws(n, paper)


def given_values(story: Story, paper: Paper) -> Iterator[Block]:
    n = story.n
    stated = [*_given_start(n)]
    for address, value in (n.settings.given or {}).items():
        address = addresses.tidy(address)
        is_drawn = addresses.kind_of(address) in ("sample", "features")
        if not is_drawn and round_of(address) <= paper.rounds:
            text = "none: it is a leaf" if str(value).lower() in ("none", "leaf") else str(value)
            stated.append(f"{capital(described(paper.answers, address))} is {text}.")
    if stated:
        yield n.say("Use these values in place of those that you would work out:")
        yield Bullets(tuple(map(n.text, stated)))


def handing_in(n: Narrator, paper: Paper) -> Part:
    forms = {form_of(address, n.problem) for address in paper.figures}
    lists = (" rows as ", Code("1 2 3"), " or ", Code("none"), ",") * ("rows" in forms)
    splits = (" splits as ", joined(map(Code, _example_splits(n)), " or "), ",") * bool(
        forms & {"split", "node"}
    )
    nodes = (
        " For each node of a tree, give its split or, if it is a leaf, its value. Leave blank the "
        "nodes that your tree lacks, and add a line for any deeper one."
    )
    return (
        "Show your working here, and enter your results in the answer file. Write",
        (splits, lists, " and" * bool(splits or lists), " numbers as decimals or fractions."),
        nodes * ("node" in forms),
    )


def _example_splits(n: Narrator) -> list[str]:
    """In made-up names, since a real one might be the answer."""
    has_numbers = len(n.problem.categorical) < len(n.data.features)
    category = "Colour" if n.settings.category_split == "multiway" else "Colour = red"
    if n.settings.category_split == "subsets":
        category = "Colour in {red, blue}"
    forms = [f"Size {n.settings.comparison} 2.5"] * has_numbers
    return [*forms, *[category] * bool(n.problem.categorical)]


def _naming(n: Narrator) -> Iterator[Part]:
    is_multiway = n.settings.category_split == "multiway" and bool(n.problem.categorical)
    has_numbers = len(n.problem.categorical) < len(n.data.features)
    ways = ["yes, then no"] * (has_numbers or not is_multiway) + ["by category"] * is_multiway
    if not n.problem.pool:
        yield (
            "A node's candidates come from the values in its own rows. With no candidate, it is "
            "a leaf."
        )
    yield (
        f"The root is at depth 0. Its children are nodes 1, 2{', …' * is_multiway} "
        f"({'; or '.join(ways)}), and those of node 1 are 1.1, 1.2 and so on."
    )
    orders = [f"{f.name}: {', '.join(f.categories)}" for f in n.data.features if f.categories]
    if is_multiway:
        yield f"The order of the categories is {'; '.join(orders)}."
        yield "A branch that no row takes is a leaf, and predicts what its parent would."
    elif orders and not n.problem.pool:
        yield (
            "A test names the smaller group of the node's categories. If the two groups are "
            "the same size, it names the one with the category that comes first in the table."
        )


def _rounding(n: Narrator, paper: Paper) -> Iterator[Part]:
    figures = map(paper.answers.figure_of, paper.figures)
    numbers = {quantity_of(a) for a in figures if form_of(a, n.problem) == "number"}
    if numbers:
        tolerance = paper.terms.tolerance
        yield (
            f"Give answers {_to_places(n, paper, numbers)}, rounding halves away from zero",
            ", or as exact fractions" * n.problem.arithmetic.is_exact,
            ".",
            f" An answer within {decimal_text(tolerance)} counts." if tolerance else "",
        )
    arithmetic = n.problem.arithmetic
    carried = _CARRIED_BY.get(n.settings.algorithm.name, ("leaf", "prediction"))
    rounded = {q for q in carried if arithmetic.places(q) is not None and _has_quantity(n, q)}
    if arithmetic.is_hand and rounded:
        nouns = listed(_noun(n, quantity) for quantity in CARRIED if quantity in rounded)
        yield (
            f"Round {nouns} as you go, {_to_places(n, paper, rounded)}, and go on from the "
            "rounded values. Keep all else unrounded until you write it down."
        )
    else:
        yield (
            "You may go on from your rounded answers, but keep shares such as 1/3 as fractions, "
            "and compare splits before rounding."
        )


def _has_quantity(n: Narrator, quantity: str) -> bool:
    if quantity in ("leaf", "prediction"):
        return n.problem.criterion.task == "regression"
    return quantity != "probability" or bool(n.data.classes)


def _noun(n: Narrator, quantity: str) -> str:
    criterion = n.problem.criterion
    own = {"impurity": f"the {criterion.noun}", "gain": f"the {criterion.gain_noun}"}
    return (_NOUNS | own | ({"prediction": "scores"} if n.data.classes else {}))[quantity]


def _to_places(n: Narrator, paper: Paper, quantities: set[str]) -> str:
    groups: dict[int, list[str]] = {}
    for quantity in filter(quantities.__contains__, QUANTITIES):
        groups.setdefault(paper.terms.places[quantity], []).append(_noun(n, quantity))
    usual, *others = sorted(groups, key=lambda places: -len(groups[places]))
    exceptions = "; ".join(f"{listed(groups[places])} to {places}" for places in others)
    return f"to {counted(usual, 'decimal place')}" + f" ({exceptions})" * bool(others)


def _given_start(n: Narrator) -> Iterator[Part]:
    init, start = n.settings.init, n.letters.model[0]
    if init is None:
        return
    if isinstance(init, str):
        yield "The start ", start, " is 0."
        return
    values = listed(constant(value).text for value in (init if isinstance(init, tuple) else [init]))
    if not n.data.classes:
        yield "The start ", start, f" is {values}."
    elif len(n.data.classes) == 2:
        positive = n.class_name(n.problem.positive_class)
        yield "The start ", start, f" is the score at which {positive} has probability {values}."
    else:
        order = f", for {listed(n.data.classes)}" if isinstance(init, tuple) else " for each class"
        yield "The start ", start, f" is the natural log of {values}{order}."


def _feature_draws(n: Narrator, paper: Paper) -> Iterator[Block]:
    by_tree: dict[str, dict[tuple[int, ...], str]] = {}
    for address, names in paper.terms.draws.items():
        if (place := in_tree(address)) and round_of(address) <= paper.rounds:
            by_tree.setdefault(place[0], {})[place[1]] = ", ".join(names)
    if not by_tree:
        return
    paths = sorted(
        {path for nodes in by_tree.values() for path in nodes}, key=lambda p: (len(p), p)
    )
    columns = [
        Heading(
            capital(where(n.problem, prefix).removeprefix(" in ")) or "Features",
            [nodes[path] for path in paths],
        )
        for prefix, nodes in by_tree.items()
    ]
    yield n.say("A node tries only the features drawn for it. Your trees may not need every line.")
    yield n.table([Heading("At", [node_words(path) for path in paths]), *columns])
