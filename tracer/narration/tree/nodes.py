"""One node's search: its rows, its impurity, its candidates and their gains."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, capitalised, chained, listed, ngettext, pgettext
from tracer.document.blocks import Block
from tracer.narration.narrator import Narrator
from tracer.narration.pieces import ALWAYS, IN_FULL, Name, Piece, StepPlan
from tracer.narration.tree.barred import barred_splits
from tracer.narration.tree.c45 import BranchTable, Contest
from tracer.narration.tree.candidates import CandidateTable, candidates_of
from tracer.narration.tree.decisions import decision
from tracer.narration.tree.gains import NodeScores, Subject
from tracer.narration.tree.missing import KnownRowsTable, division, partial_rows
from tracer.narration.words import (
    LONGEST_ROW_LIST,
    count_draws,
    count_examples,
    quoted,
    rows_phrase,
)
from tracer.steps.nodes import PlacedNode
from tracer.steps.trees import Candidate

_CONDITIONS_IN_TITLE = 3


def node_name(node: PlacedNode) -> Sentence:
    """Within a sentence."""
    path = ".".join(map(str, node.place.path or ()))
    return _("node {path}", path=path) if path else _("the root")


def node_label(node: PlacedNode) -> Sentence:
    """As a heading, or in a table."""
    return capitalised(node_name(node)) if node.parent else _("Root")


def numbering(n: Narrator, nodes: Iterable[PlacedNode]) -> Sentence | None:
    """For the first table that names nodes without their paths."""
    if not (any(node.parent for node in nodes) and n.once("numbering")):
        return None
    if n.settings.trees or (n.settings.category_split == "multiway" and n.problem.categorical):
        return _(
            "Branches are numbered in the order drawn: node 1.2 is down the root's first branch, "
            "and then the second."
        )
    return _("From the root, 1 is yes and 2 is no: node 1.2 is reached by yes, then no.")


def conditions(n: Narrator, node: PlacedNode, *, are_known: bool = True) -> list[str]:
    """What holds of the node's rows, from the root down."""
    found = []
    while node.parent and node.parent.record.best:
        found.append(n.values.condition(node.parent.record.best, node.branch, is_known=are_known))
        node = node.parent
    return found[::-1]


def node_title(n: Narrator, node: PlacedNode) -> Sentence:
    path, title = conditions(n, node), node_label(node)
    if len(path) > _CONDITIONS_IN_TITLE:
        path = ["…", *path[-_CONDITIONS_IN_TITLE:]]
    if path:
        both = chained(path, pgettext("conditions", "{first} and {second}"))
        title = _("{node}: {conditions}", node=title, conditions=both)
    return title


def plan_node(n: Narrator, node: PlacedNode, subject: Subject) -> StepPlan:
    search = Search(n, node, subject)

    def piece(
        word: str,
        summary: Sentence,
        make: Callable[[], Iterable[Block]],
        shown_in: frozenset[str] = ALWAYS,
    ) -> Piece:
        """On paper, only the node that is worked has a step of its own."""
        return Piece(
            node.place,
            word,
            summary,
            lambda: make() if not n.shares_tables or search.is_worked or stands_alone(node) else (),
            shown_in,
        )

    pieces = [
        piece("rows", _("The rows that reach the node"), search.rows),
        piece("impurity", _("The node's impurity"), search.impurity),
        piece("features", _("The features that the node drew"), search.features),
        piece("candidates", _("The table of candidate splits"), search.table),
        piece(
            "barred",
            _("The splits that a size limit bars"),
            lambda: barred_splits(search.scores),
            IN_FULL,
        ),
        piece("gains", _("The working of the candidates' gains"), search.gains),
        piece(
            "decision", _("The split that wins, or why none does"), lambda: decision(search.scores)
        ),
    ]
    if node.scorer.divides_rows:
        pieces = _with_divided_rows(search, pieces)
    return StepPlan(Name(node.place), node_title(n, node), pieces, n.numbers(node.rows))


def stands_alone(node: PlacedNode) -> bool:
    """A node with weights or rules of its own can't share a table with the others."""
    return node.scorer.divides_rows


def _with_divided_rows(search: "Search", pieces: list[Piece]) -> list[Piece]:
    n, node = search.n, search.node
    rows, impurity, features, table, _barred, gains, decided = pieces
    piece = partial(Piece, node.place)
    parts = piece("parts", _("The rows that are here in part"), partial(partial_rows, n, node))
    shared = piece(
        "division", _("How rows without a value are divided"), partial(division, n, node)
    )
    searched = [table, gains]
    if n.problem.conventions.is_c45:
        cuts, contest = Contest(n, node, search.subject).pieces()
        searched = [cuts, *searched, contest]
    return [rows, parts, impurity, features, *searched, decided, shared]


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
        return candidates_of(self.n, self.node)

    @property
    def is_worked(self) -> bool:
        """Only the first node is worked in full, unless all are."""
        n, node = self.n, self.node
        return n.is_full or (len(node.rows) > 1 and n.is_example("impurity", node.place))

    def rows(self) -> Iterator[Block]:
        n, node, scores = self.n, self.node, self.scores
        rows = capitalised(members(n, node))
        if scores.criterion.task != "classification" or not len(node.rows):
            yield n.say(_("{rows}.", rows=rows))
            return
        classes = listed(
            _("{weight} in class {name}", weight=weight, name=name)
            for name, weight in scores.classes_present(node.record.summary)
        )
        if scores.has_weights:
            yield n.say(_("{rows}, with weight {classes}.", rows=rows, classes=classes))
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
            kind = KnownRowsTable if self.node.scorer.divides_rows else CandidateTable
            yield (BranchTable if self.node.offers else kind)(self.scores, self.candidates).table()

    def gains(self) -> Iterator[Block]:
        winner = self.node.winner
        for candidate in self.candidates:
            if not (winner and winner.number == candidate.number):
                yield from self._loser(candidate)
        if winner:
            yield from self._winner(winner)

    def _loser(self, candidate: Candidate) -> Iterator[Block]:
        n, address = self.n, self.node.place.of_candidate(candidate.number or 0, Kind.GAIN)
        if n.is_full or address in n.givens:
            yield n.say(self._heading(candidate))
            yield from self.scores.gain(candidate.split, address, n.is_full)
            yield from self._given_gain(address, candidate.gain)

    def _winner(self, winner: Candidate) -> Iterator[Block]:
        n, node = self.n, self.node
        address = node.place.of(Kind.GAIN)
        listed_as = node.place.of_candidate(winner.number or 0, Kind.GAIN)
        is_example = self.is_worked or not (node.parent or n.is_tight)
        if is_example or address in n.givens or listed_as in n.givens:
            yield n.answer(self._heading(winner))
            yield from self.scores.gain(winner.split, address, self.is_worked)
            if winner.number:
                yield from self._given_gain(listed_as, node.listing.gains[winner.number - 1])
            yield from self._given_gain(address, winner.gain)

    def _heading(self, candidate: Candidate) -> Sentence:
        return _("For {test}:", test=quoted(self.n.values.test(candidate.split)))

    def _given_gain(self, address: Address, gain: object) -> list[Block]:
        n, spell = self.n, self.scores.gain_format
        if address not in n.replaced:
            return []
        return n.given_notice(self.scores.gain_letter, spell(gain), spell(n.replaced[address]))
