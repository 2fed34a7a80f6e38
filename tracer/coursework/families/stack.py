"""Homework on a stack. A student grows the plain trees, and is handed what other models say."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from tracer.basics.addresses import RUN, Address
from tracer.basics.errors import TracerError
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, listed
from tracer.coursework.answers import Answers
from tracer.coursework.families.defaults import Family, Slips
from tracer.coursework.figure_names import node_name
from tracer.data.dataset import Rows
from tracer.document.blocks import Block
from tracer.narration.figures.notation import X
from tracer.narration.narrator import Heading
from tracer.narration.stack.models import Z, model_name
from tracer.narration.stack.regression import regression_formulas
from tracer.narration.stack.story import StackStory
from tracer.narration.tree.gains import NodeScores
from tracer.steps.families.stack import META, StackRun
from tracer.steps.problem import Problem
from tracer.steps.runs import Run

_WHAT = {
    Kind.OUT_OF_FOLD: _("the out-of-fold prediction of {model}"),
    Kind.MSE: _("the out-of-fold MSE of {model}"),
    Kind.ERROR_RATE: _("the out-of-fold error rate of {model}"),
    Kind.AVERAGE: _("the mean of the column of {model}"),
    Kind.PRODUCTS: _("the sum of products of {model} with the target"),
    Kind.COEFFICIENT: _("the coefficient of {model}"),
    Kind.PREDICTION: _("the prediction of {model}"),
}


def is_by_hand(model: Run) -> bool:
    """Whether it is one unpruned tree that owes nothing to chance."""
    problem, settings = model.problem, model.problem.settings
    is_pruned = settings.prune or settings.ccp_alpha is not None or problem.conventions.is_c45
    is_drawn = settings.max_features or problem.conventions.visits_features_at_random
    return not (model.is_ensemble or is_pruned or is_drawn or settings.max_leaf_nodes)


class Stack(Family):
    carried = ("prediction", "weight")
    nouns: ClassVar[Mapping[str, Sentence]] = {
        "prediction": _("predictions and the intercept"),
        "weight": _("coefficients"),
        "loss": _("sums of products and squared errors"),
    }
    slips: ClassVar[Mapping[str, Sentence]] = {
        "not_held_out": _("This comes from the member that was fitted to all the rows."),
        "not_centred": _("This multiplies the values, where it should be their deviations."),
        "mean_for_sum": _("This is the mean of the products, where it should be their sum."),
        "one_at_a_time": _("This fits the member by itself. Solve the equations together."),
        "no_intercept": _("The intercept is left out."),
    }

    def usual_questions(self, problem: Problem) -> tuple[str, ...]:
        linear = problem.settings.meta == "linear"
        fit = ("normal_equations", "coefficients") if linear else ("member_errors",)
        return "out_of_fold", *fit, "both_levels"

    def carries(self, problem: Problem, quantity: str) -> bool:
        return not problem.data.classes

    def other_models(self, run: StackRun) -> list[Run]:
        return list(filter(is_by_hand, run.models.values()))

    def what_and_whose(
        self, answers: Answers, address: Address
    ) -> tuple[Sentence, Sentence | None]:
        assert address.kind
        what, model = address.kind.noun, model_name(address.model)
        if other := address.part("with"):
            what = _("the sum of products of {model} with member {other}", other=other)
            if other == address.part("member"):
                what = _("the sum of squares of {model}")
        elif address.is_in_tree:
            what = _("{figure} at {node} of {model}", figure=what, node=node_name(address))
        elif address.parts:
            is_own = not (address.is_in_model or address.part("fold"))
            general = _("{figure} of {model}", figure=what)
            what = _WHAT.get(address.kind, general) if is_own else general
        elif address.kind is Kind.PREDICTION:
            what = _("the stack's prediction")
        elif address.kind is Kind.AVERAGE:
            what = _("the mean of the target")
        return what.filled(model=model), _whose(address)

    def given_tables(self, story: StackStory) -> Iterator[Block]:
        n, run = story.n, story.run
        if META in run.models and not is_by_hand(run.models[META]):
            raise TracerError(
                "Students can't fit this meta-learner by hand. Use linear, or one tree that is "
                "not pruned and draws nothing at random."
            )
        yield from story.described()
        yield from story.members.folds()
        yield n.say(
            _(
                "The meta-learner is fitted to those predictions. To predict, it is fed by the "
                "members once they are refitted to all the rows."
            )
        )
        handed = [j for j, member in enumerate(run.members) if not is_by_hand(run.models[member])]
        if not handed:
            return
        names = listed(model_name(run.members[j]) for j in handed)
        yield n.say(_("You need not fit {members}. Use these predictions.", members=names))
        columns = (
            n.column(Z[j + 1], story.members.value, run.Z[j], is_answer=False) for j in handed
        )
        yield n.row_table(*columns)
        for rows, header in (
            (n.new_rows, _("New row")),
            (n.problem.validation, _("Validation row")),
        ):
            if rows:
                yield _refitted(story, handed, rows, header)

    def method_before_trees(self, story: StackStory) -> Iterator[Block]:
        trees = (model.story for model in story.models.values() if is_by_hand(model.run))
        for own in {own.n.settings.criterion: own for own in trees}.values():
            tree = own.tree_story(own.run.trees[0])
            yield from NodeScores(own.n, tree.root, tree.subject).definitions()
            yield from tree.leaf_rule() if story.n.once("leaf rule") else ()
        if story.regression:
            yield from regression_formulas(story.n, len(story.run.members))

    def likely_slips(
        self, answers: Answers, run: StackRun, address: Address, right: float
    ) -> Slips:
        j, problem = address.part("member") - 1, run.problem
        if address.kind is Kind.OUT_OF_FOLD:
            position = problem.data.numbers.tolist().index(address.row)
            yield "not_held_out", run.outputs(problem.data)[j, position]
        elif address.kind is Kind.PRODUCTS:
            other = run.Z[address.part("with") - 1] if address.part("with") else problem.y
            yield "not_centred", (run.Z[j] * other) @ problem.weights
            yield "mean_for_sum", right / problem.weights.sum()
        elif address.kind is Kind.COEFFICIENT:
            products = address.of(Kind.PRODUCTS)
            if squares := run.figures[products.within("with", j + 1)]:
                yield "one_at_a_time", run.figures[products] / squares
        elif address.kind is Kind.PREDICTION and run.triangle and not address.parts:
            yield "no_intercept", right - run.figures[RUN.of(Kind.INTERCEPT)]


def _whose(address: Address) -> Sentence | None:
    if address.row:
        return _("row {number}", number=address.row)
    if address.validation:
        return _("validation row {number}", number=address.validation)
    return _("new row {number}", number=address.new) if address.new else None


def _refitted(story: StackStory, members: list[int], rows: Rows, header: Sentence) -> Block:
    outputs, models = story.run.outputs(rows), [story.models[at] for at in story.run.members]
    said = (
        Heading(models[j].symbol(X), list(map(story.members.value, outputs[j]))) for j in members
    )
    return story.n.table([Heading(header, rows.numbers.tolist()), *said])


FAMILY = Stack()
