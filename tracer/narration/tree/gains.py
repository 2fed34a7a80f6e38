"""The working of a node's impurity and of a split's gain, in the criterion's own formulas."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Positions
from tracer.basics.expressions import (
    Expression,
    Group,
    Product,
    Quantity,
    Summation,
    Symbol,
    Words,
    rewrite,
    substitute,
    total,
)
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, clauses, in_turn, pgettext
from tracer.document.blocks import Block, Equation
from tracer.narration.figures.notation import I, K, N, barred, word_symbol
from tracer.narration.figures.printing import Format, constant
from tracer.narration.figures.sums import Terms, has_weights, share_of
from tracer.narration.narrator import Narrator, Part
from tracer.scoring.averages import squared_deviations
from tracer.scoring.criteria import (
    Criterion,
    Entropy,
    GainRatio,
    Mixture,
    Similarity,
    Spread,
    Summary,
)
from tracer.scoring.splits import Split
from tracer.steps.nodes import PlacedNode

LAMBDA, HESSIAN = Symbol("λ"), Symbol("h")
KNOWN, KNOWN_SHARE = pgettext("subscript", "known"), Symbol("F")
_SHARE = Symbol("p")[K]
# The gain of a node with so few rows fits on a line with its similarities written out.
_ROWS_IN_ONE_GAIN = 5


class Subject(NamedTuple):
    """What a tree is fitted to: its letter, each row's value, and their format and size."""

    letter: Symbol
    term: Callable[[int], Expression]
    format: Format
    size: Any


class NodeScores:
    no_gain = _("No split's {gain} is above zero, so this is a leaf.")

    def __init__(self, n: Narrator, node: PlacedNode, subject: Subject) -> None:
        self.n, self.node, self.subject = n, node, subject
        self.criterion, self.targets = n.problem.criterion, node.scorer.targets
        self.symbol = n.letters.of_criterion(self.criterion)
        self.terms = Terms(n, node.rows, self.targets.weights)
        self.has_weights = has_weights(self.targets)
        self.impurity_format, self.gain_format = self._format("impurity"), self._format("gain")
        self.gain_letter = (
            word_symbol(pgettext("symbol", "Ratio")) if self.is_ratio else n.letters.gain
        )
        self.information = word_symbol(pgettext("symbol", "Gain"))
        self.charge = word_symbol(pgettext("symbol", "Charge"))
        self.split_information = word_symbol(pgettext("symbol", "SplitInfo"))

    @property
    def is_ratio(self) -> bool:
        return isinstance(self.criterion, GainRatio)

    @property
    def gain_name(self) -> Sentence:
        """A reduction says what is reduced."""
        if self.criterion.gain_noun is Criterion.gain_noun:
            return _("reduction in {impurity}", impurity=self.criterion.noun)
        return self.criterion.gain_noun

    def merit(self, gain: Any) -> Quantity:
        """The figure that candidates are compared by."""
        return self.gain_format(gain)

    def best_merit(self, gain: Any) -> Sentence:
        # An ensemble has many ties, and its rules have said what is reduced.
        name = self.criterion.gain_noun if self.n.run.is_ensemble else self.gain_name
        return _("the largest {gain}, {value}", gain=name, value=self.merit(gain))

    def weighted(self, term: Expression) -> Expression:
        """A row's term in a formula, with its weight if rows have any."""
        return self.n.letters.weight[I] * term if self.has_weights else term

    def definitions(self) -> Iterator[Block]:
        """The formulas in letters, displayed after the words that explain them."""
        n, size = self.n, Symbol("W") if self.has_weights else N
        if self.has_weights and not isinstance(self.criterion, Similarity):
            counts = _("Each row counts by its weight {w}, and {W} is a node's total.")
            yield n.say(counts.filled(w=n.letters.weight[I], W=size))
        meaning, impurity = self._impurity_definition(size)
        rule, formulas = self._gain_definition(size)
        # An ensemble in brief lists its rules, each with its own formula.
        is_listed = n.is_brief and n.run.is_ensemble
        yield n.say(meaning if is_listed else in_turn(meaning, rule))
        yield Equation(self.symbol, impurity)
        yield from [n.say(rule)] if is_listed else ()
        yield from formulas
        if self.node.scorer.divides_rows:
            from tracer.narration.tree.c45 import contest_rules
            from tracer.narration.tree.missing import known_rows_rule

            yield from known_rows_rule(self)
            yield from map(n.say, contest_rules(n))

    def _impurity_definition(self, size: Symbol) -> tuple[Sentence | None, Expression]:
        criterion, value, weighted = self.criterion, self.subject.letter[I], self.weighted
        has_room = not (self.n.run.is_ensemble or self.is_ratio)
        if isinstance(criterion, Mixture):
            if self.has_weights:
                share = _("Class {k}'s share of the weight is {p}.")
            else:
                share = _("Class {k}'s share of the rows is {p}.")
            meaning = _(
                "A node's {impurity} measures how mixed its classes are.", impurity=criterion.noun
            )
            empty = _("We take 0 log 0 as 0.") if isinstance(criterion, Entropy) else None
            aim = _("A good split leaves its branches less mixed.") if has_room else None
            return in_turn(meaning, aim, share.filled(p=_SHARE, k=K), empty), criterion.definition
        if isinstance(criterion, Spread):
            squares = Summation(weighted((value - barred(self.subject.letter)) ** 2))
            meaning = _("A node's {impurity} measures the spread of its values.")
            aim = _("A leaf predicts one value, so a good split leaves little spread in a branch.")
            said = in_turn(meaning.filled(impurity=criterion.noun), aim if has_room else None)
            return said, criterion.formula(squares, size)
        cover = Summation(weighted(HESSIAN[I]))
        meaning = _(
            "A node's similarity is high when its residuals agree. Its cover is {cover}, "
            "and {penalty} lowers the similarity of nodes with little cover.",
            cover=cover,
            penalty=LAMBDA,
        )
        return meaning, Summation(weighted(value)) ** 2 / (cover + LAMBDA)

    def _gain_definition(self, size: Symbol) -> tuple[Sentence | None, list[Equation]]:
        n, criterion, symbol, child = self.n, self.criterion, self.symbol, Symbol("c")
        is_multiway = n.settings.category_split == "multiway" and n.problem.categorical
        sides: Sequence[Expression] = (
            [child] if is_multiway else [Words(str(s)) for s in n.values.sides]
        )
        shares = [size[side] / size for side in sides]
        has_gaps = self.node.scorer.divides_rows and n.data.has_gaps
        known = Words(str(KNOWN))
        parent, whole = (symbol[known], size[known]) if has_gaps else (symbol, size)
        gain = criterion.gain_formula(
            parent, [size[side] / whole for side in sides], [symbol[side] for side in sides]
        )
        gain = _summed_over(gain, child) if is_multiway else gain
        if has_gaps and criterion.is_per_row:
            gain = KNOWN_SHARE * Group(gain)
        rule: Sentence | None = _("The split with the largest {gain} wins:", gain=self.gain_name)
        if self.is_ratio:
            why = _(
                "Gain alone favours splits with many branches, so the gain ratio divides it by "
                "{spread}, the entropy of the branches' sizes.",
                spread=self.split_information,
            )
            # C4.5 has its own rule for which wins.
            rule = in_turn(why, None if n.problem.conventions.is_c45 else rule)
        elif isinstance(criterion, Spread):
            rule = _("The split that most reduces the {symbol} wins:", symbol=symbol)
        if self.has_weights:
            sizes = _("Branch {c} has the weight {part}.") if is_multiway else None
        elif is_multiway:
            sizes = _("Branch {c} takes {part} of the node's {whole} rows.")
        else:
            sizes = _("A split sends {part} of the node's {whole} rows one way, {rest} the other.")
        # An ensemble's list of rules has no room for what the subscripts make plain.
        if n.is_tight and n.run.is_ensemble and not is_multiway:
            sizes = None
        sizes = sizes and sizes.filled(
            c=child, part=size[sides[0]], rest=size[sides[-1]], whole=size
        )
        name = self.information if self.is_ratio else self.gain_letter
        formulas = [Equation(name, gain)]
        if isinstance(criterion, GainRatio):
            has_numbers = len(n.problem.categorical) < len(n.data.features)
            top = name - self.charge if n.problem.conventions.is_c45 and has_numbers else name
            spread = entropy_of_sizes(criterion, size, child)
            formulas += [
                Equation(
                    self.split_information, spread if is_multiway else criterion.formula(shares)
                ),
                Equation(self.gain_letter, top / self.split_information),
            ]
        return in_turn(sizes, rule), formulas

    def impurity(self, is_worked: bool) -> list[Block]:
        node, symbol = self.node, self.symbol
        address = node.place.of(Kind.IMPURITY)
        result = self.impurity_format(node.record.summary.impurity)
        if not is_worked and address not in self.n.givens:
            return self.n.work(symbol, None, result, address=address)
        mean, working = self.impurity_working(node.rows, node.scorer.summarise(node.rows), None)
        return [*mean, *self.n.work(symbol, working, result, address=address)]

    def gain(self, split: Split, address: Address | None, with_children: bool) -> Iterator[Block]:
        """The children's impurities if asked for, and then the gain that follows from them."""
        n, node, criterion = self.n, self.node, self.criterion
        if node.scorer.divides_rows:
            from tracer.narration.tree.missing import gain_on_known_rows

            yield from gain_on_known_rows(self, split, address, with_children)
            return
        parent, spell = node.record.summary, self.impurity_format
        branches = enumerate(node.scorer.divide(split, node.rows))
        parts = [(branch, rows) for branch, rows in branches if len(rows)]
        children = [node.scorer.summarise(rows) for _branch, rows in parts]
        worked = list(zip(parts, children, strict=True))
        if n.is_tight and isinstance(criterion, Similarity):
            if with_children and (whole := self._gain_in_fractions([rows for _b, rows in parts])):
                result = self.gain_format(criterion.gain(parent, children))
                yield n.printer.equation(self.gain_letter, None, whole, result, address)
                return
        elif n.is_tight:
            # A pure child needs no working, and a sum of squares is long enough to do once.
            worked = [one for one in worked if one[1].impurity]
            is_narrow = n.is_brief and (n.is_for_slides or n.run.is_ensemble)
            most = 0 if is_narrow and isinstance(criterion, Spread) else 1
            worked = worked if isinstance(criterion, Mixture) and not n.is_brief else worked[:most]
        for (branch, rows), child in worked:
            if with_children and len(parts) <= n.room.terms:
                side = Words(n.values.branch(split, branch))
                mean, working = self.impurity_working(rows, child, side)
                yield from mean
                yield from n.work(self.symbol[side], working, spell(child.impurity))
        shares = [share_of(self.terms, child.weight, parent.weight) for child in children]
        impurities = [spell(child.impurity) for child in children]
        working = criterion.gain_formula(spell(parent.impurity), shares, impurities)
        if isinstance(criterion, GainRatio):
            information = spell(criterion.information_gain(parent, children))
            spread = spell(criterion.split_information(parent, children))
            yield from n.work(self.information, working, information)
            yield from n.work(self.split_information, criterion.formula(shares), spread)
            working = information / spread
        result = self.gain_format(criterion.gain(parent, children))
        yield n.printer.equation(self.gain_letter, None, working, result, address)

    def _gain_in_fractions(self, parts: Sequence[Positions]) -> Expression | None:
        """With each similarity written out, where that is short."""
        if self.n.data.classes or self.has_weights or len(self.node.rows) > _ROWS_IN_ONE_GAIN:
            return None
        fractions = map(self.similarity_parts, (self.node.rows, *parts))
        parent, *children = (residual**2 / cover for residual, cover in fractions)
        return self.criterion.gain_formula(parent, (), children)

    def class_weight(self, weight: Any) -> Expression:
        """Beside parts of rows, whole rows are still counted in whole numbers."""
        is_whole = self.node.scorer.divides_rows and weight % 1 == 0
        return Format(0)(weight) if is_whole else self.terms.weight(weight)

    def class_weights(self, summary: Summary) -> Part:
        """Such as No: 5; Yes: 9."""
        weights = self.classes_present(summary)
        return clauses(_("{name}: {weight}", name=name, weight=weight) for name, weight in weights)

    def classes_present(self, summary: Summary) -> Iterator[tuple[str, Expression]]:
        """The name and the weight of each class that has any."""
        for code, weight in enumerate(summary.centre):
            if weight > 0:
                yield self.n.class_name(code), self.class_weight(weight)

    def similarity_parts(self, rows: Positions) -> tuple[Expression, Expression]:
        """The workings of Σ r and of Σ h + λ."""
        terms, targets = Terms(self.n, rows, self.targets.weights), self.targets
        assert targets.hessians is not None
        hessians, spell = targets.hessians, self.n.format("gain", targets.hessians)
        residual = terms.sum(self.subject.term, targets.values[terms.rows], self.subject.format)
        cover = terms.sum(lambda row: spell(hessians[row]), hessians[terms.rows], spell)
        if not self.n.data.classes:
            cover = terms.total_weight
        return residual, total([cover, constant(self.n.settings.reg_lambda)])

    def impurity_working(
        self, rows: Positions, summary: Summary, side: Expression | None
    ) -> tuple[list[Block], Expression | None]:
        """Any line that must come first, and the working."""
        criterion, subject = self.criterion, self.subject
        if isinstance(criterion, Similarity):
            residual, cover = self.similarity_parts(rows)
            return [], residual**2 / cover if summary.weight + criterion.reg_lambda > 0 else None
        if summary.impurity == 0:
            return [], None
        if isinstance(criterion, Mixture):
            shares = [share_of(self.terms, w, summary.weight) for w in summary.centre if w > 0]
            return [], criterion.formula(shares)
        assert isinstance(criterion, Spread)
        terms = Terms(self.n, rows, self.targets.weights)
        values, name = self.targets.values[terms.rows], barred(subject.letter)
        mean = mean_format(self.n, subject, summary.centre, "impurity")(summary.centre)
        is_centred = abs(summary.centre) <= self.targets.noise

        def square(row: int) -> Expression:
            return (subject.term(row) if is_centred else subject.term(row) - mean) ** 2

        deviations = squared_deviations(values, summary.centre)
        squares = terms.sum(square, deviations, self.impurity_format)
        is_idle = is_centred and len(rows) > self.n.room.terms
        working = None if is_idle else terms.mean(subject.term, values, subject.format)
        first = self.n.work(name[side] if side else name, working, mean)
        return first, criterion.formula(squares, terms.total_weight)

    def _format(self, quantity: str) -> Format:
        """The root's places, or more where a small node would lose its digits."""
        nodes = self.node.tree.grown, self.node.record
        root, own = (float(self.criterion.scale(node.summary, node.gain or 0)) for node in nodes)
        # A gain that is a sliver of the impurity still needs digits to be told from its rivals.
        gain = abs(float(self.node.record.gain or 0))
        sizes = [own, gain] if self.node.margin(gain) < gain < own / 10 else [own]
        small = (size for size in sizes if 0 < size < 1)
        return max(self.n.format(quantity, (), size) for size in (root, *small))


def mean_format(n: Narrator, subject: Subject, means: Any, quantity: str = "leaf") -> Format:
    """Means of round figures needn't be round, so their places go by the figures' size."""
    own = n.format(quantity, means, size=subject.size)
    return own if n.problem.arithmetic.places(quantity) is not None else max(own, subject.format)


def entropy_of_sizes(criterion: Mixture, size: Symbol, branch: Symbol) -> Expression:
    """The split information: the entropy's own formula, over branches in place of classes."""
    return substitute(criterion.definition, {_SHARE: size[branch] / size, K: branch})


def _summed_over(gain: Expression, child: Symbol) -> Expression:
    """A formula written for one child, with Σ put before the part that names it."""

    def summed(part: Expression) -> Expression | None:
        inner = part.inner if isinstance(part, Group) else part
        last = inner.factors[-1] if isinstance(inner, Product) else inner
        is_term = isinstance(last, Symbol) and last.subscript == (child,)
        return Summation(inner, child) if is_term else None

    return rewrite(gain, summed)
