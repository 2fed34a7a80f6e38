"""All that a family may change. Its module sets `FAMILY` to an instance of this or a subclass."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from tracer.basics.addresses import Address
from tracer.basics.sentences import Sentence, _, ngettext
from tracer.coursework.answers import Answers
from tracer.document.blocks import Block
from tracer.steps.problem import Problem
from tracer.steps.runs import Prediction, Run

if TYPE_CHECKING:
    from tracer.coursework.variants.drafts import Chance
    from tracer.coursework.variants.sources import Source

# Each slip's name, and the number that making it would give.
Slips: TypeAlias = Iterable[tuple[str, Any]]


class Family:
    """A method that takes a `run` or a `story` gets those of its own family."""

    # The entries of `digits` that hand arithmetic rounds and goes on from.
    carried: tuple[str, ...] = ("leaf", "prediction")
    # What a student is told of each slip that only this family has.
    slips: ClassVar[Mapping[str, Sentence]] = {}
    # What a sheet calls a quantity of `digits`, where the usual word would mislead.
    nouns: ClassVar[Mapping[str, Sentence]] = {}
    # Whether a round is a tree that owes nothing to those before it.
    is_round_a_tree = False
    # Whether trees count rows by weight, even where the table has no weights.
    weighs_rows = False

    round_name, round_heading = _("round {number}"), _("Round")
    sample_rule = _("Each tree learns from these rows alone, but every row is scored and updated.")
    # By the setting `importance`.
    pooling: ClassVar[Mapping[str, Sentence]] = {
        "per_tree": _(
            "Turn each tree's credits into shares, and average them over the trees that split."
        ),
        "pooled": _("Add up each feature's credits over the trees."),
        "per_split": _(
            "Add up each feature's credits over the trees, and divide by its number of splits."
        ),
    }

    def usual_questions(self, problem: Problem) -> tuple[str, ...]:
        return "impurity", "split", "tree", "new_rows"

    def extent(self, asked: int, rounds: int) -> Sentence | None:
        """How much of the model a sheet covers."""
        if asked < rounds:
            return ngettext(
                "You work through the first {count} round of the model.",
                "You work through the first {count} rounds of the model.",
                asked,
            )
        return ngettext(
            "The finished model has {count} round.",
            "The finished model has {count} rounds.",
            rounds,
        )

    def source(self, problem: Problem, chance: "Chance | None") -> "Source | None":
        """What the run starts from, if not a table with a target. With a `chance`, a variant."""
        return None

    def other_models(self, run: Any) -> list[Run]:
        """The inner runs whose trees a student has to grow."""
        return []

    def what_and_whose(
        self, answers: Answers, address: Address
    ) -> tuple[Sentence, Sentence | None]:
        """A figure of a worksheet in words: such as the gain, and split A."""
        raise NotImplementedError

    def carries(self, problem: Problem, quantity: str) -> bool:
        """Whether this run has one of the `carried` quantities."""
        if quantity in ("leaf", "prediction"):
            return problem.criterion.task == "regression"
        return quantity != "probability" or bool(problem.data.classes)

    def model(self, story: Any) -> Sentence | None:
        """What a student must be told of the model, even with no formulas."""
        return None

    def essentials(self, story: Any, rounds: int) -> Iterable[Sentence]:
        """The choices that only its formulas would tell, for a paper on so many rounds."""
        return ()

    def given_tables(self, story: Any) -> Iterable[Block]:
        return ()

    def method_before_trees(self, story: Any) -> Iterable[Block]:
        return ()

    def method_after_trees(self, story: Any) -> Iterable[Block]:
        return ()

    def given_start(self, story: Any) -> Sentence | None:
        return None

    def draws_rows(self, problem: Problem) -> bool:
        """Whether rounds learn from rows that are drawn at random."""
        return problem.settings.subsample < 1

    def likely_slips(self, answers: Answers, run: Any, address: Address, right: float) -> Slips:
        """Those at any figure but an impurity or a gain, which all families share."""
        return ()

    def ways_on(self, run: Any) -> list[dict[Address, Any]]:
        """If a slip has ended the run early, the figures with which a student might go on."""
        return []

    def predicted_rows(self, run: Any, address: Address) -> tuple[list[int], Prediction | None]:
        """The prediction that this figure is one row of, with the numbers of its rows."""
        return run.problem.data.numbers.tolist(), run.fitted

    def is_worth_a_prompt(self, run: Any, address: Address) -> bool:
        """A quiz skips a figure that only repeats one which it has asked for."""
        return True

    def shown_early(self, run: Any, place: Address, step: str) -> Address | None:
        """The place whose residuals this step gives away before their own step comes."""
        return None
