"""The conventions that affect a run, each in a sentence."""

from collections.abc import Iterator

from tracer.document.blocks import Bullets, Code, Step
from tracer.narration.figures.printing import constant
from tracer.narration.narrator import Narrator, Part
from tracer.narration.story import Story
from tracer.narration.tree.walkthrough import class_tie_rule
from tracer.narration.words import counted, listed
from tracer.scoring.criteria import Entropy
from tracer.scoring.libraries import ScikitLearnConventions
from tracer.settings.declared import DECLARATIONS

_CATEGORY_RULES = {
    "one_vs_rest": "A category is split off from the rest, and a new one goes with the rest.",
    "subsets": "Categories are parted into two groups in every way. A new one takes the no branch.",
    "multiway": "Each category gets its own branch. A row with a new one stops at that node, "
    "and gets what the node would predict.",
}
_THRESHOLDS = {
    "midpoint": "halfway between neighbouring values",
    "lower": "the lower of two neighbouring values",
    "upper": "the higher of two neighbouring values",
}
_LIBRARIES = {"sklearn": "scikit-learn", "xgboost": "XGBoost"}


def conventions_step(n: Narrator, story: Story) -> Step:
    rules = (*model_rules(n, story), *_idle(n), *_library(n), *_arithmetic(n))
    return Step("conventions", ("Conventions",), (Bullets(tuple(map(n.text, rules))),))


def model_rules(n: Narrator, story: Story, *, with_ties: bool = True) -> tuple[Part, ...]:
    """The rules that decide the model. A homework sheet may leave ties to the student."""
    return (*story.conventions(), *_splitting(n, with_ties), *_stopping(n))


def _splitting(n: Narrator, with_ties: bool) -> Iterator[Part]:
    settings, problem, features = n.settings, n.problem, len(n.data.features)
    has_numbers = len(problem.categorical) < features
    yield _scoring_rule(n)
    if problem.features_per_node < features:
        drawn = f"{problem.features_per_node} of the {features} features"
        yield f"Each node draws {drawn} at random, and tries no others."
    if problem.pool:
        tests = ", ".join(f'"{n.values.test(split)}"' for split in problem.pool)
        ties = " Of tied ones, the first in this list wins." * with_ties
        yield f"The only splits allowed are {tests}.{ties}"
    else:
        if has_numbers:
            test = "≤" if settings.comparison == "<=" else "<"
            yield f"A threshold is {_THRESHOLDS[settings.threshold]}, and the test is {test}."
        if problem.categorical:
            yield _CATEGORY_RULES[settings.category_split]
        if with_ties:
            yield _tie_rule(n, has_numbers)
    if n.data.classes and with_ties:
        yield f"Of tied classes, {class_tie_rule(n)}."


def _scoring_rule(n: Narrator) -> Part:
    criterion, base = n.problem.criterion, n.settings.log_base
    link = " in" if criterion.gain_noun == "reduction" else ", from the"
    rule = f"A split is scored by its {criterion.gain_noun}{link} {criterion.noun}"
    name = () if criterion.symbol.name in criterion.noun else (" (", criterion.symbol, ")")
    if not isinstance(criterion, Entropy):
        return rule, name, "."
    logarithms = "natural" if isinstance(base, str) else ("to base ", constant(base))
    return rule, name, ". Logarithms are ", logarithms, "."


def _tie_rule(n: Narrator, has_numbers: bool) -> str:
    is_visited = isinstance(n.problem.conventions, ScikitLearnConventions)
    column = "the first in scikit-learn's random order" if is_visited else "the first column"
    within = [f"{n.settings.tie_break} threshold"] if has_numbers else []
    if n.problem.categorical and n.settings.category_split != "multiway":
        within.append("first category in the table")
    if len(n.data.features) == 1 and within:
        return f"Of tied splits, the {within[0]} wins."
    then = f", and then its {listed(within, 'or')}" if within else ""
    return f"Of tied splits, {column} wins{then}."


def _stopping(n: Narrator) -> Iterator[Part]:
    settings, problem, criterion = n.settings, n.problem, n.problem.criterion
    least = settings.min_impurity_decrease
    reasons: list[str] = []
    if settings.max_depth:
        reasons.append(f"at depth {settings.max_depth}")
    if problem.least_to_split > 2:
        reasons.append(f"with fewer than {problem.least_to_split} rows")
    if criterion.stops_when_pure:
        is_class = criterion.task == "classification"
        reasons.append("when it holds one class" if is_class else "when its values are all equal")
    if least is None:
        reasons.append("when no split gains anything")
    elif least > 0:
        share = " × its share of the rows" * criterion.is_per_row
        reasons.append(f"when its best gain{share} is below {constant(least).text}")
    allowance = " A split that gains nothing is allowed." * (least == 0)
    yield f"A node is a leaf {listed(reasons, 'or')}.{allowance}"
    if problem.least_in_leaf > 1:
        yield f"A split must leave at least {problem.least_in_leaf} rows in each child."
    if settings.min_child_weight > 0:
        yield "Each child needs a cover of at least ", constant(settings.min_child_weight), "."
    if settings.max_leaf_nodes:
        yield f"A tree grows best-first, up to {settings.max_leaf_nodes} leaves."
    if settings.min_split_loss > 0:
        price = constant(settings.min_split_loss)
        yield "Splits that gain less than ", price, " are then pruned, from the bottom up."
    if settings.ccp_alpha:
        yield "A grown tree is pruned at a price of ", constant(settings.ccp_alpha), " per leaf."


def _idle(n: Narrator) -> Iterator[Part]:
    """Settings that were changed to no effect, which may mean that another was forgotten."""
    settings, is_sklearn = n.settings, n.settings.preset == "sklearn"
    if n.problem.library:
        return
    is_used = {
        "quantile": settings.loss in ("huber", "quantile"),
        "median": settings.loss in ("absolute_error", "huber", "quantile") or is_sklearn,
        "zero_sign": settings.loss in ("absolute_error", "quantile") or is_sklearn,
        "log_base": isinstance(n.problem.criterion, Entropy),
    }
    for name, used in is_used.items():
        if not used and getattr(settings, name) != DECLARATIONS[name].default:
            cause = "criterion" if name == "log_base" else "loss"
            yield "The setting ", Code(name), f" has no effect with this {cause}."


def _library(n: Narrator) -> Iterator[Part]:
    library = _LIBRARIES.get(n.problem.library or n.settings.preset or "")
    if library is None:
        return
    if n.problem.library:
        yield f"The splits are those that {library} chose. Every other figure is worked out afresh."
    conventions = ["rounds features to 32 bits, so a value on a threshold may go either way"]
    if library == _LIBRARIES["sklearn"]:
        conventions += _scikit_learn_habits(n)
    yield f"Unlike a textbook, {library} {'; '.join(conventions)}."


def _scikit_learn_habits(n: Narrator) -> Iterator[str]:
    settings, algorithm, classes = n.settings, n.settings.algorithm.name, len(n.data.classes)
    if len(n.data.features) > 1:
        yield "visits features in a random order"
    if algorithm in ("bagging", "forest") and classes and settings.voting == "probability":
        yield "averages class shares instead of counting votes"
    if algorithm == "adaboost" and classes == 2 and not settings.halve_alpha:
        yield "leaves the ½ out of α"
    if algorithm == "boost" and n.problem.loss.start_rule == "quantile":
        yield "takes the lower median in a leaf but interpolates at the start"


def _arithmetic(n: Narrator) -> Iterator[Part]:
    if n.problem.arithmetic.is_exact:
        yield "Fractions are exact. Logarithms, roots and long fractions are rounded, and marked ≈."
    elif n.problem.arithmetic.is_hand:
        yield (
            f"As on paper, figures are rounded {places_rule(n)}, halves away from zero, and the "
            "rounded value is carried on. Impurities and gains are compared unrounded."
        )
    else:
        yield (
            "Full precision is carried. Figures are rounded only for show, halves away from zero, "
            "and an equation shows more digits where it needs them."
        )
    if len(n.data) > n.room.terms and n.settings.detail != "summary":
        yield f"A sum of more than {n.room.terms} terms is written as its total."


def places_rule(n: Narrator) -> str:
    """Such as: to 2 places (leaf to 1 place)."""
    digits = dict(n.problem.settings.digits or {})
    default = digits.pop("default", None)
    named = ", ".join(f"{name} to {counted(places, 'place')}" for name, places in digits.items())
    if default is None:
        return f"where stated ({named})"
    usual = f"to {counted(default, 'place')}"
    return f"{usual} ({named})" if named else usual
