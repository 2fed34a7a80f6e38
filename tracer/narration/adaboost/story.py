"""AdaBoost: the starting weights, the rounds in brief, and the weighted vote or median."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tracer.basics import addresses
from tracer.basics.arithmetic import Array
from tracer.basics.expressions import Expression, Summation, Symbol, Words, total
from tracer.data.dataset import Rows
from tracer.document.blocks import Block, Equation, Step
from tracer.narration.adaboost.rounds import AdaBoostRound
from tracer.narration.bagging.story import sample_blocks
from tracer.narration.figures.notation import I, X
from tracer.narration.figures.printing import constant
from tracer.narration.figures.sums import Terms, weight_format
from tracer.narration.narrator import Heading, Narrator, Part, answers, joined
from tracer.narration.story import Story, new_address, verdict
from tracer.narration.tree.walkthrough import class_tie
from tracer.steps.adaboost import AdaRun
from tracer.steps.runs import Prediction

_VOTES = Symbol("V")


class AdaBoostStory(Story):
    run: AdaRun
    unit = "round"

    def __init__(self, n: Narrator, run: AdaRun) -> None:
        super().__init__(n, run)
        self.classes = len(n.data.classes)
        self.title = {0: "AdaBoost.R2", 2: "AdaBoost"}.get(self.classes, "AdaBoost (SAMME)")
        self.alphas = np.array(run.tree_weights())
        self.alpha = n.format("alpha", self.alphas)

    def conventions(self) -> Iterator[Part]:
        n, alpha = self.n, self.n.letters.alpha
        if self.classes == 2:
            positive = n.problem.positive_class
            plus, minus = n.class_name(positive), n.class_name(1 - positive)
            if (plus, minus) != ("+1", "−1"):
                yield f"{plus} counts as +1, and {minus} as −1."
        if not self.classes:
            seed = n.settings.random_state
            yield f"Each tree learns from rows that are drawn by weight. The seed is {seed}."
        elif n.problem.halves_alpha:
            effect = "the weights of both wrong and right rows change"
            yield alpha, f" has the factor ½, and so {effect}."
        else:
            yield alpha, " has no factor ½, and so only the weights of wrong rows change."
        if n.settings.learning_rate != 1:
            rate = constant(n.settings.learning_rate)
            yield "Each ", alpha, " is scaled by the learning rate, ", rate, "."

    def start(self) -> Iterator[Step]:
        n, weights = self.n, self.run.attempts[0].before
        terms = Terms(n, np.arange(len(n.data)), n.problem.weights)
        spell = weight_format(n, weights)
        how = "its own weight, scaled so that they total 1" if n.data.weights else "the same weight"
        blocks: list[Block] = [n.say(f"Every row starts with {how}.")]
        is_by_row = n.data.weights or n.givens.values or n.is_full
        for row in n.worked_rows("", "weight"):
            name = n.letters.weight[n.number(row) if is_by_row else I]
            working = terms.weight(n.problem.weights[row]) / terms.total_weight
            address = n.address("", row, "weight")
            blocks += n.work(name, working, spell(weights[row]), address=address)
        yield Step("init", (), tuple(blocks))

    def round_count(self) -> int:
        return len(self.run.attempts)

    def round(self, number: int) -> Iterator[Step]:
        n, round_, prefix = self.n, self.run.attempts[number - 1], addresses.in_round(number)
        if round_.sample is not None:
            blocks = tuple(sample_blocks(n, prefix, round_.sample, "by weight, with replacement"))
            drawn = tuple(n.numbers(np.unique(round_.sample)))
            yield Step(f"{prefix}sample", ("Sample",), blocks, drawn)
        tree = self.tree_story(round_.tree)
        yield from tree.steps()
        yield from AdaBoostRound(n, number, round_, tree).steps()

    def round_columns(self, numbers: Sequence[int]) -> list[Heading]:
        n, rounds = self.n, [self.run.attempts[number - 1] for number in numbers]
        errors = [round_.error for round_ in rounds]
        alphas = ["–" if r is self.run.rejected else self.alpha(r.alpha) for r in rounds]
        columns = [
            *self.shape_columns([round_.tree for round_ in rounds]),
            answers(n.letters.error, map(n.format("error", errors, size=1), errors)),
            answers(n.letters.alpha, alphas),
        ]
        if self.classes:
            wrong: list[Part] = [np.sum(s.values != n.problem.y) for s in self.run.stages(n.data)]
            # A learner that was rejected comes last, and has no stage.
            cells = [wrong[number - 1] if number <= len(wrong) else "–" for number in numbers]
            columns.append(answers("Rows that the vote gets wrong", cells))
        return columns

    def ending(self) -> Iterator[Step]:
        title = "The weighted vote" if self.classes else "The weighted median"
        yield Step("model", (title,), tuple(self._model()))

    def new_row(self, rows: Rows, position: int) -> Iterator[Block]:
        says = Heading(self.n.letters.alpha, list(map(self.alpha, self.alphas)))
        if self.run.rounds:
            yield self.path_table(rows, position, "Says", says)
        outputs, prediction = self.run.outputs(rows)[:, position], self.run.predict(rows)
        yield from self._combined(outputs, prediction, position, X, new_address(position))

    def prediction_columns(self, prediction: Prediction, rows: Any) -> list[Heading]:
        n, columns, votes = self.n, super().prediction_columns(prediction, rows), prediction.scores
        if votes is None:
            return columns
        if self.classes == 2:
            return [answers(n.letters.model, map(self.alpha, self._margin(votes)[rows])), *columns]
        tallies = [
            answers(_VOTES[Words(name)], map(self.alpha, line[rows]))
            for name, line in zip(n.class_names, votes, strict=True)
        ]
        return [*tallies, *columns]

    def _margin(self, votes: Array) -> Any:
        positive = self.n.problem.positive_class
        return votes[positive] - votes[1 - positive]

    def _model(self) -> Iterator[Block]:
        n, run = self.n, self.run
        if not run.rounds:
            winner = n.problem.favourite_class
            yield n.answer(f"No learner has a say, so the classes tie. {class_tie(n, winner)}")
            return
        yield from self._combining_rule()
        outputs = run.outputs(n.data)
        for row in n.examples(n.rows):
            point, address = X[n.number(row)], n.address("", row, "prediction")
            yield from self._combined(outputs[:, row], run.fitted, row, point, address)
        trees = run.trees[: n.room.trees]
        said = [
            n.column(self.learner(number), self.tree_story(tree).value, outputs[number - 1])
            for number, tree in enumerate(trees, start=1)
        ]
        note = n.left_out(len(trees), len(run.trees), "learner")
        yield from self.predictions(n.data, run.fitted, *said, note=note)

    def _combining_rule(self) -> Iterator[Block]:
        n, letters = self.n, self.n.letters
        alpha, m = letters.alpha, letters.round
        if self.classes == 2:
            yield n.say(
                ("Each learner votes +1 or −1 with its ", alpha),
                ", and the sign of the total decides:",
            )
            yield Equation(letters.model(X), Summation(alpha[m] * letters.learner[m](X), m))
        elif self.classes:
            yield n.say(
                ("Each learner adds its ", alpha, " to the total ", _VOTES),
                " of the class that it names. The largest wins.",
            )
        else:
            yield n.say(
                ("The learners' predictions are sorted, and their ", alpha),
                " added up from the lowest. The one that reaches half the total is the model's.",
            )

    def _combined(
        self, outputs: Array, prediction: Prediction, at: int, point: Expression, address: str
    ) -> Iterator[Block]:
        """One row's prediction, from what each learner says of it."""
        if prediction.scores is None:
            return self._median(outputs, prediction.values[at], point, address)
        return self._vote(outputs, prediction.scores[:, at], prediction.values[at], point)

    def _median(
        self, outputs: Array, median: Any, point: Expression, address: str
    ) -> Iterator[Block]:
        n, spell = self.n, self.prediction_format(outputs)
        if len(outputs) <= n.room.terms:
            order = np.argsort(outputs, kind="stable")
            ranked = joined(map(spell, outputs[order]))
            running = joined(map(self.alpha, np.cumsum(self.alphas[order])))
            yield n.answer(
                ("For ", point, ", in order: ", ranked, ". "),
                ("Their running ", n.letters.alpha, " is ", running, "."),
            )
        yield from n.work(n.letters.model(point), None, spell(median), address=address)

    def _vote(
        self, outputs: Array, votes: Array, winner: Any, point: Expression
    ) -> Iterator[Block]:
        n, is_short = self.n, len(outputs) <= self.n.room.terms
        alphas = list(map(self.alpha, self.run.tree_weights()))
        if self.classes == 2:
            signs = np.where(outputs == n.problem.positive_class, 1, -1).tolist()
            terms = (alpha * sign for alpha, sign in zip(alphas, signs, strict=True))
            working = total(terms) if is_short else None
            yield from n.work(n.letters.model(point), working, self.alpha(self._margin(votes)))
        elif self.classes > 2:
            for code in np.unique(outputs).astype(int):
                own = total(a for a, said in zip(alphas, outputs, strict=True) if said == code)
                name = _VOTES[Words(n.class_name(code))](point)
                yield from n.work(name, own if is_short else None, self.alpha(votes[code]))
        yield n.answer(verdict(n, votes, winner))
