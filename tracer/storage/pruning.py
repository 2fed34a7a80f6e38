"""What pruning did to a tree, in a file."""

from functools import partial
from typing import Any

import numpy as np
from msgspec import structs

from tracer.basics.addresses import Address, read_place
from tracer.steps.links import distinct_alphas
from tracer.steps.problem import Problem
from tracer.steps.trees import Comparison, Cut, Raising, Tree, Trial, walk
from tracer.storage import schema
from tracer.storage.faults import require
from tracer.storage.numbers import read_number, write_number
from tracer.storage.splits import read_split, write_split


def write_pruning(problem: Problem, tree: Tree) -> dict[str, Any]:
    def number(value: Any) -> Any:
        return None if value is None else write_number(problem, value)

    def comparison(c: Comparison) -> schema.Comparison:
        figures = number(c.as_leaf), number(c.as_subtree)
        return schema.Comparison(
            str(c.place), *figures, c.is_made, raising(c.raising) if c.raising else None
        )

    def raising(r: Raising) -> schema.Raising:
        weights, mistakes = (list(map(number, side)) for side in zip(*r.leaves, strict=True))
        split, again = write_split(problem, r.split), list(map(comparison, r.again))
        return schema.Raising(
            split, r.branch + 1, weights, mistakes, number(r.errors), r.is_made, again
        )

    return {
        "cuts": [schema.Cut(str(cut.place), number(cut.worth), cut.is_made) for cut in tree.cuts],
        "comparisons": list(map(comparison, tree.comparisons)),
        "trials": [
            schema.Trial(
                number(t.alpha),
                list(map(number, t.errors)),
                number(t.error),
                number(t.standard_error),
            )
            for t in tree.trials
        ],
        "price": number(tree.price),
    }


def read_pruning(problem: Problem, saved: schema.Tree, tree: Tree) -> Tree:
    def number(figure: schema.Figure | None) -> Any:
        return None if figure is None else read_number(problem, figure)

    def comparison(c: schema.Comparison, at: Address) -> Comparison:
        figures = number(c.as_leaf), number(c.as_subtree)
        return Comparison(at, *figures, c.made, raising(c.raising) if c.raising else None)

    def raising(r: schema.Raising) -> Raising:
        split, fault = read_split(problem, r.split), "A raised branch doesn't fit its node."
        require(0 < len(r.weights) == len(r.mistakes) and r.branch <= split.width, fault)
        require(all(c.raising and c.as_subtree is not None for c in r.again), fault)
        leaves = tuple(zip(map(number, r.weights), map(number, r.mistakes), strict=True))
        require(all(0 <= mistakes <= weight for weight, mistakes in leaves), fault)
        again = tuple(comparison(c, read_place(c.address)[0]) for c in r.again)
        return Raising(split, r.branch - 1, leaves, number(r.errors), r.made, again)

    place = partial(_read_node, dict(walk(tree.grown, tree.place.root)))
    tree = structs.replace(
        tree,
        cuts=tuple(Cut(place(cut.address), number(cut.worth), cut.made) for cut in saved.cuts),
        comparisons=tuple(comparison(c, place(c.address)) for c in saved.comparisons),
        trials=tuple(
            Trial(
                number(t.alpha),
                tuple(map(number, t.errors)),
                number(t.error),
                number(t.standard_error),
            )
            for t in saved.trials
        ),
        price=number(saved.price),
    )
    _check_cuts(problem, tree)
    _check_trials(problem, tree)
    return tree


def _read_node(nodes: dict[Address, Any], address: str) -> Address:
    place, _ = read_place(address)
    require(str(place) == address and place in nodes, f'A cut has the address "{address[:40]}".')
    return place


def _check_cuts(problem: Problem, tree: Tree) -> None:
    """What is left must be the tree as it was grown, less what pruning took."""
    address = tree.place.root
    grown, fault = dict(walk(tree.grown, address)), f"The cuts under {address} don't fit it."
    require(all(grown[cut.place].children for cut in tree.cuts), fault)
    require(problem.settings.prune or not tree.comparisons, fault)
    require(all(c.as_subtree is None or grown[c.place].best for c in tree.comparisons), fault)
    if problem.settings.prune not in (None, "pre"):
        compared = {c.place: c.as_subtree is not None for c in tree.comparisons}
        require(compared == {at: bool(node.children) for at, node in grown.items()}, fault)
    judged: list[Cut | Comparison] = [*tree.cuts, *tree.comparisons]
    made = {each.place for each in judged if each.is_made}
    raises = problem.raises_branches
    require(
        all(bool(c.raising) == (raises and c.as_subtree is not None) for c in tree.comparisons),
        fault,
    )
    raised = {c.place for c in tree.comparisons if c.raising and c.raising.is_made}
    moved: set[Address | None] = set()
    for place, node in walk(tree.root, address):
        if place in raised or place.parent in moved:
            moved.add(place)
            continue
        require(place in grown and grown[place].best == node.best, fault)
        require((node.stop_reason in ("pruned", "validation")) == (place in made), fault)
        require(place in made or len(node.children) == len(grown[place].children), fault)


def _check_trials(problem: Problem, tree: Tree) -> None:
    fault = "The cross-validation doesn't fit the folds and the cuts."
    if not problem.settings.folds:
        require(not tree.trials and tree.price is None, fault)
        return
    alphas, folds = distinct_alphas([cut.worth for cut in tree.cuts]), len(np.unique(problem.folds))
    require(tree.price is not None and [trial.alpha for trial in tree.trials] == alphas, fault)
    require(all(len(trial.errors) == folds for trial in tree.trials), fault)
