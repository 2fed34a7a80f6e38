"""The linear meta-learner: the normal equations, and their solution."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from tracer.basics.addresses import RUN, Address
from tracer.basics.expressions import Expression, Group, Quantity, Summation, Symbol, total
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _, in_turn, listed, ngettext
from tracer.document.blocks import Block, Equation, side_by_side
from tracer.narration.common.scores import score_format
from tracer.narration.figures.notation import I, J, barred
from tracer.narration.figures.printing import Format, fewest_places
from tracer.narration.figures.sums import Terms
from tracer.narration.layout import as_one_line
from tracer.narration.narrator import Heading, Narrator, answers
from tracer.narration.pieces import ALWAYS, Name, Piece, StepPlan
from tracer.narration.stack.models import META_LEARNER, Z
from tracer.narration.words import showing_rows
from tracer.steps.families.stack import StackRun, products_at

BETA = Symbol("β")
# A sum of products of two members' columns, and of one's with the target.
_SUMS = Symbol("S"), Symbol("s")
_DEVIATION = Symbol("d")
# The most members for which every sum of products is worked.
_ALL_WORKED = 2
COLLINEAR_RULE = _(
    "A member whose column is constant, or collinear with those before it, gets the coefficient 0."
)
# A second member. The letter k is for folds.
_OTHER = Symbol("l")


def blend(intercept: Expression, slopes: Sequence[Any], inputs: Sequence[Any]) -> Expression:
    """A coefficient of 0 has no term."""
    pairs = zip(slopes, inputs, strict=True)
    return total([intercept, *(_term(b, z) for b, z in pairs if getattr(b, "value", 1))])


def _term(factor: Expression, other: Expression) -> Expression:
    """A negative one is written as a subtraction."""
    if isinstance(factor, Quantity) and factor.value < 0:
        return -(Quantity(-factor.value, factor.places) * other)
    return factor * other


def _bracketed(figure: Quantity) -> Expression:
    return Group(figure) if figure.value < 0 else figure


def regression_formulas(n: Narrator, members: int) -> Iterator[Block]:
    """In letters only, so that a problem sheet can print them too."""
    y, columns = n.letters.target, range(1, members + 1)
    S, s = _SUMS
    weight = [n.letters.weight[I]] if n.data.weights else []

    def products(other: Expression) -> Expression:
        deviation = Group(Z[I, J] - barred(Z)[J])
        return Summation((weight[0] * deviation if weight else deviation) * Group(other), I)

    line = blend(BETA[0], [BETA[j] for j in columns], [Z[j] for j in columns])
    said = _(
        "The meta-learner is {line}, fitted by least squares. In deviations from the means, the "
        "normal equations are one for each member {j}:"
    )
    yield n.say(said.filled(line=n.equals(META_LEARNER(Z), line), j=J))
    yield Equation(Summation(S[J, _OTHER] * BETA[_OTHER], _OTHER), s[J])
    yield Equation(S[J, _OTHER], products(Z[I, _OTHER] - barred(Z)[_OTHER]))
    yield Equation(s[J], products(y[I] - barred(y)))
    yield Equation(BETA[0], barred(y) - Summation(BETA[J] * barred(Z)[J], J))


class Regression:
    """Columns count from 0 here. The last, after the members', is the target's."""

    def __init__(self, n: Narrator, run: StackRun, spell: Format) -> None:
        assert run.triangle
        self.n, self.run, self.spell, self.count = n, run, spell, len(run.members)
        self.lines, self.kept = run.triangle
        sums = [value for at, value in run.figures.items() if at.kind is Kind.PRODUCTS]
        self.sum_format = n.format("loss", [*sums, *self.lines.ravel()], max(map(abs, sums)))
        # In brief, two equations are solved at one stroke.
        self.is_pair = n.is_brief and self.count == len(self.kept) == 2
        self.slope_format = n.format("weight", run.coefficients, size=1)

    def plans(self) -> Iterator[StepPlan]:
        piece = partial(Piece, RUN)
        sums = [
            piece("formulas", _("The normal equations, in letters"), self._formulas),
            piece("means", _("The means of the columns"), self._means),
            piece("deviations", _("The deviations from the means"), self._deviations),
            piece("products", _("The sums of products"), self._products),
            piece("normal_equations", _("The normal equations"), self._equations, ALWAYS),
        ]
        yield StepPlan(Name(RUN, "products"), _("The normal equations"), sums)
        solved = [
            piece("elimination", _("The equations after elimination"), self._elimination),
            piece("coefficients", _("The coefficients and the intercept"), self._coefficients),
        ]
        yield StepPlan(Name(RUN, "coefficients"), _("The coefficients"), solved)

    def _formulas(self) -> Iterator[Block]:
        """In brief the algorithm has named the line, and the deviations have letters."""
        n, (S, s), d = self.n, _SUMS, _DEVIATION
        if not n.has_said("stacking"):
            yield from regression_formulas(n, self.count)
            return
        y, first = n.letters.target, n.letters.weight * d[J] if n.data.weights else d[J]
        said = _(
            "Take the deviations {deviations}, and their sums of products over the rows, {sums}. "
            "Least squares gives {equation} for each member {j}, and {intercept}."
        )
        yield n.say(
            said.filled(
                deviations=listed(
                    [n.equals(d[J], Z[J] - barred(Z)[J]), n.equals(d[y], y - barred(y))]
                ),
                sums=listed(
                    [
                        n.equals(S[J, _OTHER], Summation(first * d[_OTHER])),
                        n.equals(s[J], Summation(first * d[y])),
                    ]
                ),
                equation=n.equals(Summation(S[J, _OTHER] * BETA[_OTHER], _OTHER), s[J]),
                j=J,
                intercept=n.equals(BETA[0], barred(y) - Summation(BETA[J] * barred(Z)[J], J)),
            )
        )

    def applied_to(self, inputs: Sequence[Expression]) -> Expression:
        intercept = self.spell(self.run.figures[RUN.of(Kind.INTERCEPT)])
        return blend(intercept, list(map(self.slope_format, self.run.coefficients)), inputs)

    def _name(self, j: int, k: int) -> Symbol:
        return _SUMS[0][j + 1, k + 1] if k < self.count else _SUMS[1][j + 1]

    def _letter(self, k: int) -> Symbol:
        return Z[k + 1] if k < self.count else self.n.letters.target

    def _mean_at(self, k: int) -> Address:
        return (self.run.members[k] if k < self.count else RUN).of(Kind.AVERAGE)

    def _sum_at(self, j: int, k: int) -> Address:
        return products_at(j, k if k < self.count else None)

    def _sum(self, j: int, k: int) -> Quantity:
        return self.sum_format(self.run.figures[self._sum_at(j, k)])

    def _left(self, j: int, k: int) -> Any:
        return self.sum_format(self.lines[j, k])

    def _means(self) -> Iterator[Block]:
        n, terms = self.n, Terms.of_training_rows(self.n)
        columns = range(self.count + 1)
        means = [self.spell(self.run.figures[self._mean_at(k)]) for k in columns]
        if n.is_brief:
            stated = (n.equals(barred(self._letter(k)), means[k]) for k in columns)
            yield n.answer(_("The means are {means}.", means=listed(stated)))
            return
        yield n.say(_("The means of the columns, and the deviations from them:"))
        for k, column in enumerate([*self.run.Z, n.problem.y]):
            cells = n.target if k == self.count else lambda row, z=column: self.spell(z[row])
            working = terms.mean(cells, column[terms.rows], self.spell)
            yield from n.work(barred(self._letter(k)), working, means[k], address=self._mean_at(k))

    def _deviations(self) -> Iterator[Block]:
        n = self.n
        if n.is_brief:
            yield from self._products_table()
            return
        columns = (
            n.column(self._letter(k) - barred(self._letter(k)), self.spell, line)
            for k, line in enumerate(self.run.deviations)
        )
        yield n.row_table(*n.weight_columns(), *columns, may_turn=True)

    def _products_table(self) -> Iterator[Block]:
        """Of many members, only the first one's square and its product with the target."""
        n, count, deviations = self.n, self.count, self.run.deviations
        d = [_DEVIATION[j + 1] for j in range(count)] + [_DEVIATION[n.letters.target]]
        pairs = [(j, k) for j in range(count) for k in range(j, count)]
        pairs += [(j, count) for j in range(count)]
        pairs = pairs if count <= _ALL_WORKED else [(0, 0), (0, count)]
        meanings = (
            n.equals(_DEVIATION[J], Z[J] - barred(Z)[J]),
            n.equals(d[count], self._letter(count) - barred(self._letter(count))),
        )
        if not n.has_said("stacking"):
            yield n.say(_("The deviations are {deviations}.", deviations=listed(meanings)))
        last = _("Weighted total") if n.data.weights else _("Total")
        plain = [*n.weight_columns(), *map(n.column, d, [self.spell] * len(d), deviations)]
        columns = [Heading(_("Row"), [*map(n.number, n.rows), last])]
        columns += [one._replace(cells=[*one.cells, ""]) for one in plain]
        for j, k in pairs:
            address = self._sum_at(j, k)
            whole = n.replaced.get(address, self.run.figures[address])
            cells = map(self.sum_format, [*self.run.products(j, k)[n.rows], whole])
            columns.append(answers(d[j] ** 2 if j == k else d[j] * d[k], cells))
        sums = listed(self._name(j, k) for j, k in pairs)
        note = _("The totals, over all the rows, are {sums}.", sums=sums)
        yield n.table(columns, in_turn(n.left_out(len(n.rows), showing_rows(len(n.data))), note))

    def _products(self) -> Iterator[Block]:
        n, terms, lines = self.n, Terms.of_training_rows(self.n), self.run.deviations
        works_all = n.is_full or (self.count <= _ALL_WORKED and not n.is_tight)
        for j in range(self.count):
            for k in range(j, self.count + 1):
                address = self._sum_at(j, k)
                is_example = not (j or n.is_brief) and k in (0, self.count)
                if not (works_all or is_example or address in n.replaced):
                    continue

                def product(row: int, j: int = j, k: int = k) -> Expression:
                    first = self.spell(lines[j, row])
                    return first**2 if j == k else _bracketed(first) * self.spell(lines[k, row])

                products = self.run.products(j, k)[terms.rows]
                working = terms.sum(product, products, self.sum_format)
                result = self.sum_format(self.run.figures[address])
                yield from n.work(self._name(j, k), working, result, address=address)

    def _equations(self) -> Iterator[Block]:
        n = self.n
        said = ngettext(
            "With the sums put in, the equation is:",
            "With the sums put in, the equations are:",
            self.count,
        )
        yield n.say(said)
        for j in range(self.count):
            equation = self._equation(partial(self._sum, j))
            if self.is_pair or not self.kept[1:]:
                yield equation
            else:
                label = _("Equation {number}:", number=j + 1)
                yield from n.led_by(label, [n.answer(as_one_line(equation))])

    def _equation(self, figure: Callable[[int], Expression], first: int = 0) -> Equation:
        printed = self.n.printer.printed
        left = total(_term(figure(k), BETA[k + 1]) for k in range(first, self.count))
        return Equation(printed(left), result=printed(figure(self.count)))

    def _elimination(self) -> Iterator[Block]:
        """A column that isn't kept has nothing left of its equation, which is said with its 0."""
        for j in () if self.is_pair else self.kept[1:]:
            multiples = (
                (
                    _("{factor} times the new equation {number}")
                    if at
                    else _("{factor} times equation {number}")
                ).filled(factor=self._left(i, j) / self._left(i, i), number=i + 1)
                for at, i in enumerate(self.kept)
                if i < j
            )
            said = _("To eliminate {unknowns} from equation {number}, subtract {multiples}:")
            unknowns = listed(BETA[i + 1] for i in self.kept if i < j)
            yield self.n.say(
                said.filled(unknowns=unknowns, number=j + 1, multiples=listed(multiples))
            )
            yield side_by_side(self._equation(partial(self._left, j), first=j))

    def _coefficients(self) -> Iterator[Block]:
        n, run, columns = self.n, self.run, range(self.count)
        slopes = list(map(self.slope_format, run.coefficients))
        if self.is_pair:
            said = _("Cramer's rule gives {last}, and the first equation then gives {first}:")
            yield n.say(said.filled(last=BETA[2], first=BETA[1]))
        elif self.kept[1:]:
            yield n.say(_("Solving from the last equation back to the first:"))
        for j in reversed(columns):
            working = None
            if j and self.is_pair:
                working = self._by_cramer()
            elif j in self.kept:
                working = self._left(j, self.count)
                for k in (k for k in columns if k > j and run.coefficients[k]):
                    working -= _bracketed(self._left(j, k)) * slopes[k]
                working /= self._left(j, j)
            else:
                yield self._collinear(j)
            address = run.members[j].of(Kind.COEFFICIENT)
            yield from n.work(BETA[j + 1], working, slopes[j], address=address)
        # Beside figures that get more digits, a round mean's zeros would look like fewer.
        centres = (run.figures[self._mean_at(k)] for k in range(self.count + 1))
        *means, working = (fewest_places([mean], self.spell.places)(mean) for mean in centres)
        rest: Expression = working
        for slope, mean in zip(slopes, means, strict=True):
            rest = rest - _bracketed(slope) * mean if slope.value else rest
        intercept = RUN.of(Kind.INTERCEPT)
        yield from n.work(BETA[0], rest, self.spell(run.figures[intercept]), address=intercept)
        line = n.equals(META_LEARNER(Z), self.applied_to([Z[j + 1] for j in columns]))
        yield n.answer(_("So the meta-learner is {line}.", line=line))
        if n.is_handout:
            own, best = run.training_score(run.combined(run.Z).values), run.best_of(run.Z)[1]
            said = _(
                "On the out-of-fold table its MSE is {own}, against {best} for the best member. "
                "That flatters it, since it was fitted to this table."
            )
            spell = score_format(n, [own, best])
            yield n.answer(said.filled(own=spell(own), best=spell(best)))

    def _by_cramer(self) -> Expression:
        (a, b, first), (_b, d, second) = (
            [_bracketed(self._sum(j, k)) for k in range(3)] for j in (0, 1)
        )
        return (a * second - b * first) / (a * d - b**2)

    def _collinear(self, j: int) -> Block:
        if not any(i < j for i in self.kept):
            said = _("The column {column} is constant, so it adds nothing to the intercept.")
        else:
            said = _(
                "Nothing is left of the equation of {column}: that column follows from a constant "
                "and the columns before it, so it adds nothing."
            )
        return self.n.answer(said.filled(column=Z[j + 1]), tone="notice")
