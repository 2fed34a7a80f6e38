"""What a sheet must state besides the data: conventions, rounding, draws and given values."""

from collections.abc import Iterator

from tracer.basics.addresses import Address, read_address
from tracer.basics.arithmetic import CARRIED, QUANTITIES, decimal_text
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, capitalised, in_turn, listed, ngettext, separated
from tracer.coursework.answers import LEAF, form_of, round_of
from tracer.coursework.families import family_of
from tracer.coursework.figure_names import described, node_name, tree_name
from tracer.coursework.papers.paper import Paper
from tracer.coursework.precision import quantity_of
from tracer.document.blocks import Block, Bullets
from tracer.narration.common.conventions import model_rules
from tracer.narration.narrator import Heading, Narrator, joined
from tracer.narration.story import Story

_NOUNS = {
    "init": _("the start"),
    "residual": _("residuals"),
    "leaf": _("leaf values"),
    "prediction": _("predictions"),
    "probability": _("probabilities"),
    "error": _("errors"),
    "alpha": _("α"),
    "weight": _("weights"),
    "impurity": _("the {impurity}"),
    "gain": _("the {gain}"),
    "loss": _("losses"),
    "importance": _("importances"),
}
_ANY_TIE = _("Where splits or classes tie, take any of them.")


def rules(story: Story, paper: Paper) -> Bullets:
    n, has_tie_rule = story.n, paper.terms.has_tie_rule
    stated = (
        *model_rules(n, story, with_ties=has_tie_rule),
        *(() if has_tie_rule else [_ANY_TIE]),
        *(_naming(n) if n.settings.algorithm.grows_trees and story.searches_splits else ()),
        *filter(None, _rounding(n, paper)),
    )
    return Bullets(tuple(map(n.text, stated)))


def draws(story: Story, paper: Paper) -> Iterator[Block]:
    n, family = story.n, family_of(story.n.problem)
    drawn = (Address(number, kind=Kind.SAMPLE) for number in range(1, paper.rounds + 1))
    if samples := {a.round: separated(rows) for a in drawn if (rows := paper.answers.get(a))}:
        yield n.say(family.sample_rule)
        rounds = Heading(family.round_heading, list(samples))
        yield n.table([rounds, Heading(_("Rows drawn"), list(samples.values()))])
    yield from _feature_draws(n, paper)


def given_values(story: Story, paper: Paper) -> Iterator[Block]:
    n, start = story.n, family_of(story.n.problem).given_start(story)
    stated = [start] if start else []
    for name, value in (n.settings.given or {}).items():
        address = read_address(name)
        assert address
        is_needed = round_of(address) <= paper.rounds or not story.run.rounds
        if address.kind not in (Kind.SAMPLE, Kind.FEATURES) and is_needed:
            said = _("{figure} is {value}.", value=str(value))
            if paper.answers.get(address) is LEAF:
                said = _("{figure} is none: it is a leaf.")
            stated.append(capitalised(said.filled(figure=described(paper.answers, address))))
    if stated:
        yield n.say(_("Use these values in place of those that you would work out:"))
        yield Bullets(tuple(map(n.text, stated)))


def _naming(n: Narrator) -> Iterator[Sentence]:
    is_multiway = n.settings.category_split == "multiway" and bool(n.problem.categorical)
    children = _("1, 2 (yes, then no)")
    if is_multiway and len(n.problem.categorical) < len(n.data.features):
        children = _("1, 2, … (yes, then no; or by category)")
    elif is_multiway:
        children = _("1, 2, … (by category)")
    if n.settings.missing == "default_branch" and any(f.has_gaps for f in n.data.features):
        yield _('Name the branch of the missing rows after a split, as in "x <= 2 (missing: yes)".')
    if not n.problem.pool and not n.problem.conventions.is_c45:
        yield _(
            "A node's candidates come from the values in its own rows. With no candidate, it is "
            "a leaf."
        )
    yield _(
        "The root is at depth 0. Its children are nodes {children}, and those of node 1 are 1.1, "
        "1.2 and so on.",
        children=children,
    )
    orders = [
        _("{feature}: {categories}", feature=feature.name, categories=separated(feature.categories))
        for feature in n.data.features
        if feature.categories
    ]
    if is_multiway:
        yield _("The order of the categories is {orders}.", orders=joined(orders, "; "))
        yield _("A branch that no row takes is a leaf, and predicts what its parent would.")
    elif orders and not n.problem.pool:
        yield _(
            "A test names the smaller group of the node's categories. If the two groups are "
            "the same size, it names the one with the category that comes first in the table."
        )


def _rounding(n: Narrator, paper: Paper) -> Iterator[Sentence | None]:
    figures, arithmetic = map(paper.answers.figure_of, paper.figures), n.problem.arithmetic
    if numbers := {quantity_of(a) for a in figures if form_of(a, n.problem) == "number"}:
        said = _("Give answers to {places}, rounding halves away from zero.")
        if arithmetic.is_exact:
            said = _(
                "Give answers to {places}, rounding halves away from zero, or as exact fractions."
            )
        margin = paper.terms.tolerance
        yield in_turn(
            said.filled(places=_places(n, paper, numbers)),
            _("An answer within {margin} counts.", margin=decimal_text(margin)) if margin else None,
        )
    family = family_of(n.problem)
    carried = (quantity for quantity in family.carried if family.carries(n.problem, quantity))
    rounded = {q for q in carried if arithmetic.places(q) is not None}
    if arithmetic.is_hand and rounded:
        yield _(
            "Round {figures} as you go, to {places}, and go on from the rounded values. Keep all "
            "else unrounded until you write it down.",
            figures=listed(_noun(n, quantity) for quantity in CARRIED if quantity in rounded),
            places=_places(n, paper, rounded),
        )
    elif not n.settings.algorithm.grows_trees:
        yield _("Keep figures unrounded until you write them down.")
    elif n.settings.learners:
        yield _("You may go on from your rounded answers, but compare errors before rounding.")
    else:
        yield _(
            "You may go on from your rounded answers, but keep shares such as 1/3 as fractions, "
            "and compare splits before rounding."
        )


def _noun(n: Narrator, quantity: str) -> Sentence:
    if quantity == "prediction" and n.data.classes:
        return _("scores")
    if not n.settings.algorithm.grows_trees:
        return _NOUNS[quantity].filled(impurity=_("impurities"), gain=_("gains"))
    criterion = n.problem.criterion
    return _NOUNS[quantity].filled(impurity=criterion.noun, gain=criterion.gain_noun)


def _places(n: Narrator, paper: Paper, quantities: set[str]) -> Sentence:
    groups: dict[int, list[Sentence]] = {}
    for quantity in filter(quantities.__contains__, QUANTITIES):
        groups.setdefault(paper.terms.places[quantity], []).append(_noun(n, quantity))
    count, *others = sorted(groups, key=lambda places: -len(groups[places]))
    usual = ngettext("{count} decimal place", "{count} decimal places", count)
    if not others:
        return usual
    exceptions = (_("{figures} to {places}", figures=listed(groups[k]), places=k) for k in others)
    return _("{places} ({exceptions})", places=usual, exceptions=joined(exceptions, "; "))


def _feature_draws(n: Narrator, paper: Paper) -> Iterator[Block]:
    drawn = paper.terms.draws
    if not drawn:
        return
    paths = sorted({node.path or () for node in drawn}, key=lambda path: (len(path), path))
    columns = [
        Heading(
            capitalised(tree_name(n.problem, tree)) if tree.round else _("Features"),
            [separated(drawn[tree.at(path)]) for path in paths],
        )
        for tree in dict.fromkeys(node.tree for node in drawn)
    ]
    yield n.say(
        _("A node tries only the features drawn for it. Your trees may not need every line.")
    )
    yield n.table([Heading(_("At"), [node_name(Address(path=path)) for path in paths]), *columns])
