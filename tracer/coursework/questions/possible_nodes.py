"""The nodes that a tree might have. Listing these, and not the real ones, hides its shape."""

from functools import lru_cache
from itertools import product
from random import Random

from tracer.coursework.answers import node_at
from tracer.steps.problem import Problem
from tracer.steps.runs import Run
from tracer.steps.trees import preorder

# Three levels below the root of a binary tree, and two below that of a four-way one.
_MOST_BLANKS = 21
_MOST_DRAWS = 31
_LEAST_LEVELS_DRAWN = 3


def possible_nodes(problem: Problem, prefix: str) -> tuple[str, ...]:
    return _outline(problem, prefix, _deepest(problem), _MOST_BLANKS)


def feature_draws(run: Run, rounds: int) -> dict[str, tuple[str, ...]]:
    """The features for each node. A node that the run never searched gets a draw all the same."""
    problem, names = run.problem, [feature.name for feature in run.problem.data.features]
    is_given = any(address.endswith(".features") for address in problem.givens.values)
    if problem.features_per_node == len(names) and not is_given:
        return {}
    trees = [tree for round_ in run.rounds[:rounds] for tree in round_.trees]
    real = {
        address: node.features
        for tree in trees
        for address, node in preorder(tree.grown, f"{tree.prefix}root")
        if node.features is not None
    }
    reached = max((address.partition("root")[2].count(".") for address in real), default=0)
    depth = min(_deepest(problem) - 1, max(reached, _LEAST_LEVELS_DRAWN - 1))
    # Every tree lists the same nodes, even those too deep for an outline.
    paths = {
        node.partition("root")[2] for node in (*_outline(problem, "", depth, _MOST_DRAWS), *real)
    }
    nodes = (f"{tree.prefix}root{path}" for tree in trees for path in sorted(paths))
    spare = {address: _drawn(problem, address) for address in nodes}
    return {
        address: tuple(names[feature] for feature in sorted(features))
        for address, features in (spare | real).items()
    }


def _drawn(problem: Problem, address: str) -> tuple[int, ...]:
    chance = Random(f"{problem.settings.random_state} {address}")
    shuffled = sorted(range(len(problem.data.features)), key=lambda _: chance.random())
    return tuple(shuffled[: problem.features_per_node])


def _deepest(problem: Problem) -> int:
    settings = problem.settings
    most_leaves = settings.max_leaf_nodes or len(problem.data)
    return min(settings.max_depth or most_leaves, most_leaves - 1)


def _outline(problem: Problem, prefix: str, depth: int, most: int) -> tuple[str, ...]:
    """Whole levels, down to `depth` or until there would be more than `most` nodes."""
    width = 2
    if problem.settings.category_split == "multiway":
        width = max(width, *(len(feature.categories or ()) for feature in problem.data.features))
    return _levels(prefix, width, depth, most)


@lru_cache
def _levels(prefix: str, width: int, depth: int, most: int) -> tuple[str, ...]:
    paths: list[tuple[int, ...]] = [()]
    for level in range(1, depth + 1):
        if level > 1 and len(paths) + width**level > most:
            break
        paths += product(range(1, width + 1), repeat=level)
    return tuple(node_at(prefix, path) for path in sorted(paths))
