"""Pruning by errors: each node's estimate as a leaf, set against that of its subtree."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from tracer.basics.arithmetic import at_least, at_most
from tracer.basics.expressions import HALF, Expression, Symbol, Words, call, total
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn, listed, pgettext
from tracer.document.blocks import Block, Equation, side_by_side
from tracer.narration.figures.printing import constant, fewest_places
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.pieces import ALWAYS, IN_STEPS, Piece
from tracer.narration.tree.missing import weight_spelling
from tracer.narration.tree.nodes import final_size, node_label, node_name, numbering
from tracer.narration.words import row_list, showing_nodes, showing_splits
from tracer.scoring.error_estimates import c45_errors, observed_rate, z_score
from tracer.settings.declared import BY_VALIDATION
from tracer.steps import pruning
from tracer.steps.divided import errors_left
from tracer.steps.estimates import ValidationRows, mistakes
from tracer.steps.nodes import PlacedNode
from tracer.steps.trees import Comparison
from tracer.steps.unmade import values_if_split

_N, _E, _U, _F, _Z, _C = map(Symbol, "NEUfzc")
_ROWS_BY_NUMBER = 16
_ACCURACY = _("Accuracy")
_METHODS = {
    "pre": _(
        "From the top down, a node is split only if that lowers the error on the validation rows, "
        "with its children as leaves."
    ),
    "reduced_error": _(
        "From the bottom up and from left to right, a subtree becomes a leaf if that lowers the "
        "error on the validation rows."
    ),
}
_BY_ESTIMATE = _(
    "From the bottom up and from left to right, a subtree becomes a leaf if that lowers the "
    "estimated errors."
)
_NEW_LEAF = _("A node that is cut back predicts the majority of its training rows.")
_NEW_MEAN = _("A node that is cut back predicts the mean of its training rows.")
TIES = {"cut": _("On a tie the leaf wins."), "keep": _("On a tie the split stays.")}


def pruning_rule(n: Narrator) -> Sentence | None:
    settings = n.settings
    method = _METHODS.get(settings.prune or "", _BY_ESTIMATE)
    return in_turn(method, TIES[settings.prune_tie], _NEW_LEAF if n.data.classes else _NEW_MEAN)


def estimate_formulas(
    n: Narrator, has_fractions: bool = False, with_cap: bool = True
) -> Iterator[Block]:
    """How a leaf's errors are estimated, where no validation rows count them."""
    settings = n.settings
    if settings.prune in BY_VALIDATION:
        return
    if settings.prune == "pessimistic":
        said = _(
            "A leaf tends to do worse on new rows than on its training rows. So its {mistakes} "
            "mistakes among {rows} rows are replaced by a pessimistic estimate, {errors}:"
        )
    else:
        said = _(
            "A leaf tends to do worse on new rows. So its {mistakes} mistakes among {rows} rows "
            "are replaced by {errors}, which is {rows} times an upper confidence limit on its "
            "error rate:"
        )
    yield n.say(said.filled(mistakes=_E, rows=_N, errors=_U))
    if settings.prune == "pessimistic":
        yield side_by_side(Equation(_U, _E + constant(settings.leaf_penalty)))
        return
    yield side_by_side(Equation(_U, _upper_limit(_N, _F, _Z)))
    z, c = (
        n.format("error", (), size=1)(z_score(settings.confidence)),
        constant(settings.confidence),
    )
    if settings.prune == "normal":
        said = _("Here {rate}, and a standard normal exceeds {z} with the chance {confidence}.")
        yield n.say(said.filled(rate=n.equals(_F, _E / _N), z=n.equals(_Z, z), confidence=c))
        return
    said = _(
        "Here {rate}, with a continuity correction, and a standard normal exceeds {z} with the "
        "chance {confidence}, the confidence factor. A smaller one prunes more. For a leaf with no "
        "mistake, {exact} instead.",
        rate=n.equals(_F, (_E + HALF) / _N),
        z=n.equals(_Z, z),
        confidence=n.equals(_C, c),
        exact=n.equals(_U, _N * (1 - _C ** (1 / _N))),
    )
    cap = _("Where {rate} would reach 1, {all}.", rate=_F, all=n.equals(_U, _N))
    yield n.say(in_turn(said, cap if with_cap else None))
    if has_fractions or n.data.weights or any(feature.has_gaps for feature in n.data.features):
        between = _(
            "For {mistakes} between 0 and 1, {errors} is interpolated between its values at 0 "
            "and at 1."
        )
        yield n.say(between.filled(mistakes=_E, errors=_U))


def estimate_working(
    n: Narrator, size: Any, mistaken: Any, spell: Callable[[Any], Expression]
) -> tuple[list[Block], Expression | None]:
    """For a leaf of this size with these mistakes: any line that comes first, and the working."""
    settings, rows, wrong = n.settings, spell(size), spell(mistaken)
    if settings.prune == "pessimistic":
        return [], wrong + constant(settings.leaf_penalty)
    is_c45, rate = settings.prune != "normal", n.format("error", (), size=1)
    if is_c45 and size and not mistaken:
        return [], rows * (1 - constant(settings.confidence) ** (1 / rows))
    if is_c45 and 0 < mistaken < 1:
        errors = n.format("error", (), size=1)
        low, high = (errors(c45_errors(size, end, settings.confidence)) for end in (0, 1))
        ends = _(
            "At {rows}, the estimate is {low} for no mistake and {high} for one. Between them:",
            rows=n.equals(_N, rows),
            low=low,
            high=high,
        )
        return [n.answer(ends)], low + wrong * (high - low)
    if not size or (is_c45 and not 1 <= mistaken < size - 0.5):
        return [], None
    # The size multiplies what rounding takes from the rate, so that has more places.
    observed = observed_rate(size, mistaken, is_c45)
    f = fewest_places([observed], rate.places + 2)(observed)
    first = n.work(_F, (wrong + HALF if is_c45 else wrong) / rows, f)
    return first, _upper_limit(rows, f, rate(z_score(settings.confidence)))


def estimates_set_out(
    n: Narrator, formulas: Sequence[Block], worked: Sequence[Block], table: Block
) -> list[Block]:
    """In brief the table stands beside the formulas, and beside the working if that is narrow."""
    if not n.is_brief or n.is_for_slides:
        return [*formulas, *worked, table]
    if n.settings.prune == "pessimistic":
        return [side_by_side([*formulas, *worked], table)]
    return [side_by_side(formulas, table), *worked]


def estimate_as(way: Sentence) -> Symbol:
    return _U[Words(str(way))]


def _upper_limit(rows: Expression, f: Expression, z: Expression) -> Expression:
    spread = call("sqrt", f / rows - f**2 / rows + z**2 / (4 * rows**2))
    return rows * ((f + z**2 / (2 * rows) + z * spread) / (1 + z**2 / rows))


def _raised_leaves(comparisons: Iterable[Comparison]) -> Iterator[tuple[Any, Any]]:
    for raising in (each.raising for each in comparisons if each.raising):
        yield from (*raising.leaves, *_raised_leaves(raising.again))


def _both_ways(figure: Part, *sides: Iterable[Part]) -> Iterator[Heading]:
    """A column for the node as a leaf and one for it as a subtree, under one header."""
    headers = _("{figure} as a leaf"), _("{figure} as a subtree")
    ways = pgettext("a node as a", "leaf"), pgettext("a node as a", "subtree")
    for header, way, cells in zip(headers, ways, sides, strict=True):
        yield answers(header.filled(figure=figure), cells)._replace(tiers=(figure, way))


class ErrorPruning:
    """`nodes` are those of the tree as it was grown."""

    def __init__(self, n: Narrator, nodes: Sequence[PlacedNode], value: Any) -> None:
        self.n, self.tree, self.value = n, nodes[0].tree, value
        self.nodes = {node.place: node for node in nodes}
        self.weighed = [each for each in self.tree.comparisons if each.as_subtree is not None]
        figures = [each.as_leaf for each in self.tree.comparisons]
        self.errors = n.format("error" if n.data.classes else "loss", figures)
        self.rate = n.format("error", (), size=1)

    def pieces(self) -> Iterator[Piece]:
        piece = partial(Piece, self.tree.place)
        if self.n.settings.prune not in BY_VALIDATION:
            yield piece("estimates", _("Each node's estimated errors"), self._estimates)
        yield piece("pruning", _("Each subtree, compared with a leaf"), self._comparisons)
        if self.n.settings.prune != "pre":
            # C4.5 has no use for them.
            shown_in = IN_STEPS if self.n.problem.raises_branches else ALWAYS
            yield piece("error_rates", _("The error rates before and after"), self._rates, shown_in)

    def _estimates(self) -> Iterator[Block]:
        n, shown = self.n, self.tree.comparisons[: 2 * self.n.room.leaves]
        nodes = [self.nodes[each.place] for each in shown]
        sizes = [node.record.summary.weight for node in nodes]
        wrong = [mistakes(node.record.summary, node.record.value) for node in nodes]

        def count(weight: Any) -> Expression:
            return fewest_places([weight], self.rate.places)(weight)

        # Whole numbers make the shortest working.
        example = max(range(len(shown)), key=lambda at: (wrong[at] >= 1, sizes[at] % 1 == 0))
        worked: list[Block] = []
        between = [at for at, e in enumerate(wrong) if 0 < e < 1 and n.problem.raises_branches]
        for index in range(len(shown)) if n.is_full else dict.fromkeys([example, *between[:1]]):
            first, working = estimate_working(n, sizes[index], wrong[index], count)
            if n.is_tight and not worked:
                said = _("The table has {errors} for each node as a leaf. For example, at {node}:")
                worked.append(n.say(said.filled(errors=_U, node=node_name(nodes[index]))))
            worked += first
            called = node_name if nodes[index].parent else node_label
            name, each = _U[Words(str(called(nodes[index])))], shown[index]
            address = each.place.of(Kind.LEAF_ERRORS)
            line, *notices = n.work(name, working, self.errors(each.as_leaf), address=address)
            worked += [side_by_side(line) if n.is_brief and index in between else line, *notices]
        rates = [pruning.per_row(each.as_leaf, s) for each, s in zip(shown, sizes, strict=True)]
        headings = [
            Heading(_("Node"), list(map(node_label, nodes))),
            Heading(_("Class"), [self.value(node.record.value) for node in nodes]),
            Heading(_N, list(map(count, sizes))),
            Heading(_E, list(map(count, wrong))),
            answers(_U, [self.errors(each.as_leaf) for each in shown]),
            answers(_U / _N, ["–" if rate is None else self.rate(rate) for rate in rates]),
        ]
        showing = showing_nodes(len(self.nodes))
        note = in_turn(numbering(n, nodes), n.left_out(len(shown), showing))
        # C4.5 compares counts, and not rates.
        table = n.table(
            headings[:-1] if n.is_brief and n.problem.raises_branches else headings, note
        )
        leaves = [*zip(sizes, wrong, strict=True), *_raised_leaves(self.tree.comparisons)]
        # Part of a mistake is interpolated from the estimate for a whole one.
        is_capped = any(e and max(e, 1) + 0.5 >= size for size, e in leaves)
        formulas = estimate_formulas(n, with_cap=is_capped or not n.is_brief)
        yield from estimates_set_out(n, list(formulas), worked, table)

    def _comparisons(self) -> Iterator[Block]:
        n, shown = self.n, self.weighed[: self.n.room.leaves]
        # On paper, the conventions have said it.
        yield from () if n.is_tight else [n.say(pruning_rule(n))]
        if not shown:
            yield n.answer(_("The tree is one leaf, so there is nothing to prune."))
            return
        nodes = [self.nodes[each.place] for each in shown]
        if n.settings.prune in BY_VALIDATION:
            yield n.say(_("Each node is tried on the validation rows that reach it."))
            columns = list(self._validation_columns(shown))
        else:
            yield n.say(
                _("A subtree's estimate is the sum of those of the leaves that it has left.")
            )
            for each in n.examples(shown):
                yield from self._subtree_sum(each)
            columns = list(self._estimate_columns(shown))
        headings = [
            Heading(_("Node"), list(map(node_label, nodes))),
            Heading(_("Split"), [n.values.test(s.record.best) for s in nodes if s.record.best]),
            *columns,
            answers(_("Outcome"), list(map(self._outcome, shown))),
        ]
        has_accuracy = any(column.tiers and column.tiers[0] is _ACCURACY for column in columns)
        note = in_turn(
            numbering(n, nodes),
            _("The accuracies are the whole tree's, at that point.") if has_accuracy else None,
            n.left_out(len(shown), showing_splits(len(self.weighed))),
        )
        yield n.table(headings, note)
        for each in shown if n.settings.prune == "pre" else ():
            yield from self._unmade(self.nodes[each.place]) if each.is_made else ()

    def _unmade(self, node: PlacedNode) -> Iterator[Block]:
        """No drawing shows the leaves that a split was turned down with."""
        n, split = self.n, node.record.best
        assert split
        leaves = (
            _("{value} where {test}", value=self.value(value), test=n.values.condition(split, k))
            for k, value in enumerate(values_if_split(node))
        )
        said = _("With its split, {node} would predict {leaves}.")
        yield n.answer(said.filled(node=node_name(node), leaves=listed(leaves)))

    def _subtree_sum(self, each: Comparison) -> list[Block]:
        left = {own.place: errors_left(own) for own in self.tree.comparisons}
        node = self.nodes[each.place]
        terms = (left[child.place] for child in node.children)
        called = node_name if node.parent else node_label
        name = estimate_as(pgettext("subscript", "subtree"))(Words(str(called(node))))
        working, address = total(map(self.errors, terms)), each.place.of(Kind.SUBTREE_ERRORS)
        return self.n.work(name, working, self.errors(each.as_subtree), address=address)

    def _estimate_columns(self, shown: Sequence[Comparison]) -> Iterator[Heading]:
        sizes = [self.nodes[each.place].record.summary.weight for each in shown]
        sides: list[list[Any]] = [
            [each.as_leaf for each in shown],
            [each.as_subtree for each in shown],
        ]
        rates = (map(pruning.per_row, side, sizes) for side in sides)
        yield from _both_ways(_U, *(map(self.errors, side) for side in sides))
        yield from _both_ways(
            _U / _N, *(["–" if rate is None else self.rate(rate) for rate in own] for own in rates)
        )

    def _validation_columns(self, shown: Sequence[Comparison]) -> Iterator[Heading]:
        n, data = self.n, self.n.problem.validation
        assert data
        reaching = pruning.validation_rows_by_node(n.problem, self.tree)
        rows = [data.numbers[reaching[each.place]].tolist() for each in shown]
        is_short = n.names_rows and len(data) <= _ROWS_BY_NUMBER
        yield answers(_("Validation rows"), [row_list(r) if is_short else len(r) for r in rows])
        values = [self.value(self.nodes[each.place].record.value) for each in shown]
        yield answers(_("Predicts"), values)
        figure = _("Errors") if n.data.classes else _("SSE")
        as_leaf, as_subtree = [c.as_leaf for c in shown], [c.as_subtree for c in shown]
        yield from _both_ways(figure, map(self.errors, as_leaf), map(self.errors, as_subtree))
        # Best-first, a split may pass the test and still not be made, so no running total holds.
        if n.data.classes and not (n.settings.prune == "pre" and n.settings.max_leaf_nodes):
            turns = pruning.accuracies_by_turn(n.problem, self.tree)[: len(shown)]
            sides = ([self.rate(turn[side]) for turn in turns] for side in (0, 1))
            yield from _both_ways(_ACCURACY, *sides)

    def _outcome(self, each: Comparison) -> Sentence:
        is_tie = at_most(each.as_leaf, each.as_subtree) and at_least(each.as_leaf, each.as_subtree)
        if self.n.settings.prune == "pre":
            outcome = _("not split") if each.is_made else pgettext("what became of a node", "split")
        else:
            outcome = _("pruned") if each.is_made else _("kept")
        return _("{outcome}: a tie", outcome=outcome) if is_tie else outcome

    def _rates(self) -> Iterator[Block]:
        n, tree = self.n, self.tree
        sides = [pruning.totals_of(n.problem, tree, root) for root in (tree.grown, tree.root)]
        before, after = (dict(pruning.rates(n.problem, tree, side)) for side in sides)
        headers = {
            Kind.OPTIMISTIC_ERROR: _("Optimistic error"),
            Kind.ESTIMATED_ERROR: _("Pessimistic error"),
            Kind.VALIDATION_ERROR: _("Validation error") if n.data.classes else _("Validation MSE"),
        }
        spell = self.rate if n.data.classes else self.errors
        weight, grown = constant(tree.grown.summary.weight), sides[0]
        worked = list(before.items()) if n.data.classes else []
        is_pruned = tree.root is not tree.grown
        yield from [n.say(_("For the whole tree:"))] if n.is_tight and worked else ()
        # Where a table has them all, one example will do.
        for address, rate in worked[-1:] if n.is_brief and is_pruned else worked:
            top: Expression = self.errors(grown.estimated or 0)
            if address.kind is Kind.OPTIMISTIC_ERROR:
                top = weight_spelling(n, [grown.mistakes])(grown.mistakes)
            elif address.kind is Kind.VALIDATION_ERROR:
                top, weight = constant(grown.validation), constant(ValidationRows(n.problem).weight)
            elif n.settings.prune == "pessimistic":
                top = weight_spelling(n, [grown.mistakes])(grown.mistakes)
                top += constant(n.settings.leaf_penalty) * grown.leaves
            assert address.kind
            error = headers[address.kind]
            name = Words(str(_("{error} before pruning", error=error) if is_pruned else error))
            yield from n.work(name, top / weight, spell(rate), address=address)
        if n.data.classes and not is_pruned:
            yield n.answer(in_turn(_("Nothing is pruned."), final_size(grown.leaves)))
            return
        yield n.table(
            [
                Heading(_("Tree"), [_("Before pruning"), _("After pruning")]),
                answers(pgettext("their number", "Leaves"), [side.leaves for side in sides]),
                *(
                    answers(headers[at.kind], [spell(before[at]), spell(after[at])])
                    for at in before
                    if at.kind
                ),
            ]
        )
