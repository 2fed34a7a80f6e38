"""Gradient boosting and XGBoost: the conventions, the rounds in brief, and the final sum."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from tracer import addresses
from tracer.arithmetic import Array
from tracer.data.dataset import Rows
from tracer.document.blocks import Block, Code, Equation, Step
from tracer.expressions import Expression, Summation, Words, total
from tracer.narration.boosting_leaves import BoostedTree, XGBoostTree
from tracer.narration.boosting_rounds import BoostingRound, loss_name
from tracer.narration.boosting_start import probability_working, start_step
from tracer.narration.narrator import Heading, Narrator, Part
from tracer.narration.notation import X
from tracer.narration.printing import Format, constant
from tracer.narration.scores import LAMBDA
from tracer.narration.scoresheet import Scoresheet
from tracer.narration.story import Story, new_address
from tracer.narration.trees import class_tie
from tracer.narration.words import counted
from tracer.scoring import losses
from tracer.scoring.averages import leaders
from tracer.steps.boosting import BoostRun
from tracer.steps.runs import Prediction
from tracer.steps.trees import Tree


class BoostStory(Story):
    run: BoostRun
    unit = "round"

    def __init__(self, n: Narrator, run: BoostRun) -> None:
        super().__init__(n, run)
        self.is_xgboost = n.settings.algorithm == "xgboost"
        self.title = "XGBoost" if self.is_xgboost else "Gradient boosting"
        self.sheet, self.last = Scoresheet(n, run), len(run.rounds)
        self._tree = cache(XGBoostTree if self.is_xgboost else BoostedTree)

    def conventions(self) -> Iterator[Part]:
        n, settings, loss = self.n, self.n.settings, self.sheet.loss
        yield (
            "The learning rate is ",
            n.equals(n.letters.rate, constant(settings.learning_rate)),
            ".",
        )
        if isinstance(loss, losses.SquaredLoss):
            yield "The loss has a ½ to tidy its gradient, but is reported without it, as the MSE."
        if self.sheet.scores > 1:
            yield "Each class has its own score and trees, in which it counts as 1, the rest as 0."
        elif n.data.classes:
            positive = n.problem.positive_class
            other = "−1" if isinstance(loss, losses.ExponentialLoss) else "0"
            names = n.class_name(positive), n.class_name(1 - positive)
            yield f"Class {names[0]} counts as 1, and class {names[1]} as {other}."
        if isinstance(loss, losses.AbsoluteLoss):
            rule = "their mean" if settings.median == "average" else "the lower"
            yield f"A median or quantile that falls between two values is {rule}."
            if not isinstance(loss, losses.HuberLoss):
                kink = {
                    0: "the pseudo-residual is 0",
                    1: "the error counts as positive",
                    -1: "the error counts as negative",
                }
                yield (
                    "Where ",
                    n.equals(n.letters.target, n.letters.model),
                    f" the loss has no slope, and {kink[settings.zero_sign]}.",
                )
        if self.is_xgboost:
            yield (
                (
                    "The penalty on leaf weights is ",
                    n.equals(LAMBDA, constant(settings.reg_lambda)),
                ),
                ". The gain has the ½ of XGBoost's paper."
                if settings.halve_gain
                else ". The gain has no ½, as in the XGBoost library.",
            )
        if settings.subsample < 1 and not settings.samples:
            yield (
                "Each round sees a share ",
                constant(settings.subsample),
                f" of the rows. The seed is {settings.random_state}.",
            )
        if settings.tol is not None:
            yield (
                "Boosting stops after a round that lowers the loss by less than ",
                constant(settings.tol),
                ".",
            )

    def start(self) -> Iterator[Step]:
        yield start_step(self.sheet)

    def round(self, number: int) -> Iterator[Step]:
        trees = [self._tree(self.sheet, number, k) for k in range(self.sheet.scores)]
        return BoostingRound(self.sheet, number, trees).steps()

    def tree_story(self, tree: Tree) -> BoostedTree:
        number, k = (addresses.number_in(tree.prefix, place) or 1 for place in ("round", "class"))
        return self._tree(self.sheet, number, k - 1)

    def tree_label(self, tree: Tree) -> Part:
        story = self.tree_story(tree)
        return (
            story.number
            if self.sheet.scores == 1
            else f"{story.number}, {self.n.class_name(story.k)}"
        )

    def round_columns(self, numbers: Sequence[int]) -> list[Heading]:
        rounds = [self.run.rounds[number - 1] for number in numbers]
        spell = self.n.format(
            "loss", (), size=min((abs(float(r.loss)) for r in rounds if r.loss), default=0)
        )
        shapes = self.shape_columns([r.tree for r in rounds]) if self.sheet.scores == 1 else []
        return [*shapes, Heading(loss_name(self.sheet), [spell(r.loss) for r in rounds], True)]

    def ending(self) -> Iterator[Step]:
        yield Step("model", ("The model",), tuple(self._model()))

    def new_row(self, rows: Rows, position: int) -> Iterator[Block]:
        n, sheet = self.n, self.sheet
        matrix = n.problem.inputs_of(rows)[:, [position]]
        stages = [
            stage.scores[:, position] for stage in self.run.stages(rows) if stage.scores is not None
        ]
        spell = self.prediction_format(stages)
        running = Heading(
            (n.letters.model, " so far"), [spell(s) for line in stages for s in line], True
        )
        yield self.path_table(rows, position, "Leaf", running)
        for k in range(sheet.scores):
            address = None if n.data.classes else new_address(position)
            before = stages[-2][k] if len(stages) > 1 else self.run.init[k]
            working = self._sum(matrix, k, before, spell)
            yield from n.work(
                sheet.model(self.last, k)(X), working, spell(stages[-1][k]), address=address
            )
        prediction = self.run.predict(rows)
        if prediction.probabilities is not None:
            shares = n.format("probability", prediction.probabilities, size=1)
            for k in range(sheet.scores):
                code = k if sheet.scores > 1 else n.problem.positive_class
                name, result = (
                    n.letters.probability[Words(n.class_name(code))],
                    shares(prediction.probabilities[code, position]),
                )
                address = new_address(position, "probability") if sheet.scores == 1 else None
                yield from n.work(
                    name(X),
                    probability_working(sheet, stages[-1], k, spell),
                    result,
                    address=address,
                )
            yield from self._ties(prediction, [position])

    def prediction_format(self, values: Any) -> Format:
        own = self.n.format("prediction", values, self.sheet.error_size(self.last - 1))
        return max(own, self.sheet.score_format(self.last))

    def prediction_columns(self, prediction: Prediction, rows: Any) -> list[Heading]:
        n, sheet = self.n, self.sheet
        assert prediction.scores is not None
        spell = self.prediction_format(prediction.scores)
        columns = [
            Heading(sheet.model(self.last, k), list(map(spell, line[rows])), True)
            for k, line in enumerate(prediction.scores if sheet.scores == 1 else ())
        ]
        if prediction.probabilities is None:
            return columns
        shares = n.format("probability", prediction.probabilities, size=1)
        for code in range(sheet.scores) if sheet.scores > 1 else [n.problem.positive_class]:
            name = n.letters.probability[Words(n.class_name(code))]
            columns.append(
                Heading(name, list(map(shares, prediction.probabilities[code, rows])), True)
            )
        return [*columns, *super().prediction_columns(prediction, rows)]

    def _model(self) -> Iterator[Block]:
        n, run, sheet, letters = self.n, self.run, self.sheet, self.n.letters
        if run.has_converged:
            final = run.rounds[-1]
            fall = final.loss_before - final.loss
            yield n.answer(
                (
                    f"Round {self.last} lowers the loss by ",
                    n.format("loss", (), size=abs(fall))(fall),
                ),
                (", which is less than ", Code("tol"), ", so boosting stops there."),
            )
        else:
            yield n.say(f"Boosting stops at {counted(self.last, 'round')}, the number asked for.")
        trees = Summation(letters.learner[letters.round](X), letters.round)
        yield Equation(letters.model[self.last](X), letters.model[0] + letters.rate * trees)
        for row in n.rows if n.is_full else n.rows[:1]:
            for k in range(sheet.scores):
                spell, is_plain = sheet.score_format(self.last), not self._has_given_scores()
                working = self._sum(
                    n.problem.matrix[:, [row]], k, sheet.fit(self.last - 1).F[k, row], spell
                )
                address = None if n.data.classes else n.address("", row, "prediction")
                name, result = (
                    sheet.model(self.last, k)(sheet.point(row)),
                    spell(run.rounds[-1].fit.F[k, row]),
                )
                yield from n.work(name, working if is_plain else None, result, address=address)
        if n.data.classes:
            yield n.say("The class with the highest probability is predicted.")
        yield n.row_table(
            *n.feature_columns(), n.target_column(), *self.prediction_columns(run.fitted, n.rows)
        )
        yield from self._ties(run.fitted, n.rows)

    def _has_given_scores(self) -> bool:
        return any(address.endswith(".prediction") for address in self.n.givens.computed)

    def _sum(self, matrix: Array, k: int, before: Any, spell: Format) -> Expression:
        """F₀ + ν Σ h for one row. On paper each round is rounded, so there it is the last step."""
        n, rate = self.n, constant(self.n.settings.learning_rate)
        outputs = [round_.trees[k].predict(matrix)[0] for round_ in self.run.rounds]
        if n.problem.arithmetic.is_hand:
            return spell(before) + rate * self._tree(self.sheet, self.last, k).format(outputs[-1])
        if len(outputs) > n.room.terms:
            return self.sheet.score_format(0)(self.run.init[k]) + rate * spell(sum(outputs))
        leaves = total(
            self._tree(self.sheet, m, k).format(v) for m, v in enumerate(outputs, start=1)
        )
        return self.sheet.score_format(0)(self.run.init[k]) + rate * leaves

    def _ties(self, prediction: Prediction, rows: Any) -> Iterator[Block]:
        loss, scores = self.sheet.loss, prediction.scores
        if isinstance(loss, losses.ClassLoss) and scores is not None:
            is_tied = leaders(loss.by_class(scores, -scores)).sum(axis=0) > 1
            for row in np.asarray(rows)[is_tied[rows]][:1]:
                rule = class_tie(self.n, prediction.values[row])
                yield self.n.answer(
                    f"Tie: the highest probabilities are equal. {rule}", tone="notice"
                )
