"""Bagging and forests: the draws, the average or the vote, and the out-of-bag error."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, listed, ngettext
from tracer.document.blocks import Block
from tracer.narration.bagging.gallery import gallery, samples_table
from tracer.narration.bagging.left_out import plan_left_out
from tracer.narration.bagging.out_of_bag import OutOfBag
from tracer.narration.common.committees import CommitteeStory
from tracer.narration.common.conventions import feature_draws
from tracer.narration.common.samples import plan_sample
from tracer.narration.common.scores import (
    best_alone,
    score_equation,
)
from tracer.narration.narrator import Heading, Narrator, answers
from tracer.narration.pictures.votes import vote_plane
from tracer.narration.pieces import (
    IN_BRIEF,
    IN_STEPS,
    Name,
    Piece,
    StepPlan,
    merged,
    only_in,
    step_for,
)
from tracer.narration.words import (
    TREES,
    count_draws,
    ranges,
    row_list,
    rows_phrase,
)
from tracer.steps.families.bagging import BagRun

_OUT_OF_BAG = Name(RUN, "out-of-bag")
# The most leaves, in all, of trees that are drawn although they wouldn't have been worked.
_LEAVES_TOGETHER = 40


class BagStory(CommitteeStory):
    run: BagRun
    words, works_importance = TREES, True

    def __init__(self, n: Narrator, run: BagRun) -> None:
        super().__init__(n, run)
        self.is_forest = n.settings.algorithm.takes("max_features")
        self.title = _("Random forest") if self.is_forest else _("Bagging")

    def aim(self) -> Sentence:
        return ngettext(
            "We grow {count} tree to predict {target}.",
            "We grow {count} trees and combine them to predict {target}.",
            self.round_count(),
        )

    def conventions(self) -> Iterator[Sentence]:
        n, problem = self.n, self.n.problem
        if n.settings.bootstrap:
            yield from self._drawing_rules()
        else:
            yield _("Each tree learns from every row, once.")
        if problem.tree_features:
            yield _("Each tree splits only on its own features.")
        are_given = any(address.kind is Kind.FEATURES for address in n.givens)
        is_limited = (
            are_given or problem.tree_features or problem.features_per_node < len(n.data.features)
        )
        if self.is_forest and n.settings.bootstrap and not is_limited:
            yield _("Every feature is allowed at every split, so this forest is plain bagging.")
        yield from super().conventions()

    def method_rules(self) -> tuple[list[Sentence], list[Sentence]]:
        if not self.searches_splits:
            return [], []
        combining = list(super().conventions()) or [_("The model is the mean of its trees.")]
        at_nodes = list(feature_draws(self.n))
        if self.n.settings.bootstrap and self.run.rounds[1:]:
            rows = _("Combining trees that were grown on different samples lowers the variance.")
            both = _(
                "That lowers the variance. Drawing features helps, as it makes the trees less "
                "correlated."
            )
            combining.append(both if at_nodes else rows)
        return at_nodes, combining

    def _drawing_rules(self) -> Iterator[Sentence]:
        n, problem = self.n, self.n.problem
        is_steered = n.data.weights and problem.conventions.weights_steer_draws
        if n.data.weights and not is_steered:
            yield _("A tree counts each row by its weight, times the number of times it was drawn.")
        if not (n.settings.samples or n.has_said("draws")):
            if is_steered:
                rule = _(
                    "Each tree learns from its own {draws} of the rows, each row with a chance in "
                    "proportion to its weight (random seed {seed})."
                )
            else:
                rule = _("Each tree learns from its own {draws} of the rows (random seed {seed}).")
            draws = count_draws(len(self.run.rounds[0].sample))
            yield rule.filled(draws=draws, seed=n.settings.random_state)
        elif is_steered:
            yield _("The draws are given, so the rows' weights count only in the scores.")
        if problem.least_in_leaf <= 1 and problem.least_to_split <= 2:
            yield _("A row drawn twice counts twice.")
        elif problem.conventions.counts_distinct_rows():
            yield _("A row drawn twice counts twice in every figure, but once in the size limits.")
        else:
            yield _("A row drawn twice counts twice, in every figure and in the size limits.")

    def plan_start(self) -> Iterator[StepPlan]:
        n = self.n
        if self._lists_samples:
            make = partial(samples_table, n, self.run, self._first_trees())
            shown_in = frozenset[str]() if n.is_for_slides else IN_BRIEF
            piece = Piece(RUN, "samples", _("Each tree's sample"), make, shown_in)
            chance = [plan_left_out(n, self.run)] if self._opens_with_chance else []
            yield StepPlan(piece.name, _("Bootstrap samples"), [piece, *chance])

    @property
    def _opens_with_chance(self) -> bool:
        """Whether the chance of being left out stands under the table of samples."""
        return self._lists_samples and self.n.is_handout

    @property
    def _lists_samples(self) -> bool:
        n = self.n
        return n.settings.bootstrap and n.is_small and n.names_rows and not n.problem.library

    def _first_trees(self) -> range:
        return range(1, min(self.round_count(), self.n.room.trees) + 1)

    def told_together(self, shown: Sequence[int]) -> list[int]:
        """Not trees with more to tell than their splits: pruning, a given figure or a gap."""
        n, settings, first = self.n, self.n.settings, self.tree_story(self.run.trees[0])
        is_steered = any(a.is_in_tree and a.kind is not Kind.FEATURES for a in n.givens)
        is_pruned = settings.max_leaf_nodes or settings.ccp_alpha or settings.prune
        if is_steered or is_pruned or first.has_divided_rows or n.problem.library:
            return []
        leaves = sum(len(self.run.trees[number - 1].leaves()) for number in self._first_trees())
        numbers = sorted({*shown, *(self._first_trees() if leaves <= _LEAVES_TOGETHER else ())})[1:]
        # A sample that was given must be seen, in the table of samples or with its own tree.
        in_table = self._first_trees() if self._lists_samples else ()
        unseen = (m for m in numbers if m not in in_table)
        is_hidden = any(Address(m, kind=Kind.SAMPLE) in n.replaced for m in unseen)
        return numbers if len(numbers) > 1 and not is_hidden else []

    def plan_together(self, numbers: Sequence[int]) -> Iterator[StepPlan]:
        def make() -> Iterator[Block]:
            return gallery(self.n, [self.tree_story(self.run.trees[m - 1]) for m in numbers])

        if numbers:
            yield step_for(Piece(RUN, "other_trees", _("The other trees"), make, IN_BRIEF), None)

    def plan_round(self, number: int) -> Iterator[StepPlan]:
        n, plans = self.n, self._plan_tree(number)
        is_routine = n.is_handout and n.has_said("leaf rule")
        # The first leaf's mean is worked, under its tree's heading.
        works_a_leaf = not (n.data.classes or n.has_said("leaf"))
        untitled = ("sample", "splits") if works_a_leaf else ("sample", "splits", "leaves")
        return _as_routine(plans, untitled, n.say(self.learner(number))) if is_routine else plans

    def _plan_tree(self, number: int) -> Iterator[StepPlan]:
        n, round_ = self.n, self.run.rounds[number - 1]

        def never_drawn() -> Iterator[Block]:
            rows = rows_phrase(n.numbers(np.flatnonzero(round_.is_out_of_bag)))
            yield n.answer(_("Out of bag, never drawn: {rows}.", rows=rows))

        missed = Piece(Address(round=number), "out_of_bag", _("The rows never drawn"), never_drawn)
        drawn = _("Drawn with replacement: rows {rows}")
        rule = _(
            "The tree {name} is grown on a bootstrap sample: rows drawn with replacement.",
            name=n.letters.learner[n.letters.round],
        )
        summary = _("What a bootstrap sample is")
        said = Piece(missed.place, "sample_rule", summary, lambda: [n.say(rule)], IN_BRIEF, "draw")
        if n.settings.bootstrap:
            sample = plan_sample(n, number, round_.sample, _("Bootstrap sample"), drawn, missed)
            sample = sample._replace(pieces=[said, *sample.pieces])
            is_listed = n.has_said("samples") and number in self._first_trees()
            yield only_in(IN_STEPS, sample) if is_listed else sample
        if n.problem.tree_features:
            make = partial(self._own_features, number)
            yield step_for(
                Piece(Address(number), "features", _("The tree's own features"), make), None
            )
        yield from super().plan_round(number)

    def _own_features(self, number: int) -> Iterator[Block]:
        n, own = self.n, self.n.problem.tree_features[number - 1]
        names = listed(n.data.features[feature].name for feature in own)
        yield n.say(
            ngettext("Its feature is {names}.", "Its features are {names}.", len(own), names=names)
        )

    def round_columns(self, numbers: Sequence[int]) -> list[Heading]:
        rounds = [self.run.rounds[number - 1] for number in numbers]
        missed = [self.n.numbers(np.flatnonzero(round_.is_out_of_bag)) for round_ in rounds]
        cells = [row_list(rows) if self.n.is_small else len(rows) for rows in missed]
        shapes = self.shape_columns([round_.tree for round_ in rounds])
        return [answers(_("Out of bag"), cells), *shapes] if self.n.settings.bootstrap else shapes

    def plan_ending(self) -> Iterator[StepPlan]:
        yield from super().plan_ending()
        summary = _("Each row predicted by the trees that never saw it")
        piece = Piece(RUN, "out_of_bag", summary, OutOfBag(self, self.run).blocks)
        if self.n.settings.bootstrap:
            chance = [] if self._opens_with_chance else [plan_left_out(self.n, self.run)]
            yield StepPlan(_OUT_OF_BAG, _("Out-of-bag error"), [piece, *chance])

    def step_of(self, address: Address) -> Name:
        if address.kind in (Kind.SAMPLE, Kind.OUT_OF_BAG):
            return Name(address.place, "sample")
        if address.kind in (Kind.LEFT_OUT, Kind.LEFT_OUT_SHARE) and self._opens_with_chance:
            return Name(RUN, "samples")
        if address.kind in (
            Kind.OOB_PREDICTION,
            Kind.OOB_ERROR,
            Kind.OOB_MSE,
            Kind.LEFT_OUT,
            Kind.LEFT_OUT_SHARE,
        ):
            return _OUT_OF_BAG
        return super().step_of(address)

    def more_scores(self) -> Iterator[Block]:
        n = self.n
        if not (n.is_tight and n.is_small and self.run.rounds[1:]):
            return
        yield best_alone(n, *self.run.best_tree())
        if not self.run.beats_best_tree:
            yield n.answer(
                _("Combining them gains nothing on these rows: it is meant to help on new ones.")
            )
            return
        is_given = any(address.kind is Kind.PREDICTION for address in n.replaced)
        is_drawn = n.is_brief and not (n.is_for_slides or self.is_soft or is_given)
        drawn = next(vote_plane(self, self.run), None) if is_drawn else None
        said = _("Together they do better than any one of them.")
        if drawn and drawn.is_line and n.settings.max_depth == 1 and drawn.x_cuts[1:]:
            said = _(
                "A stump cuts only once. The stumps' vote does better because it cuts more often, "
                "as a deeper tree would."
            )
        yield from filter(None, (n.answer(said), drawn))

    def _tied_leaves(self) -> Iterator[Block]:
        n = self.n
        if not (n.is_tight and n.is_small and n.data.classes) or self.is_soft or n.data.has_gaps:
            return
        rows, trees = self.run.decided_by_tied_leaves()
        if not (len(rows) and self.run.rounds[1:]):
            return
        votes, winner = np.asarray(self.run.fitted.scores)[:, rows], self.run.fitted.values[rows[0]]
        if len(trees) == 1 and len(votes) == 2 and (votes == votes[:, :1]).all():
            said = _(
                "Had the tied leaf of tree {trees} said {rival}, the vote on {rows} would have "
                "been {more} for {rival} and {less} for {winner}.",
                winner=n.class_name(winner),
                rival=n.class_name(1 - winner),
                more=int(votes[1 - winner, 0]) + 1,
                less=int(votes[winner, 0]) - 1,
            )
        else:
            said = ngettext(
                "Had the tied leaf of tree {trees} chosen otherwise, the winner on {rows} could "
                "have lost its lead.",
                "Had the tied leaves of trees {trees} chosen otherwise, the winner on {rows} "
                "could have lost its lead.",
                len(trees),
            )
        named = said.filled(rows=rows_phrase(n.numbers(rows)), trees=listed(ranges(trees)))
        yield n.answer(named, tone="notice")

    def _combining(self) -> Iterator[Block]:
        yield from super()._combining()
        yield from self._tied_leaves()

    def own_scores(self) -> Iterator[Block]:
        n = self.n
        if self.run.own_scores():
            yield from score_equation(
                n, n.data, Kind.OOB_ERROR if n.data.classes else Kind.OOB_MSE, None
            )


def _as_routine(
    plans: Iterable[StepPlan], untitled: Sequence[str], name: Block
) -> Iterator[StepPlan]:
    """Once the rules are told a tree needs no headings, and its nodes' remarks stand beside it."""
    *steps, drawing = (
        plan._replace(title=None) if plan.name.word in untitled else plan for plan in plans
    )

    def named(piece: Piece) -> Piece:
        return piece._replace(make=lambda: [name, *piece.make()]) if piece.word == "tree" else piece

    if steps[-1].name.word == "splits" and not steps[-1].panels:
        drawing = merged([steps.pop(), drawing], None, "tree", "outcomes leaf_values")
    if not drawing.title:
        drawing = drawing._replace(pieces=list(map(named, drawing.pieces)))
    yield from (*steps, drawing)


story_for = BagStory
