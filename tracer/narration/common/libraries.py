"""All that is said of libraries. What each does differently is asked of the run's conventions."""

from collections.abc import Iterator

from tracer.basics.sentences import Sentence, _, clauses
from tracer.narration.narrator import Narrator


def library_rules(n: Narrator) -> Iterator[Sentence]:
    if not (library := n.problem.conventions.library):
        return
    if n.problem.library:
        yield _(
            "The splits are those that {library} chose. Every other figure is worked out afresh.",
            library=library,
        )
    yield _(
        "Unlike a textbook, {library} {differences}.",
        library=library,
        differences=clauses(_differences(n)),
    )


def _differences(n: Narrator) -> Iterator[Sentence]:
    settings, conventions, classes = n.settings, n.problem.conventions, len(n.data.classes)
    takes = settings.algorithm.takes
    yield _("rounds features to 32 bits, so a value on a threshold may go either way")
    if conventions.visits_features_at_random and len(n.data.features) > 1:
        yield _("visits features in a random order")
    is_soft = takes("voting") and classes and settings.voting == "probability"
    if conventions.averages_class_shares and is_soft:
        yield _("averages class shares instead of counting votes")
    is_whole = takes("halve_alpha") and classes == 2 and not settings.halve_alpha
    if conventions.leaves_alpha_whole and is_whole:
        yield _("leaves the ½ out of α")
    if conventions.has_own_medians and takes("median") and n.problem.loss.start_rule == "quantile":
        yield _("takes the lower median in a leaf but interpolates at the start")


def first_feature(n: Narrator) -> Sentence:
    """Which feature wins a tie, as the conventions state it."""
    conventions = n.problem.conventions
    if conventions.visits_features_at_random:
        return _("the first in {library}'s random order", library=conventions.library)
    return _("the earlier feature in the table")


def winning_feature(n: Narrator) -> Sentence:
    """The same, as it is said of one tie."""
    conventions = n.problem.conventions
    if conventions.visits_features_at_random:
        return _("the feature that {library} visits first", library=conventions.library)
    return _("the earlier feature in the table")


def tie_by_rounding(test: Sentence) -> Sentence:
    return _("The library's rounding error decided, so split on {test}.", test=test)


def why_best_was_missed(n: Narrator) -> Sentence | None:
    conventions = n.problem.conventions
    if not (n.problem.library and conventions.may_skip_thresholds):
        return None
    return _(
        "{library}'s histogram and approximate methods try only some thresholds.",
        library=conventions.library,
    )


def interpolated_start(n: Narrator, lower: int, upper: int, count: int) -> Sentence:
    return _(
        "{library}'s start interpolates between values {lower} and {upper} of the {count}, "
        "counting from the smallest.",
        library=n.problem.conventions.library,
        lower=lower,
        upper=upper,
        count=count,
    )


def perfect_say(n: Narrator) -> Sentence:
    """What a learner gets whose α would be infinite."""
    conventions = n.problem.conventions
    if conventions.perfect_alpha(1) == 1:
        return _("{library} gives it 1.", library=conventions.library)
    return _("It gets 1 more than all earlier learners together, and so decides alone.")


def lone_root() -> Sentence:
    return _(
        "Nothing is left but the root. Its leaf value is still applied, as in the XGBoost "
        "library; some notes leave the prediction unchanged instead."
    )
