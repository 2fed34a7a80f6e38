"""Cross-validating the pruning sequence: the folds, rpart's table, the curve and the choice."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.expressions import Summation, Symbol, Words, call, total
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, chained, in_turn, ngettext, pgettext
from tracer.document.blocks import Block, Equation, side_by_side
from tracer.document.charts import Chart, Series
from tracer.narration.figures.notation import barred
from tracer.narration.figures.printing import constant
from tracer.narration.narrator import Heading, Narrator, answers
from tracer.narration.pieces import IN_STEPS, Piece
from tracer.narration.words import rows_phrase, showing_trees
from tracer.steps import pruning
from tracer.steps.trees import Tree

_ALPHA, _E, _N, _I = map(Symbol, "αeni")
_FOLDS_LISTED = 10


def folds_rule(n: Narrator) -> Iterator[Block]:
    folds, names = n.problem.folds, np.unique(n.problem.folds).tolist()
    held = (
        _("fold {fold} has {rows}", fold=name, rows=rows_phrase(n.numbers(folds == name)))
        for name in names
    )
    count = ngettext("There is {count} fold.", "There are {count} folds.", len(names))
    if len(names) <= _FOLDS_LISTED:
        count = _(
            "Of the folds, {folds}.",
            folds=chained(list(held), pgettext("long list", "{first}; {second}")),
        )
    method = _(
        "For each fold, a tree is grown on the other rows, pruned, and scored on the fold's own. "
        "To try a subtree, it is pruned at the geometric mean of that subtree's {alpha} and the "
        "next one's. To try the root, it is cut back to its root.",
        alpha=_ALPHA,
    )
    yield n.say(in_turn(count, method))


def price_rule(n: Narrator) -> Sentence:
    price = n.settings.ccp_alpha
    if price == "cv":
        return _(
            "The subtree with the least cross-validated error is kept, and on a tie the smallest."
        )
    if price == "one_se":
        return _(
            "The smallest subtree is kept whose cross-validated error is within one standard "
            "error of the least."
        )
    return _("A grown tree is pruned at a price of {price} per leaf.", price=constant(price or 0))


class CrossValidation:
    def __init__(self, n: Narrator, tree: Tree) -> None:
        self.n, self.tree, self.trials = n, tree, tree.trials
        self.subtrees = list(pruning.subtrees(n.problem, tree))
        self.best = pruning.least_error(tree)
        self.kept = pruning.kept_trial(tree)
        self.error = n.format("error" if n.data.classes else "loss", (), self.trials[-1].error or 1)
        self.alpha = n.format("gain", (), size=self.trials[min(1, len(self.trials) - 1)].alpha)
        first = max(0, min(self.kept - n.room.leaves // 2, len(self.trials) - n.room.leaves))
        self.shown = sorted(
            {*range(first, min(first + n.room.leaves, len(self.trials))), self.best}
        )

    def pieces(self) -> Iterator[Piece]:
        piece = partial(Piece, self.tree.place)
        yield piece("folds", _("Each subtree's errors in each fold"), self._folds)
        yield piece("cp_table", _("The table that rpart prints"), self._relative, IN_STEPS)
        yield piece("cv_curve", _("The cross-validated error, by size"), self._curve)
        yield piece("cv_choice", _("The subtree that is kept"), self._choice)

    def _folds(self) -> Iterator[Block]:
        n, trials = self.n, [self.trials[k] for k in self.shown]
        yield from folds_rule(n)
        totals = n.format(self._digits(), [trial.errors for trial in trials])
        cv, names = Words(str(_("CV error"))), np.unique(n.problem.folds).tolist()
        weight = constant(self.tree.grown.summary.weight)
        for k in self.shown if n.is_full else [self.best]:
            trial, address = self.trials[k], Address(subtree=k + 1, kind=Kind.CV_ERROR)
            is_short = len(names) <= n.room.terms
            working = total(map(totals, trial.errors)) / weight if is_short else None
            name = Words(str(_("CV error of subtree {number}", number=k + 1)))
            yield from n.work(name, working, self.error(trial.error), address=address)
        yield from standard_error_formula(n)
        by_fold = (
            answers(_("Fold {fold}", fold=name), [totals(trial.errors[at]) for trial in trials])
            for at, name in enumerate(names if len(names) <= _FOLDS_LISTED else ())
        )
        headings = [
            Heading(_("Subtree"), [k + 1 for k in self.shown]),
            answers(
                pgettext("their number", "Leaves"), [self.subtrees[k].leaves for k in self.shown]
            ),
            answers(_ALPHA, [self.alpha(trial.alpha) for trial in trials]),
            *by_fold,
            answers(cv, [self.error(trial.error) for trial in trials]),
            answers(_("SE"), [self.error(trial.standard_error) for trial in trials]),
        ]
        yield n.table(headings, self._note(), chosen=[self.shown.index(self.kept)])

    def _relative(self) -> Iterator[Block]:
        n, shown = self.n, self.shown[::-1]
        if not (lines := pruning.relative_to_root(n.problem, self.tree)):
            return
        share = n.format("error", (), size=1)
        columns = zip(*(lines[k] for k in shown), strict=True)
        cp, *errors = (list(map(share, column)) for column in columns)
        yield n.say(_("rpart prints the same from the root up, as shares of the root's own error:"))
        headings = [
            answers("CP", cp),
            answers("nsplit", [self.subtrees[k].splits for k in shown]),
            *map(answers, ("rel error", "xerror", "xstd"), errors),
        ]
        yield n.table(headings, self._note(), chosen=[shown.index(self.kept)])

    def _curve(self) -> Iterator[Block]:
        sizes = tuple(float(subtree.leaves) for subtree in reversed(self.subtrees))
        errors = tuple(float(trial.error) for trial in reversed(self.trials))
        limit, kept = float(pruning.one_se_limit(self.tree)), len(sizes) - 1 - self.kept
        lines = (
            Series(str(_("CV error")), "line", sizes, errors),
            Series(str(_("Least, plus one SE")), "dashed", (sizes[0], sizes[-1]), (limit, limit)),
            Series(str(_("Kept")), "marker", (sizes[kept],), (errors[kept],)),
        )
        if len(sizes) > 1:
            yield Chart(
                str(_("Cross-validation")),
                str(pgettext("their number", "Leaves")),
                str(_("CV error")),
                lines,
            )

    def _choice(self) -> Iterator[Block]:
        n, best = self.n, self.trials[self.best]
        yield n.say(price_rule(n))
        limit = self.error(pruning.one_se_limit(self.tree))
        working = self.error(best.error) + self.error(best.standard_error)
        if n.settings.ccp_alpha == "one_se":
            yield from n.work(Words(str(_("Least, plus one SE"))), working, limit)
        yield n.answer(
            ngettext(
                "That is subtree {number}, with {count} leaf.",
                "That is subtree {number}, with {count} leaves.",
                self.subtrees[self.kept].leaves,
                number=self.kept + 1,
            )
        )
        if isinstance(n.settings.ccp_alpha, str):
            address = self.tree.place.of(Kind.CCP_ALPHA)
            yield from n.work(_ALPHA, None, self.alpha(self.tree.price), address=address)

    def _note(self) -> Sentence | None:
        return self.n.left_out(len(self.shown), showing_trees(len(self.trials)))

    def _digits(self) -> str:
        return "error" if self.n.data.classes else "loss"


def standard_error_formula(n: Narrator) -> Iterator[Block]:
    if n.data.classes:
        said = _("A row's error {error} is 1 if its class is wrong, and 0 if not.")
    else:
        said = _("A row's error {error} is the square of its residual.")
    mean = _("The CV error is their mean, whose standard error is")
    yield n.say(in_turn(said.filled(error=_E[_I]), mean))
    squares = Summation((_E[_I] - barred(_E)) ** 2, _I)
    yield side_by_side(Equation(Words(str(_("SE"))), call("sqrt", squares) / _N))
