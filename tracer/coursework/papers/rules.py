"""What a sheet must state besides the data: conventions, rounding, draws and given values."""

from collections.abc import Iterable, Iterator

from tracer.basics.addresses import Address, read_address
from tracer.basics.arithmetic import CARRIED, QUANTITIES, decimal_text
from tracer.basics.kinds import Kind
from tracer.basics.sentences import (
    Sentence,
    _,
    capitalised,
    clauses,
    in_turn,
    listed,
    ngettext,
    pgettext,
    separated,
)
from tracer.coursework.answers import COUNTS, LEAF, form_of, round_of
from tracer.coursework.families import family_of
from tracer.coursework.figure_names import described, node_name, tree_name
from tracer.coursework.own_words.markup import placeholders_in
from tracer.coursework.papers.paper import Paper
from tracer.coursework.precision import Terms, quantity_of
from tracer.coursework.variants.fairness import doubtful_decisions
from tracer.document.blocks import Block, Bullets, Paragraph
from tracer.narration.common.conventions import model_rules, rules_of_use
from tracer.narration.figures.values import SIDES, WITH_DEFAULT
from tracer.narration.narrator import Heading, Narrator, Part
from tracer.narration.story import Story
from tracer.narration.tree.pruning import pruning_convention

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
_SCORES = (
    *(Kind.TRAIN_ACCURACY, Kind.TEST_ACCURACY, Kind.VALIDATION_ACCURACY, Kind.VALIDATION_ERROR),
    *(Kind.CONFUSION, Kind.ERROR_RATE, Kind.MEAN_ERROR_RATE, Kind.ACCURACY),
)
_CHILDREN = _(
    "The root's children are nodes {children}, and those of node 1 are 1.1, 1.2 and so on."
)
_ANY_TIE = _("Where splits or classes tie, take any of them.")
TURNED_TESTS = _(
    "A test names the smaller group of the node's categories. If the two groups are "
    "the same size, it names the one with the category that comes first in the table."
)


def conventions(story: Story, paper: Paper) -> Paragraph:
    """Those that can change this student's answers."""
    n, family, may_tie = story.n, family_of(story.n.problem), _may_tie(paper)
    with n.afresh():
        for topic in _moot_topics(paper):
            n.once(topic)
        with_ties = may_tie and paper.terms.has_tie_rule
        model = model_rules(n, story, with_ties=with_ties)
        if paper.hands_out_trees:
            pruning = pruning_convention(n) if paper.asks_for(Kind.LEAVES_LEFT) else None
            model = (*rules_of_use(n, story, with_ties=with_ties), pruning)
        if n.settings.algorithm.grows_trees and not paper.needs_trees:
            model = tuple(story.conventions())
    stated = (
        family.extent(paper.rounds, len(story.run.rounds)) if paper.rounds else None,
        family.model(story),
        *model,
        _ANY_TIE if may_tie and not paper.terms.has_tie_rule else None,
        *(_growing(n, paper) if _searches(story, paper) else ()),
        *(_node_names(story, paper) if _names_nodes(paper) else ()),
        *_rounding(n, paper),
    )
    return _in_turn(n, stated)


def node_names(story: Story, paper: Paper) -> Iterator[Block]:
    """For writing down a whole tree. A question on one node makes them conventions instead."""
    if any(q.kind.asks_nodes for q in paper.questions) and not _names_nodes(paper):
        yield from filter(lambda said: said.text, [_in_turn(story.n, _node_names(story, paper))])


def terms_as_stated(paper: Paper) -> Terms:
    """No rule that the sheet leaves out is held against a student."""
    terms, texts = paper.terms, (source for _where, source in paper.own_texts)
    is_placed = any("conventions" in placeholders_in(source) for source in texts)
    if "conventions" in paper.leave_out and not is_placed:
        is_set = bool(paper.answers.problem.settings.digits) or terms.tolerance is not None
        return terms._replace(has_tie_rule=False, is_stated=is_set)
    return terms if _may_tie(paper) else terms._replace(has_tie_rule=False)


def _may_tie(paper: Paper) -> bool:
    """Pruning and scores rest on further trees and votes, which are not searched for ties."""
    settings = paper.answers.problem.settings
    if settings.prune or settings.ccp_alpha or settings.folds or paper.asks_for(*_SCORES):
        return True
    return any(fault == "ties" for fault, _address in doubtful_decisions(paper))


def _moot_topics(paper: Paper) -> Iterator[str]:
    """What narration calls the rules that change nothing here."""
    settings = paper.answers.problem.settings
    # The sheet lists the rows that are drawn, so nobody needs the seed.
    yield "draws"
    if not paper.asks_for(Kind.LOSS) and settings.tol is None:
        yield "reported loss"
    # A row that fails a test goes down its other branch, which needs no saying.
    if settings.category_split == "one_vs_rest":
        yield "new categories"


def _in_turn(n: Narrator, sentences: Iterable[Part]) -> Paragraph:
    said = [sentence for sentence in sentences if sentence]
    return n.say(in_turn(*said))


def _searches(story: Story, paper: Paper) -> bool:
    grows = story.n.settings.algorithm.grows_trees and story.searches_splits
    return grows and paper.needs_trees and not paper.hands_out_trees


def _names_nodes(paper: Paper) -> bool:
    # A question that shows its tree names each node by its split.
    named = (a for q in paper.questions if not (q.kind.asks_nodes or q.shown) for a in q.figures)
    given = (a for a in paper.answers.problem.givens if a not in paper.revealed)
    return any(address.path for address in (*named, *given, *paper.terms.draws))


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
    yield from family_of(n.problem).given_tables(story)
    for name, value in (n.settings.given or {}).items():
        address = read_address(name)
        assert address
        is_needed = round_of(address) <= paper.rounds or not story.run.rounds
        is_stated = address.kind in (Kind.SAMPLE, Kind.FEATURES) or address in paper.revealed
        if is_needed and not is_stated:
            said = _("{figure} is {value}.", value=str(value))
            if paper.answers.get(address) is LEAF:
                said = _("{figure} is none: it is a leaf.")
            stated.append(capitalised(said.filled(figure=described(paper.answers, address))))
    if stated:
        yield n.say(_("Use these values in place of those that you would work out:"))
        yield Bullets(tuple(map(n.text, stated)))


def _growing(n: Narrator, paper: Paper) -> Iterator[Sentence]:
    is_deep, has_numbers = (
        n.settings.max_depth != 1,
        len(n.problem.categorical) < len(n.data.features),
    )
    if n.settings.max_depth:
        yield _("The root is at depth 0.")
    if is_deep and has_numbers and not (n.problem.pool or n.problem.conventions.is_c45):
        yield _("A node's candidates come from the values in its own rows.")
    if any(not len(child.rows) for node in paper.searched_nodes for child in node.children):
        yield _("A branch that no row takes is a leaf, and predicts what its parent would.")


def _node_names(story: Story, paper: Paper) -> Iterator[Sentence]:
    n = story.n
    if n.settings.trees:
        yield _CHILDREN.filled(children=_("1, 2, … (as they are drawn)"))
    if not (n.settings.algorithm.grows_trees and story.searches_splits):
        return
    is_multiway = n.settings.category_split == "multiway" and bool(n.problem.categorical)
    children = _("1, 2 (yes, then no)")
    if is_multiway and len(n.problem.categorical) < len(n.data.features):
        children = _("1, 2, … (yes, then no; or by category)")
    elif is_multiway:
        children = _("1, 2, … (by category)")
    if n.settings.missing == "default_branch" and any(f.has_gaps for f in n.data.features):
        example = WITH_DEFAULT.filled(test="x <= 2", branch=SIDES[0])
        yield _(
            'Name the branch of the missing rows after a split, as in "{split}".', split=example
        )
    yield _CHILDREN.filled(children=children)
    orders = category_orders(n)
    if is_multiway:
        yield _("The order of the categories is {orders}.", orders=clauses(orders))
    # In a whole tree, a test may be turned round.
    elif orders and not n.problem.pool and _names_nodes(paper):
        yield TURNED_TESTS


def category_orders(n: Narrator) -> list[Sentence]:
    said, named = _("{feature}: {categories}"), (f for f in n.data.features if f.categories)
    return [said.filled(feature=f.name, categories=separated(f.categories or ())) for f in named]


def _rounding(n: Narrator, paper: Paper) -> Iterator[Sentence | None]:
    # The places of a correction alone would tell which line has the slip.
    about = (
        a for q in paper.questions for a in q.about if a.kind not in (*COUNTS, Kind.CORRECTION)
    )
    figures, arithmetic = map(paper.answers.figure_of, about), n.problem.arithmetic
    if numbers := {quantity_of(a) for a in figures if form_of(a, n.problem) == "number"}:
        said = _("Give answers to {places}, rounding halves away from zero.")
        if arithmetic.is_exact and paper.terms.takes_fractions:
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
    elif paper.hands_out_trees or not paper.needs_trees:
        yield _("You may go on from your rounded answers.")
    elif n.settings.learners:
        yield _("You may go on from your rounded answers, but compare errors before rounding.")
    else:
        yield _(
            "You may go on from your rounded answers, but keep shares such as 1/3 as fractions, "
            "and compare splits before rounding."
        )


def _noun(n: Narrator, quantity: str) -> Sentence:
    if noun := family_of(n.problem).nouns.get(quantity):
        return noun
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
    return _("{places} ({exceptions})", places=usual, exceptions=clauses(exceptions))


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
    yield n.table(
        [
            Heading(
                pgettext("the node of a draw", "At"),
                [node_name(Address(path=path)) for path in paths],
            ),
            *columns,
        ]
    )
