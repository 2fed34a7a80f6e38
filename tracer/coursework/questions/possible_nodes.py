"""The nodes that a tree might have. Listing these, and not the real ones, hides its shape."""

from functools import lru_cache
from itertools import product
from random import Random

from tracer.basics.addresses import RUN, Address
from tracer.basics.kinds import Kind
from tracer.steps.problem import Problem
from tracer.steps.runs import Run
from tracer.steps.trees import walk

# Three levels below the root of a binary tree, and two below that of a four-way one.
_MOST_BLANKS = 21
_MOST_DRAWS = 31
_LEAST_LEVELS_DRAWN = 3


def possible_nodes(problem: Problem, tree: Address) -> tuple[Address, ...]:
    return _levels(tree, _width(problem), _deepest(problem), _MOST_BLANKS)


def feature_draws(run: Run, rounds: int) -> dict[Address, tuple[str, ...]]:
    """The features for each node. A node that the run never searched gets a draw all the same."""
    problem, names = run.problem, [feature.name for feature in run.problem.data.features]
    is_given = any(address.kind is Kind.FEATURES for address in problem.givens)
    if problem.features_per_node == len(names) and not is_given:
        return {}
    trees = [tree for round_ in run.rounds[:rounds] for tree in round_.trees]
    real = {
        place: node.features
        for tree in trees
        for place, node in walk(tree.grown, tree.place.root)
        if node.features is not None
    }
    reached = max((len(node.path or ()) for node in real), default=0)
    depth = min(_deepest(problem) - 1, max(reached, _LEAST_LEVELS_DRAWN - 1))
    # Every tree lists the same nodes, even those too deep for the answer file.
    paths = {
        node.path or () for node in (*_levels(RUN, _width(problem), depth, _MOST_DRAWS), *real)
    }
    nodes = (tree.place.at(path) for tree in trees for path in sorted(paths))
    return {
        node: tuple(names[k] for k in sorted(real[node] if node in real else _drawn(problem, node)))
        for node in nodes
    }


def _drawn(problem: Problem, node: Address) -> list[int]:
    chance = Random(f"{problem.settings.random_state} {node}")
    shuffled = sorted(range(len(problem.data.features)), key=lambda _: chance.random())
    return shuffled[: problem.features_per_node]


def _deepest(problem: Problem) -> int:
    settings = problem.settings
    most_leaves = settings.max_leaf_nodes or len(problem.data)
    return min(settings.max_depth or most_leaves, most_leaves - 1)


def _width(problem: Problem) -> int:
    if problem.settings.category_split != "multiway":
        return 2
    return max(2, *(len(feature.categories or ()) for feature in problem.data.features))


@lru_cache
def _levels(tree: Address, width: int, depth: int, most: int) -> tuple[Address, ...]:
    """Whole levels, down to `depth` or until there would be more than `most` nodes."""
    paths: list[tuple[int, ...]] = [()]
    for level in range(1, depth + 1):
        if level > 1 and len(paths) + width**level > most:
            break
        paths += product(range(1, width + 1), repeat=level)
    return tuple(map(tree.at, sorted(paths)))
