"""The points that a table can be required to make. Each gives the places where a paper makes it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import at_least, at_most
from tracer.basics.kinds import Kind
from tracer.coursework.papers.paper import Paper
from tracer.coursework.questions.additions import other_criterion, other_gains
from tracer.coursework.questions.blanks import each_row
from tracer.coursework.variants.fairness import doubt_by_other_criterion, doubtful_decisions
from tracer.engine.running import solve
from tracer.steps.nodes import PlacedNode
from tracer.steps.problem import Problem
from tracer.steps.pruning import totals_of
from tracer.steps.runs import Run


class Need(NamedTuple):
    """Without it no table can make the point. `words` go on from: it needs."""

    words: str
    is_met: Callable[[Problem], object]


class TeachingPoint(NamedTuple):
    """`sought` goes on from: no table tried has. `mend` is what would make one likelier."""

    places: Callable[[Paper], Iterable[Address]]
    needs: tuple[Need, ...]
    sought: str
    mend: str
    is_tie: bool = False
    is_slow: bool = False


def _grows(problem: Problem) -> bool:
    settings = problem.settings
    return settings.algorithm.grows_trees and not (settings.learners or settings.trees)


def _prunes(problem: Problem) -> object:
    settings = problem.settings
    return settings.prune or settings.ccp_alpha is not None or settings.min_split_loss > 0


def _has_two_criteria(problem: Problem) -> object:
    return len(problem.settings.criteria) > 1 or other_criterion(problem, None)


def _takes(setting: str) -> Callable[[Problem], bool]:
    return lambda problem: problem.settings.algorithm.takes(setting)


_TREES = Need("trees that are grown from a table", _grows)
_CLASSES = Need("a target of classes", lambda problem: problem.data.classes)
_DEPTH = Need("a max_depth above 1", lambda problem: problem.settings.max_depth != 1)
_PRUNING = Need("a recipe that sets prune, ccp_alpha or min_split_loss", _prunes)
_FEATURES = Need("two features or more", lambda problem: len(problem.data.features) > 1)
_ROUNDS = Need(
    "two rounds or more",
    lambda problem: problem.settings.algorithm.is_ensemble and problem.settings.n_estimators > 1,
)


def _roots(paper: Paper, *, as_grown: bool = False) -> Iterator[PlacedNode]:
    places = (tree.place.root.of(Kind.SPLIT if as_grown else None) for tree in paper.trees)
    return filter(None, map(paper.answers.node, places))


def _nodes(paper: Paper) -> Iterator[PlacedNode]:
    return (node for root in _roots(paper) for node in root.walk())


def _criteria_disagree(paper: Paper) -> Iterator[Address]:
    """At each root where the sheet asks for both, or else at the first."""
    answers = paper.answers
    winners = (answers.get(a) for a in paper.figures if a.kind is Kind.WINNER)
    if len(set(winners)) > 1:
        yield RUN
    asked = {address.node for address in paper.figures if address.kind is Kind.OTHER_SPLIT}
    roots = list(_roots(paper, as_grown=True))
    for root in [root for root in roots if root.place in asked] or roots[:1]:
        if root.children and root.record.best and len(other_gains(answers, root.place)) > 1:
            other = answers.get(root.place.of(Kind.OTHER_SPLIT))
            is_clear = not doubt_by_other_criterion(paper, root.place)
            if is_clear and root.parts(other) != root.parts(root.record.best):
                yield root.place


def _asked_ties(paper: Paper) -> Iterator[Address]:
    """A tie that no question comes to would teach nothing."""
    about = (address for question in paper.questions for address in question.about)
    asked = {paper.answers.figure_of(a) if a.is_node else a for a in about}
    return (at for fault, at in doubtful_decisions(paper) if fault == "ties" and at in asked)


def _tied_splits(paper: Paper) -> Iterator[Address]:
    """Two splits that part the rows alike are one choice under two names."""
    for address in _asked_ties(paper):
        if address.kind in (Kind.WINNER, Kind.LEARNER):
            yield address
        elif address.kind is Kind.SPLIT and (node := paper.answers.node(address)):
            ours = node.record.best and node.parts(node.record.best)
            if any(node.parts(node.listing.split(index)) != ours for index in node.tied):
                yield address


def _tied_leaves(paper: Paper) -> Iterator[Address]:
    for address in _asked_ties(paper):
        node = paper.answers.node(address)
        if address.kind is Kind.VALUE and node and len(node.rows):
            yield address


def _tied_votes(paper: Paper) -> Iterator[Address]:
    return (address for address in _asked_ties(paper) if address.kind is Kind.PREDICTION)


def _pruned(paper: Paper) -> Iterator[Address]:
    """A tree that is cut back to its root shows no split being kept."""
    for tree in (tree for tree in paper.trees if tree.root.children):
        yield from (cut.place for cut in tree.cuts if cut.is_made)
        yield from (comparison.place for comparison in tree.comparisons if comparison.is_made)


def _overfitted(paper: Paper) -> Iterator[Address]:
    problem = paper.answers.problem
    for tree in (tree for tree in paper.trees if tree.root.children):
        before, after = (totals_of(problem, tree, root) for root in (tree.grown, tree.root))
        if not at_least(after.validation, before.validation):
            yield tree.place


def _pure_branches(paper: Paper) -> Iterator[Address]:
    children = (child for root in _roots(paper) for child in root.children)
    return (c.place for c in children if len(c.rows) and not c.record.summary.impurity)


def _impure_leaves(paper: Paper) -> Iterator[Address]:
    leaves = (node for node in _nodes(paper) if not node.children and len(node.rows))
    return (leaf.place for leaf in leaves if leaf.record.summary.impurity)


def _empty_branches(paper: Paper) -> Iterator[Address]:
    return (node.place for node in _nodes(paper) if not len(node.rows))


def _useless_splits(paper: Paper) -> Iterator[Address]:
    return (root.place for root in _roots(paper) if root.children and root.indices_near(0))


def _tested(root: PlacedNode) -> list[int]:
    return [node.record.best.feature for node in root.walk() if node.children and node.record.best]


def _reused_features(paper: Paper) -> Iterator[Address]:
    for node in _nodes(paper):
        if (tested := _tested(node)) and tested[0] in tested[1:]:
            yield node.place


def _unused_features(paper: Paper) -> Iterator[Address]:
    count = len(paper.answers.problem.data.features)
    return (root.place for root in _roots(paper) if 0 < len(set(_tested(root))) < count)


def _error_and_size(run: Run) -> tuple[Any, int]:
    return run.errors_by_round(run.problem.data)[-1], len(run.trees[0].leaves())


def _greedy_not_best(paper: Paper) -> Iterator[Address]:
    """Another first split gives a lower training error, or the same with fewer leaves."""
    problem, (root,) = paper.answers.problem, _roots(paper, as_grown=True)
    error, size = _error_and_size(paper.answers.run)
    for index in range(len(root.listing.gains)) if root.children else ():
        first = {root.place.of(Kind.SPLIT): root.listing.split(index)}
        other_error, other_size = _error_and_size(solve(replace(problem, assumed=first)))
        if not at_least(other_error, error) or (at_most(other_error, error) and other_size < size):
            yield root.place
            return


def _trees_differ(paper: Paper) -> Iterator[Address]:
    splits = [root.record.best for root in _roots(paper) if root.children]
    if len(splits) > 1 and all(first != second for first, second in combinations(splits, 2)):
        yield RUN


def _ensemble_wins(paper: Paper) -> Iterator[Address]:
    run, problem = paper.answers.run, paper.answers.problem

    def error(values: Any) -> Any:
        return (run.errors(problem.data, values) * problem.weights).sum()

    alone = [error(tree.predict(problem.matrix)) for tree in run.trees]
    if alone and not at_least(error(run.fitted.values), min(alone)):
        yield RUN


def _wrong_twice(paper: Paper) -> Iterator[Address]:
    seen: set[int] = set()
    for place in map(Address, range(1, paper.rounds + 1)):
        heavier = paper.answers.get(place.of(Kind.HEAVIER_ROWS)) or ()
        yield from [place] if seen.intersection(heavier) else ()
        seen.update(heavier)


def _wrong_way(paper: Paper) -> Iterator[Address]:
    """A row whose residual and whose leaf's value have opposite signs."""
    answers = paper.answers
    for leaf in (node for node in _nodes(paper) if not node.children):
        numbers = answers.problem.data.numbers[leaf.rows].tolist()
        residuals = [answers.get(leaf.place.tree.of_row(k, Kind.RESIDUAL)) for k in numbers]
        if np.any(np.array(residuals, float) * float(leaf.record.value) < -1e-9):
            yield leaf.place


def _never_left_out(paper: Paper) -> Iterator[Address]:
    rows = each_row(paper.answers, RUN, Kind.OOB_PREDICTION)
    judged = [paper.answers.get(address) is not None for address in rows]
    return iter([RUN] if any(judged) and not all(judged) else [])


POINTS = {
    "criteria_disagree": TeachingPoint(
        _criteria_disagree,
        (Need("a tree's criterion, or for split two of them", _has_two_criteria),),
        "two criteria that take different first splits",
        "Use more rows or features, or another other_criterion",
    ),
    "tie": TeachingPoint(
        _tied_splits,
        (),
        "a tie between splits that part the rows differently, in a choice that is asked",
        "Ask for split or tree, or use fewer different values",
        is_tie=True,
    ),
    "tied_leaf": TeachingPoint(
        _tied_leaves,
        (_CLASSES,),
        "a leaf that is asked and whose classes are level",
        "Ask for tree, or lower max_depth",
        is_tie=True,
    ),
    "tied_vote": TeachingPoint(
        _tied_votes,
        (_CLASSES,),
        "a tied vote in a prediction that is asked",
        "Ask for predictions, from an even number of equal voters",
        is_tie=True,
    ),
    "pruned": TeachingPoint(
        _pruned,
        (_PRUNING,),
        "one split that is pruned and one that is kept",
        "Change the price or the penalty, or raise max_depth",
    ),
    "overfitted": TeachingPoint(
        _overfitted,
        (_PRUNING, Need("validation rows", lambda problem: problem.validation)),
        "a tree that pruning makes better on the validation rows",
        "Use more validation rows, or raise max_depth",
    ),
    "pure_branch": TeachingPoint(
        _pure_branches, (_TREES, _CLASSES), "a first split with a pure branch", "Use fewer rows"
    ),
    "impure_leaf": TeachingPoint(
        _impure_leaves, (_TREES, _CLASSES), "a leaf with two classes", "Lower max_depth"
    ),
    "empty_branch": TeachingPoint(
        _empty_branches,
        (
            _DEPTH,
            Need(
                'category_split = "multiway", and a feature of three categories',
                lambda problem: (
                    problem.settings.category_split == "multiway"
                    and any(len(f.categories or ()) > 2 for f in problem.data.features)
                ),
            ),
        ),
        "a branch that no row takes",
        "Use fewer rows, or more categories",
    ),
    "useless_split": TeachingPoint(
        _useless_splits,
        (_TREES,),
        "a candidate with no gain at the root",
        "Use an even number of rows",
    ),
    "reused_feature": TeachingPoint(
        _reused_features,
        (_TREES, _DEPTH),
        "a feature that is tested twice on one path",
        "Use a numeric feature, or fewer features",
    ),
    "unused_feature": TeachingPoint(
        _unused_features,
        (_TREES, _FEATURES),
        "a feature that its tree never tests",
        "Lower max_depth",
    ),
    "greedy_not_best": TeachingPoint(
        _greedy_not_best,
        (_TREES, Need("a single tree", lambda p: not p.settings.algorithm.is_ensemble)),
        "a first split that leads to a better tree than the best one does",
        "Use more rows or features",
        is_slow=True,
    ),
    "trees_differ": TeachingPoint(
        _trees_differ,
        (_TREES, _ROUNDS),
        "another first split in every tree",
        "Ask about fewer rounds",
    ),
    "ensemble_wins": TeachingPoint(
        _ensemble_wins,
        (
            _TREES,
            _ROUNDS,
            Need("trees that vote", lambda p: not p.settings.algorithm.fits_residuals),
        ),
        "a model that beats each of its trees on the training rows",
        "Take three rounds or more, or lower max_depth",
    ),
    "wrong_twice": TeachingPoint(
        _wrong_twice,
        (Need("adaboost", _takes("halve_alpha")), _ROUNDS),
        "a row that gains weight in two rounds",
        "Ask about more rounds, or use more rows",
    ),
    "wrong_way": TeachingPoint(
        _wrong_way,
        (Need("boost or xgboost", lambda problem: problem.settings.algorithm.fits_residuals),),
        "a row that a tree moves away from its target",
        "Lower max_depth",
    ),
    "never_left_out": TeachingPoint(
        _never_left_out,
        (
            Need(
                "bagging or forest, with bootstrap",
                lambda p: _takes("bootstrap")(p) and p.settings.bootstrap,
            ),
        ),
        "a row that every tree draws",
        "Lower n_estimators",
    ),
}
