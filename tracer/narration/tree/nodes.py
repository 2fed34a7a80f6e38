"""One node's search: its rows, its impurity, its candidates and their gains."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, capitalised, chained, listed, ngettext, pgettext
from tracer.document.blocks import Block
from tracer.narration.narrator import Narrator
from tracer.narration.pieces import ALWAYS, IN_FULL, Name, Piece, StepPlan
from tracer.narration.tree import barred, c45, contest, missing, offers
from tracer.narration.tree.candidates import CandidateTable, candidates_of, is_told_in_prose
from tracer.narration.tree.decisions import decision
from tracer.narration.tree.gains import NodeScores, Subject
from tracer.narration.words import (
    LONGEST_ROW_LIST,
    count_draws,
    count_examples,
    quoted,
    rows_phrase,
    signed,
)
from tracer.scoring.criteria import Spread
from tracer.scoring.splits import Multiway, Split, Threshold, shown_default
from tracer.steps.nodes import PlacedNode
from tracer.steps.trees import Candidate, Tree, walk

_CONDITIONS_IN_TITLE = 3


def node_number(place: Address) -> str:
    """Such as 1.2. The root has none."""
    return ".".join(map(str, place.path or ()))


def node_name(node: PlacedNode) -> Sentence:
    """Within a sentence."""
    return _("node {path}", path=node_number(node.place)) if node.parent else _("the root")


def node_label(node: PlacedNode) -> Sentence:
    """As a heading, or in a table."""
    return capitalised(node_name(node)) if node.parent else _("Root")


def final_size(leaves: int) -> Sentence:
    return ngettext(
        "The final tree has {count} leaf.", "The final tree has {count} leaves.", leaves
    )


def is_passed_over(n: Narrator, node: PlacedNode) -> bool:
    """In brief, for a leaf made by the split that filled the tree: it never competes for a turn."""
    most = n.settings.max_leaf_nodes
    if not (most and n.is_brief and node.parent) or node.children:
        return False
    grown = [each for _place, each in walk(node.tree.grown, node.tree.place.root)]
    is_full = sum(not each.children for each in grown) == most
    is_last = node.parent.record.turn == max(each.turn for each in grown)
    return is_full and is_last and node.record.stop_reason == "max_leaf_nodes"


def numbering(n: Narrator, nodes: Iterable[PlacedNode]) -> Sentence | None:
    """For the first table that names nodes without their paths, unless a drawing has them all."""
    named = next((node for node in nodes if node.parent), None)
    if not named or (n.is_tight and _is_drawn(n, named.tree)) or not n.once("numbering"):
        return None
    if n.settings.trees or (n.settings.category_split == "multiway" and n.problem.categorical):
        return _(
            "Branches are numbered in the order drawn: node 1.2 is down the root's first branch, "
            "and then the second."
        )
    said = _("From the root, 1 is {yes} and 2 is {no}: node 1.2 is reached by {yes}, then {no}.")
    return said.filled(yes=n.values.sides[0], no=n.values.sides[1])


def _is_drawn(n: Narrator, tree: Tree) -> bool:
    """Whether a solution draws all of the tree as it was grown."""
    leaves = sum(not node.children for _place, node in walk(tree.grown, tree.place.root))
    is_shown = tree.root is tree.grown or tree.comparisons or tree.trials or not n.run.is_ensemble
    return bool(is_shown) and leaves <= n.room.leaves


def conditions(n: Narrator, node: PlacedNode, *, are_known: bool = True) -> list[str]:
    """What holds of the node's rows, from the root down, without the limits that others imply."""
    path: list[tuple[Split, int]] = []
    while node.parent and node.parent.record.best:
        path.insert(0, (node.parent.record.best, node.branch))
        node = node.parent
    limits = {
        (split, branch): n.values.condition(split, branch, is_known=are_known)
        for split, branch in path
        if not any(side == branch and _is_tighter(other, split, branch) for other, side in path)
    }
    # A feature's two limits are one interval, such as 1 ≤ x < 2.
    ends = {
        (split.feature, _is_upper_limit(split, branch)): (split, branch)
        for split, branch in limits
        if isinstance(split, Threshold) and shown_default(split, n.data.features) is None
    }
    for (feature, is_upper), (low, branch) in ends.items():
        if not is_upper and (upper := ends.get((feature, True))) and low.value < upper[0].value:
            sign = "≤" if low.comparison.endswith("=") == (branch == 0) else "<"
            first, second = (one for one in limits if one in (upper, (low, branch)))
            limits[first] = f"{signed(n.values.threshold(low))} {sign} {limits[upper]}"
            del limits[second]
    return list(limits.values())


def _is_upper_limit(split: Threshold, branch: int) -> bool:
    return split.comparison.startswith("<") == (branch == 0)


def _is_tighter(one: Split, other: Split, branch: int) -> bool:
    if not (isinstance(one, Threshold) and isinstance(other, Threshold)):
        return False
    if (one.feature, one.comparison, one.missing) != (
        other.feature,
        other.comparison,
        other.missing,
    ):
        return False
    return one.value < other.value if _is_upper_limit(one, branch) else one.value > other.value


def path_of(n: Narrator, node: PlacedNode) -> Sentence:
    """The last few conditions, as one."""
    path = conditions(n, node)
    if len(path) > _CONDITIONS_IN_TITLE:
        path = ["…", *path[-_CONDITIONS_IN_TITLE:]]
    return chained(path, pgettext("conditions", "{first} and {second}"))


def node_title(n: Narrator, node: PlacedNode) -> Sentence:
    if not node.parent:
        return node_label(node)
    return _("{node}: {conditions}", node=node_label(node), conditions=path_of(n, node))


def plan_node(n: Narrator, node: PlacedNode, subject: Subject) -> StepPlan:
    search = Search(n, node, subject)

    def piece(
        word: str,
        summary: Sentence,
        make: Callable[[], Iterable[Block]],
        shown_in: frozenset[str] = ALWAYS,
    ) -> Piece:
        """On paper, only the node that is worked has a step of its own."""

        def if_shown() -> Iterable[Block]:
            return make() if not n.shares_tables or search.is_worked or search.stands_alone else ()

        return Piece(node.place, word, summary, if_shown, shown_in)

    is_divided, is_c45 = node.scorer.divides_rows, n.problem.conventions.is_c45
    about = _("The splits that a size limit bars")
    gains = piece("gains", _("The working of the candidates' gains"), search.gains)
    pieces = [
        piece("rows", _("The rows that reach the node"), search.rows),
        is_divided and piece("parts", _("The rows that are here in part"), search.parts),
        piece("impurity", _("The node's impurity"), search.impurity),
        piece("features", _("The features that the node drew"), search.features),
        search.opens_with_gain and gains,
        is_c45 and piece("cuts", _("Each numeric feature's best cut"), search.cuts),
        piece("candidates", _("The table of candidate splits"), search.table),
        not is_divided
        and piece("barred", about, lambda: barred.barred_splits(search.scores), IN_FULL),
        not search.opens_with_gain and gains,
        is_c45 and piece("contest", _("The average gain, and the gain ratios"), search.choice),
        piece("decision", _("The split that wins, or why none does"), search.decision),
        is_divided
        and piece("division", _("How rows without a value are divided"), search.division),
    ]
    own = [one for one in pieces if isinstance(one, Piece)]
    return StepPlan(Name(node.place), node_title(n, node), own, n.numbers(node.rows))


def members(n: Narrator, node: PlacedNode) -> Sentence:
    """The node's rows. Draws and distinct rows differ in a bootstrap sample, so both are named."""
    if not n.names_rows:
        return count_examples(len(node.rows))
    draws = n.numbers(node.draws())
    if len(draws) == len(node.rows):
        return rows_phrase(draws)
    counts = ngettext(
        "{draws} of {count} distinct row",
        "{draws} of {count} distinct rows",
        len(node.rows),
        draws=count_draws(len(draws)),
    )
    if len(draws) > LONGEST_ROW_LIST:
        return counts
    return _("{rows} ({counts})", rows=rows_phrase(draws), counts=counts)


class Search:
    def __init__(self, n: Narrator, node: PlacedNode, subject: Subject) -> None:
        self.n, self.node, self.subject = n, node, subject

    @cached_property
    def scores(self) -> NodeScores:
        return NodeScores(self.n, self.node, self.subject)

    @cached_property
    def candidates(self) -> list[Candidate]:
        if self.node.offers and self.kind is offers.OfferTable:
            return offers.offered(self.scores)
        return candidates_of(self.n, self.node)

    def best_candidates(self) -> list[Candidate]:
        """Each feature's best, and those that tie with the winner."""
        if self.node.offers or self.n.focus.candidates:
            return self.candidates
        features = {one.split.feature for one in self.candidates}
        best = {
            max((c for c in self.candidates if c.split.feature == f), key=lambda c: c.gain).number
            for f in features
        }
        winner = self.node.winner
        best |= {index + 1 for index in self.node.tied} | {winner.number if winner else None}
        return [one for one in self.candidates if one.number in best]

    @property
    def kind(self) -> type[CandidateTable]:
        if self.node.offers:
            return offers.OfferTable if c45.has_one_table(self.n) else contest.BranchTable
        return missing.KnownRowsTable if self.node.scorer.divides_rows else CandidateTable

    @property
    def stands_alone(self) -> bool:
        """A node with weights or rules of its own shares a table only in brief."""
        return self.node.scorer.divides_rows and not (self.n.is_brief and self.n.shares_tables)

    @property
    def opens_with_gain(self) -> bool:
        """In brief, C4.5's root works a feature with a few categories before it tries any cut."""
        n, node = self.n, self.node
        if not node.offers or node.parent or n.givens or not c45.has_one_table(n):
            return False
        return isinstance(node.record.best, Multiway) and 0 < len(node.children) <= n.room.terms

    @property
    def is_worked(self) -> bool:
        """Only the first node is worked in full, unless all are."""
        n, node = self.n, self.node
        return n.is_full or (len(node.rows) > 1 and n.is_example("impurity", node.place))

    def rows(self) -> Iterator[Block]:
        n, node, scores = self.n, self.node, self.scores
        rows, noun = capitalised(members(n, node)), scores.criterion.noun
        opens = is_told_in_prose(n) and not node.parent and n.has_said("scoring")
        if scores.criterion.task != "classification" or not len(node.rows):
            if opens and isinstance(scores.criterion, Spread) and node.record.summary.impurity:
                said = _("The root holds {rows}. Their mean and {impurity} are:")
                yield n.say(said.filled(rows=members(n, node), impurity=noun))
            else:
                yield n.say(_("{rows}.", rows=rows))
            return
        classes = listed(
            _("{weight} in class {name}", weight=weight, name=name)
            for name, weight in scores.classes_present(node.record.summary)
        )
        if scores.has_weights:
            yield n.say(_("{rows}, with weight {classes}.", rows=rows, classes=classes))
        elif opens:
            said = _("The root holds {rows}, with {classes}, so")
            yield n.say(said.filled(rows=members(n, node), classes=classes))
        else:
            yield n.say(_("{rows}, with {classes}.", rows=rows, classes=classes))

    def impurity(self) -> list[Block]:
        return self.scores.impurity(self.is_worked)

    def features(self) -> Iterator[Block]:
        n, drawn, address = self.n, self.node.record.features, self.node.place.of(Kind.FEATURES)

        def names(features: Iterable[int]) -> Sentence:
            return listed(n.data.features[feature].name for feature in features)

        if drawn is None:
            return
        if address in n.replaced and not n.problem.library:
            if len(replaced := n.replaced[address]) == len(n.data.features):
                notice = _("Given: the features {names}, in place of all of them.")
            else:
                notice = _("Given: the features {names}, in place of {others}.")
            yield n.say(notice.filled(names=names(drawn), others=names(replaced)), tone="notice")
        elif len(drawn) < n.problem.features_of_tree(self.node.place):
            yield n.say(
                ngettext(
                    "Feature drawn: {names}.",
                    "Features drawn: {names}.",
                    len(drawn),
                    names=names(drawn),
                )
            )

    def table(self) -> Iterator[Block]:
        if self.candidates:
            table = self.kind(self.scores, self.candidates)
            yield from table.lead()
            yield table.table()

    def parts(self) -> Iterable[Block]:
        return missing.partial_rows(self.n, self.node) if self.node.scorer.divides_rows else ()

    def cuts(self) -> Iterable[Block]:
        return contest.Contest(self.scores).cuts() if self.n.problem.conventions.is_c45 else ()

    def choice(self) -> Iterable[Block]:
        return contest.Contest(self.scores).choice() if self.n.problem.conventions.is_c45 else ()

    def division(self) -> Iterable[Block]:
        return missing.division(self.n, self.node) if self.node.scorer.divides_rows else ()

    def decision(self) -> Iterator[Block]:
        is_told = self.n.was_example("split made", self.node.place)
        return decision(self.scores, says_the_obvious=not is_told)

    def gains(self) -> Iterator[Block]:
        winner = self.node.winner
        for candidate in self.candidates:
            if not (winner and winner.number == candidate.number):
                yield from self._loser(candidate)
        if winner:
            yield from self._winner(winner)

    def _loser(self, candidate: Candidate) -> Iterator[Block]:
        n, address = self.n, self.node.place.of_candidate(candidate.number or 0, Kind.GAIN)
        if candidate.number and (n.is_full or address in n.givens):
            yield n.say(self._heading(candidate))
            yield from self.scores.gain(candidate.split, address, n.is_full)
            yield from self._given_gain(address, candidate.gain)

    def _winner(self, winner: Candidate) -> Iterator[Block]:
        n, node = self.n, self.node
        address = node.place.of(Kind.GAIN)
        listed_as = node.place.of_candidate(winner.number or 0, Kind.GAIN)
        is_example = self.is_worked or not (node.parent or n.is_tight)
        if is_example or address in n.givens or listed_as in n.givens:
            is_plain = node.children and not (node.tied or node.offers or n.givens)
            if n.is_tight and is_plain and n.is_example("split made", node.place):
                said = _("The best split is {test}:")
                if is_told_in_prose(n):
                    said = _("We split on {test}, which has the largest {gain}:")
                test = quoted(n.values.test(winner.split))
                yield n.answer(said.filled(test=test, gain=self.scores.gain_name))
            elif self.opens_with_gain:
                yield n.answer(contest.Contest(self.scores).first_feature(winner.split))
            else:
                yield n.answer(self._heading(winner))
            yield from self.scores.gain(winner.split, address, self.is_worked)
            if winner.number:
                yield from self._given_gain(listed_as, node.listing.gains[winner.number - 1])
            yield from self._given_gain(address, winner.gain)

    def _heading(self, candidate: Candidate) -> Sentence:
        said = _("The figures for {test} are:") if is_told_in_prose(self.n) else _("For {test}:")
        return said.filled(test=quoted(self.n.values.test(candidate.split)))

    def _given_gain(self, address: Address, gain: object) -> list[Block]:
        n, spell = self.n, self.scores.gain_format
        if address not in n.replaced:
            return []
        return n.given_notice(self.scores.gain_letter, spell(gain), spell(n.replaced[address]))
