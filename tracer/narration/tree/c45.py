"""C4.5's own rules of growth, in words, and why they make a node a leaf."""

from collections.abc import Iterator

import numpy as np

from tracer.basics.sentences import Sentence, _, in_turn, ngettext
from tracer.narration.figures.sums import written_out
from tracer.narration.narrator import Narrator
from tracer.narration.tree.missing import weight_spelling
from tracer.narration.words import quoted
from tracer.scoring import c45
from tracer.scoring.averages import total_of
from tracer.steps.estimates import mistakes
from tracer.steps.nodes import PlacedNode


def has_one_table(n: Narrator) -> bool:
    """In brief and on paper, a node's cuts, gains and ratios share a table.

    The rule for the choice then stands with the formulas, and those for cuts at the root.
    """
    return n.problem.conventions.is_c45 and n.is_brief and n.shares_tables


def has_numbers(n: Narrator) -> bool:
    """Only their cuts are charged."""
    return len(n.problem.categorical) < len(n.data.features)


def growing_rules(n: Narrator, with_ties: bool, is_abridged: bool) -> Iterator[Sentence | None]:
    """Abridged, they leave out the clauses that this run never meets."""
    least, problem = n.problem.least_in_leaf, n.problem
    sizes = _("Each row starts with a weight of 1.")
    if n.data.weights or n.run.is_ensemble:
        sizes = _("Rows are counted by weight.")
    yield in_turn(
        _("This is C4.5, as Weka's J48 runs it."),
        sizes,
        None if is_abridged else _("Logarithms are to base {base}.", base=2),
        None if is_abridged else _("Figures within 0.000001 are equal."),
    )
    grown = [
        node
        for tree in (n.run.trees if is_abridged else ())
        for node in PlacedNode.root(problem, tree, before_pruning=True).walk()
    ]
    if problem.categorical:
        branches = _(
            "A categorical feature has a branch for each category. It is a candidate if two "
            "branches have a weight of {least} or more.",
            least=least,
        )
        meets_new = not is_abridged or n.new_rows or problem.test or problem.validation
        stops = _("A row whose category was not seen in training stops at the node that tests it.")
        yield in_turn(branches, stops if meets_new else None)
    leaf = _(
        "A node is a leaf when it holds one class, has a weight below {least}, or has no "
        "candidate with any gain."
    )
    if not (is_abridged and has_one_table(n)):
        yield from _numeric_rules(n, is_abridged) if has_numbers(n) else ()
        slack = _("J48 lets a gain fall short of the average by up to 0.001.")
        yield in_turn(_choice_rule(n, with_ties), slack)
    # On paper, the terms of the exercise have the depth.
    depth, is_depth_apart = n.settings.max_depth, is_abridged and not n.is_for_slides
    yield in_turn(
        leaf.filled(least=2 * least),
        _("So is a node at depth {depth}.", depth=depth) if depth and not is_depth_apart else None,
    )
    if not is_abridged or any(node.record.stop_reason == "collapsed" for node in grown):
        yield _(
            "From the root down, a subtree is then collapsed into a leaf, unless it saves more "
            "than 0.001 mistakes on the training rows."
        )


def contest_rules(n: Narrator) -> Iterator[Sentence | None]:
    """For the formulas, where the conventions leave them out."""
    if has_one_table(n):
        yield in_turn(_charge_rule() if has_numbers(n) else None, _choice_rule(n, with_ties=False))


def _numeric_rules(n: Narrator, is_abridged: bool) -> list[Sentence | None]:
    cuts = cut_rules(n, is_abridged)
    charge = in_turn(_charge_rule(), _("The feature is a candidate if its net gain is above 0."))
    return [in_turn(cuts, charge)] if is_abridged else [cuts, charge]


def _charge_rule() -> Sentence:
    return _(
        "A numeric feature can have many cuts, and the best may gain by luck, so it pays a "
        "charge: log₂(cuts allowed) / the node's weight. The net gain is the gain less any charge."
    )


def cut_rules(n: Narrator, is_abridged: bool) -> Sentence | None:
    return in_turn(
        _cut_rule(n.problem.least_in_leaf, is_plain=is_abridged and has_plain_cuts(n)),
        _(
            "The cut with the most gain is taken, the first on a tie. Its test is ≤, and the "
            "threshold is the largest value in the whole data table that is not above the cut's "
            "middle."
        ),
    )


def _choice_rule(n: Narrator, with_ties: bool) -> Sentence | None:
    many = _(
        "A feature with as many categories as 30% of the table's rows stays out of the average, "
        "unless every feature has. A node with no gain to average is a leaf."
    )
    by_gain = _(
        "The largest gain ratio wins. But a lopsided split can have a large ratio with little "
        "gain, so only candidates with at least the average gain compete."
    )
    by_net = _(
        "The largest gain ratio wins. But a lopsided split can have a large ratio with little "
        "gain, so only candidates with at least the average net gain compete."
    )
    is_many = any(
        len(f.categories or ()) >= c45.MANY_VALUES * len(n.data) - c45.EQUAL
        for f in n.data.features
    )
    return in_turn(
        by_net if has_numbers(n) else by_gain,
        _("On a tie the earlier feature in the table wins.") if with_ties else None,
        many if is_many else None,
    )


def has_plain_cuts(n: Narrator) -> bool:
    """Whether the least weight of a leaf is all that ever bars a cut."""
    data = n.data
    if data.weights or n.run.is_ensemble:
        return False
    if c45.SHARE_OF_CLASS * len(data) / len(data.classes) > n.problem.least_in_leaf:
        return False
    numbers = (f.values.astype(float) for f in data.features if f.categories is None)
    return not any((np.diff(np.unique(values)) <= 2 * c45.LEAST_GAP).any() for values in numbers)


def _cut_rule(least: int, *, is_plain: bool) -> Sentence:
    if is_plain:
        return _(
            "A numeric cut must leave a weight of {least} or more on each side.",
            least=least,
        )
    return _(
        "A numeric feature may be cut between values more than 0.00001 apart, where each side "
        "has a weight of at least {least}, or a tenth of the known weight per class if that is "
        "more, up to 25. It needs twice that many known rows.",
        least=least,
    )


def own_stop_phrase(n: Narrator, node: PlacedNode) -> Sentence | None:
    """Where C4.5, or a row that counts only in part, calls for other words than the usual."""
    problem, reason = n.problem, node.record.stop_reason or "given"
    if not node.scorer.divides_rows:
        return None
    phrases = {
        "no_candidates": _("no split is allowed"),
        "min_samples_split": _("less than {count} rows in all", count=problem.least_to_split),
    }
    if problem.least_to_split == 2:
        phrases["min_samples_split"] = _("at most one row in all")
    if problem.conventions.is_c45:
        phrases = {
            "no_candidates": _("no gain to average"),
            "min_samples_leaf": _("weight below {least}", least=2 * problem.least_in_leaf),
            "collapsed": _("collapsed"),
            "raised": _("leaf of a raised branch"),
        }
    return phrases.get(reason)


def why_collapsed(n: Narrator, node: PlacedNode) -> Sentence:
    record = node.record
    assert record.best
    own = mistakes(record.summary, int(record.summary.centre.argmax()))
    spell = weight_spelling(n, [own, *record.undone])
    terms = written_out(n, map(spell, record.undone))
    below = spell(total_of(np.array(record.undone)))
    return ngettext(
        "The split on {test} wins, but the {count} leaf that grows below it has mistakes of "
        "{below}, against {own} for this node as a leaf. So the subtree is collapsed.",
        "The split on {test} wins, but the {count} leaves that grow below it have mistakes of "
        "{below}, against {own} for this node as a leaf. So the subtree is collapsed.",
        len(record.undone),
        test=quoted(n.values.test(record.best)),
        below=n.equals(terms, below) if terms else below,
        own=spell(own),
    )
