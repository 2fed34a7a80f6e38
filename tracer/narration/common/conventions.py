"""The conventions that affect a run, each in a sentence."""

from collections.abc import Container, Iterator
from math import inf

import numpy as np

from tracer.basics.addresses import RUN
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, alternatives, in_turn, ngettext, separated
from tracer.document.blocks import Block, Bullets, Code
from tracer.narration.common.libraries import first_feature, library_rules
from tracer.narration.figures.printing import constant
from tracer.narration.narrator import Narrator, Part
from tracer.narration.pieces import Piece, StepPlan, step_for
from tracer.narration.story import Story
from tracer.narration.tree import c45, missing, pruning, raising
from tracer.narration.tree.decisions import WINNING_THRESHOLD
from tracer.narration.tree.walkthrough import class_tie_rule
from tracer.narration.words import quoted
from tracer.scoring.criteria import Criterion, Entropy
from tracer.scoring.criteria.classes import Gini
from tracer.settings.declared import DECLARATIONS

_CATEGORY_RULES = {
    "one_vs_rest": (
        _("A category is split off from the rest."),
        _("A category not seen in training goes with the rest."),
    ),
    "subsets": (
        _("Categories are parted into two groups in every way."),
        _("A category not seen in training takes the {no} branch."),
    ),
    "multiway": (
        _("Each category gets its own branch."),
        _(
            "A row whose category was not seen in training stops at the node that tests it, and "
            "gets what that node would predict."
        ),
    ),
}
_SHORT_FORM = _(
    "This is the textbooks' short form of C4.5. The program itself, {name}, has more rules, and "
    "may grow another tree."
)
_THRESHOLD_RULES = {
    "midpoint": _("A threshold is halfway between neighbouring values, and the test is {sign}."),
    "lower": _("A threshold is the lower of two neighbouring values, and the test is {sign}."),
    "upper": _("A threshold is the higher of two neighbouring values, and the test is {sign}."),
}


def plan_conventions(story: Story) -> StepPlan:
    n = story.n

    def make() -> Iterator[Block]:
        if n.is_handout:
            yield from (*terms(story), *small_print(story))
        elif rules := _rules(story):
            yield Bullets(tuple(map(n.text, rules)))

    piece = Piece(RUN, "conventions", _("The rules that the run follows"), make)
    return step_for(piece, _("Conventions"))


def terms(story: Story, elsewhere: Container[Part] = ()) -> Iterator[Block]:
    return (story.n.say(rule) for rule in _terms(story) if rule not in elsewhere)


def small_print(story: Story, elsewhere: Container[Part] = ()) -> list[Block]:
    n, said = story.n, _terms(story)
    rules = [rule for rule in _rules(story) if rule not in said and rule not in elsewhere]
    blocks: list[Block] = [n.say(in_turn(*rules), tone="aside")] if rules else []
    return n.led_by(_("{title}.", title=_("Conventions")), blocks) if rules[1:] else blocks


def _terms(story: Story) -> list[Part]:
    grows = story.searches_splits and story.n.settings.algorithm.grows_trees
    fine_points = story.fine_points()
    own = (rule for rule in story.conventions() if rule not in fine_points)
    return [*own, *(_sizes(story.n) if grows else ())]


def _rules(story: Story) -> list[Part]:
    n = story.n
    _advise_of_idle_settings(n)
    rules = [
        # In brief, a tie's rule is stated only where there is a tie.
        *model_rules(n, story, with_ties=not n.is_brief, is_abridged=n.is_brief),
        *([_SHORT_FORM.filled(name=Code("j48"))] if n.settings.preset == "c45" else []),
        *library_rules(n),
        *(_arithmetic(n) if story.may_round() or not n.is_brief else ()),
    ]
    return [*rules, *(point for point in story.fine_points() if point not in rules)]


def model_rules(
    n: Narrator, story: Story, *, with_ties: bool = True, is_abridged: bool = False
) -> tuple[Part, ...]:
    """The rules that decide the model.

    A homework sheet may leave ties to the student. It passes over a rule that can't change its
    answers by counting the rule's topic as said. Only a solution `is_abridged`, since what it
    leaves out tells how the run went.
    """
    if not (story.searches_splits and n.settings.algorithm.grows_trees):
        return (*story.conventions(), *(story.tie_rules() if with_ties else ()))
    if n.problem.conventions.is_c45:
        ties = [_("Of tied classes, {rule}.", rule=class_tie_rule(n))] if with_ties else []
        is_pruned = n.settings.prune or n.settings.ccp_alpha
        is_later = is_abridged and raising.is_stated_in_place(n)
        pruned = [pruning.pruning_convention(n)] if is_pruned and not is_later else []
        growing = c45.growing_rules(n, with_ties, is_abridged)
        return (*growing, *_missing_rules(n, is_abridged), *ties, *pruned)
    # In brief, the formulas say how a split is scored.
    scoring = (
        () if n.is_brief else (story.scoring_rule() or in_turn(_scoring_rule(n), _logarithms(n)),)
    )
    return (
        *story.conventions(),
        *scoring,
        *_splitting(n, with_ties),
        *_missing_rules(n, is_abridged),
        *_stopping(n, is_depth_apart=is_abridged and n.is_handout),
    )


def _missing_rules(n: Narrator, is_abridged: bool = False) -> Iterator[Sentence]:
    tables = filter(None, (n.data, n.problem.test, n.problem.validation, n.new_rows))
    if any(rows.has_gaps for rows in tables):
        yield from missing.missing_rules(n, is_abridged)


def rules_of_use(n: Narrator, story: Story, *, with_ties: bool) -> Iterator[Part]:
    """Those that still count for someone who is handed the trees."""
    yield from story.conventions()
    meets_new = n.settings.predict is not None or n.problem.validation
    if n.settings.category_split == "multiway" and n.problem.categorical and meets_new:
        yield in_turn(*_CATEGORY_RULES["multiway"])
    yield from _missing_rules(n)
    if n.data.classes and with_ties:
        yield _("Of tied classes, {rule}.", rule=class_tie_rule(n))


def feature_draws(n: Narrator) -> Iterator[Sentence]:
    settings, problem, features = n.settings, n.problem, len(n.data.features)
    if problem.tree_features and settings.max_features:
        yield _("Each node draws some of its tree's features at random, and tries no others.")
    elif problem.features_per_node < features:
        yield _(
            "Each node draws {some} of the {all} features at random, and tries no others.",
            some=problem.features_per_node,
            all=features,
        )


def _splitting(n: Narrator, with_ties: bool) -> Iterator[Part]:
    settings, problem = n.settings, n.problem
    has_numbers = len(problem.categorical) < len(n.data.features)
    yield from feature_draws(n)
    if problem.pool:
        tests = separated(quoted(n.values.test(split)) for split in problem.pool)
        ties = _("Of tied ones, the first in this list wins.") if with_ties else None
        yield in_turn(_("The only splits allowed are {tests}.", tests=tests), ties)
    else:
        if has_numbers:
            sign = "≤" if settings.comparison == "<=" else "<"
            yield _THRESHOLD_RULES[settings.threshold].filled(sign=sign)
        # Two categories can be parted in only one way.
        has_choice = any(len(n.data.features[f].categories or ()) > 2 for f in problem.categorical)
        meets_new = n.new_rows or problem.test or problem.validation or not n.is_brief
        meets_new = meets_new and not n.has_said("new categories")
        if problem.categorical and (has_choice or meets_new):
            rule, if_new = _CATEGORY_RULES[settings.category_split]
            yield in_turn(rule, if_new.filled(no=n.values.sides[1]) if meets_new else None)
        if with_ties:
            yield _tie_rule(n, has_numbers)
    if n.data.classes and with_ties:
        yield _("Of tied classes, {rule}.", rule=class_tie_rule(n))


def _scoring_rule(n: Narrator) -> Sentence:
    criterion = n.problem.criterion
    impurity = _(
        "{impurity} ({symbol})", impurity=criterion.noun, symbol=n.letters.of_criterion(criterion)
    )
    # The Gini impurity's symbol is already in its name.
    named = criterion.noun if isinstance(criterion, Gini) else impurity
    if criterion.gain_noun is Criterion.gain_noun:
        return _("A split is scored by its reduction in {impurity}.", impurity=named)
    return _(
        "A split is scored by its {gain}, from the {impurity}.",
        gain=criterion.gain_noun,
        impurity=named,
    )


def _logarithms(n: Narrator) -> Sentence | None:
    if not isinstance(n.problem.criterion, Entropy):
        return None
    return logarithms(n)


def logarithms(n: Narrator) -> Sentence:
    if isinstance(base := n.settings.log_base, str):
        return _("Logarithms are natural.")
    return _("Logarithms are to base {base}.", base=constant(base))


def _first_category(n: Narrator) -> Sentence:
    """A file may list the categories in another order than its rows have them."""
    parts = [part for part in (n.data, n.problem.test) if part]
    order = np.argsort(np.concatenate([part.numbers for part in parts]))
    for feature in n.problem.categorical:
        codes = np.concatenate([part.features[feature].values for part in parts])[order]
        if (np.diff(np.unique(codes, return_index=True)[1]) < 0).any():
            if n.data.features[feature].categories == n.data.classes:
                return _("first category in the order of the classes")
            return _("first category that the file lists")
    return _("first category in the table")


def _tie_rule(n: Narrator, has_numbers: bool) -> Sentence:
    within = [WINNING_THRESHOLD[n.settings.tie_break]] if has_numbers else []
    if n.problem.categorical and n.settings.category_split != "multiway":
        within.append(_first_category(n))
    if not within:
        return _("Of tied splits, {feature} wins.", feature=first_feature(n))
    if len(n.data.features) == 1:
        return _("Of tied splits, the {candidate} wins.", candidate=within[0])
    return _(
        "Of tied splits, {feature} wins, and then its {candidate}.",
        feature=first_feature(n),
        candidate=alternatives(within),
    )


def _sizes(n: Narrator) -> Iterator[Sentence]:
    depth = n.settings.max_depth if _keeps_to_depth(n) else None
    if depth and not n.run.is_ensemble:
        yield _("The tree has a depth of at most {depth}.", depth=depth)
    elif depth == 1:
        yield _("Each tree is a stump: it has at most one split.")
    elif depth:
        yield _("Each tree has a depth of at most {depth}.", depth=depth)
    yield from _most_leaves(n)


def _keeps_to_depth(n: Narrator) -> bool:
    """A split that was given may lie below the limit."""
    depth = n.settings.max_depth or inf
    return all(
        len(at.path or ()) < depth
        for at, split in n.givens.items()
        if at.kind is Kind.SPLIT and split
    )


def _most_leaves(n: Narrator) -> Iterator[Sentence]:
    if n.settings.max_leaf_nodes:
        yield ngettext(
            "A tree grows best-first, up to {count} leaf: the leaf that gains most is split next.",
            "A tree grows best-first, up to {count} leaves: the leaf that gains most is split "
            "next.",
            n.settings.max_leaf_nodes,
        )


def _stopping(n: Narrator, *, is_depth_apart: bool) -> Iterator[Part]:
    settings, problem = n.settings, n.problem
    is_allowed = settings.min_impurity_decrease == 0 and not n.is_brief
    allowed = _("A split that gains nothing is allowed.") if is_allowed else None
    cases = list(_leaf_cases(n))
    if settings.max_depth and not (is_depth_apart and _keeps_to_depth(n)):
        cases.insert(0, _("when it is at depth {depth}", depth=settings.max_depth))
    are_stumps = settings.max_depth == 1 and all(tree.grown.children for tree in n.run.trees)
    if cases and not (is_depth_apart and are_stumps and _keeps_to_depth(n)):
        yield in_turn(_("A node is a leaf {cases}.", cases=alternatives(cases)), allowed)
    if problem.least_in_leaf > 1:
        yield ngettext(
            "A split must leave at least {count} row in each child.",
            "A split must leave at least {count} rows in each child.",
            problem.least_in_leaf,
        )
    if settings.min_child_weight > 0:
        least = constant(settings.min_child_weight)
        yield _("Each child needs a cover of at least {least}.", least=least)
    yield from _most_leaves(n)
    # Where there is small print, the algorithm's box has this rule.
    if settings.min_split_loss > 0 and not is_depth_apart:
        price = constant(settings.min_split_loss)
        yield _(
            "From the bottom up, a split is then pruned if it gains less than {price} and has no "
            "split left below it.",
            price=price,
        )
    if settings.ccp_alpha or settings.prune:
        yield pruning.pruning_convention(n)


def _leaf_cases(n: Narrator) -> Iterator[Sentence]:
    criterion, least = n.problem.criterion, n.settings.min_impurity_decrease
    if (rows := n.problem.least_to_split) > 2:
        yield ngettext(
            "when it has fewer than {count} row", "when it has fewer than {count} rows", rows
        )
    if criterion.stops_when_pure:
        is_class = criterion.task == "classification"
        yield _("when it holds one class") if is_class else _("when its values are all equal")
    if least is None:
        yield _("when no split gains anything")
    elif least > 0 and criterion.is_per_row:
        yield _(
            "when its best gain × its share of the rows is below {least}",
            least=constant(least).text,
        )
    elif least > 0:
        yield _("when its best gain is below {least}", least=constant(least).text)


def _advise_of_idle_settings(n: Narrator) -> None:
    """Settings that were changed to no effect, which may mean that another was forgotten."""
    settings, is_preset = n.settings, n.problem.conventions.has_own_medians
    if n.problem.library or not settings.algorithm.grows_trees:
        return
    by_loss, by_criterion = "loss", "criterion"
    cases = [
        ("quantile", by_loss, settings.loss in ("huber", "quantile")),
        ("median", by_loss, settings.loss in ("absolute_error", "huber", "quantile") or is_preset),
        ("zero_sign", by_loss, settings.loss in ("absolute_error", "quantile") or is_preset),
        ("log_base", by_criterion, isinstance(n.problem.criterion, Entropy)),
    ]
    for name, cause, is_used in cases:
        if not is_used and getattr(settings, name) != DECLARATIONS[name].default:
            n.advise(f"The setting {name} has no effect with this {cause}.")


def _arithmetic(n: Narrator) -> Iterator[Sentence]:
    if n.problem.arithmetic.is_exact:
        yield _(
            "Fractions are exact. Logarithms, roots and long fractions are rounded, and marked ≈."
        )
    elif n.problem.arithmetic.is_hand:
        yield _(
            "As on paper, results are rounded {places}, halves away from zero, and the rounded "
            "value is carried on. The terms within a formula are not rounded, and impurities and "
            "gains are compared unrounded.",
            places=places_rule(n),
        )
    elif n.is_brief:
        yield _("Figures are rounded only for printing.")
    else:
        yield _(
            "Full precision is carried. Figures are rounded only for show, halves away from zero, "
            "and an equation shows more digits where it needs them."
        )
    # A lone tree only counts its classes, though C4.5 also averages its features' gains.
    is_counted = n.data.classes and n.run.trees and not n.run.is_ensemble
    averaged = len(n.data.features) if n.problem.conventions.is_c45 else 0
    if (averaged if is_counted else len(n.data)) > n.room.terms and n.settings.detail != "summary":
        yield ngettext(
            "A sum of more than {count} term is written as its total.",
            "A sum of more than {count} terms is written as its total.",
            n.room.terms,
        )


def places_rule(n: Narrator) -> Sentence:
    """Such as: to 2 places (leaf to 1 place)."""
    digits = dict(n.problem.settings.digits or {})
    default = digits.pop("default", None)
    named = separated(
        ngettext("{name} to {count} place", "{name} to {count} places", places, name=name)
        for name, places in digits.items()
    )
    if default is None:
        return _("where stated ({named})", named=named)
    if digits:
        return ngettext(
            "to {count} place ({named})", "to {count} places ({named})", default, named=named
        )
    return ngettext("to {count} place", "to {count} places", default)
