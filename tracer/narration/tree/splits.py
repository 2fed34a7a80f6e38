"""On paper a tree's searches share one table, and a sentence or two says what came of each."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby

from msgspec import structs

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
)
from tracer.document.blocks import Block, Equation, Styled, Table
from tracer.narration.layout import as_one_line
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.pieces import ON_PAPER, Name, Piece, StepPlan, merged
from tracer.narration.tree.candidates import CandidateTable, in_groups, is_told_in_prose
from tracer.narration.tree.decisions import decision, greed, why_leaves
from tracer.narration.tree.nodes import (
    Search,
    is_passed_over,
    members,
    node_label,
    node_name,
    node_title,
    numbering,
    path_of,
)
from tracer.narration.words import quoted, row_list
from tracer.scoring.criteria import Mixture
from tracer.scoring.splits import Threshold
from tracer.steps.nodes import PlacedNode

# The most nodes, and the most different splits, in a table that has a column for each node.
_NODES_ABREAST, _CROSSED_SPLITS = 4, 14
# With more candidates than this below the root, each feature shows only its best.
_STACKED_IN_BRIEF = 30
# The most branches or splits that a sentence names.
_NAMED = 4


class Splits:
    """`searches` are those of one tree that are shown, from its root."""

    def __init__(self, n: Narrator, searches: Sequence[Search]) -> None:
        self.n, self.root = n, searches[0]
        self.searches = [one for one in searches if not is_passed_over(n, one.node)]
        self.passed_over = [one.node for one in searches if one not in self.searches]

    def plan(
        self, scoring: StepPlan, nodes: Callable[[], Iterable[StepPlan]]
    ) -> Iterator[StepPlan]:
        """With the steps that come first: the formulas, and each node's own search."""
        n, place = self.n, self.root.node.tree.place
        if self.root.stands_alone:
            yield from (scoring, *nodes())
            return
        piece = partial(Piece, place, shown_in=ON_PAPER)
        pieces = [
            piece("splits", _("Every node's candidates, in one table"), self._table),
            piece("outcomes", _("The split that wins at each node"), self._outcomes),
        ]
        plan = StepPlan(Name(place, "splits"), _("Splits"), pieces)
        if self.is_crossed:
            example = piece("example", _("The working of one gain"), self._example)
            after = [pieces[1], example] if n.is_for_slides else [example, pieces[1]]
            plan = plan._replace(pieces=[pieces[0], *after], left_out=nodes)
            beside = "outcomes" if n.is_for_slides else "example"
            yield merged([scoring, plan], plan.title, "splits", beside)._replace(name=plan.name)
            return
        yield scoring
        yield from nodes()
        is_begun = n.was_example("impurity", self.root.node.place)
        yield plan._replace(title=_("The other nodes")) if is_begun else plan

    @cached_property
    def searched(self) -> list[Search]:
        return [search for search in self.searches if search.candidates]

    @cached_property
    def is_crossed(self) -> bool:
        """Whether a small tree among others gives only its gains, with a column for each node."""
        n = self.n
        if not (n.is_brief and n.is_small and n.settings.algorithm.is_ensemble):
            return False
        if self.root.node.scorer.divides_rows:
            return False
        # The first stump is worked in full.
        is_later = n.has_said("impurity") and not n.was_example("impurity", self.root.node.place)
        fewest = 1 if is_later and not n.is_for_slides else 2
        if isinstance(n.problem.criterion, Mixture):
            return False
        if not fewest <= len(self.searched) <= _NODES_ABREAST:
            return False
        is_whole = all(len(one.candidates) == len(one.node.listing.gains) for one in self.searched)
        return is_whole and len(self._tests()) <= _CROSSED_SPLITS

    def _tests(self) -> list[str]:
        splits = [one.split for search in self.searched for one in search.candidates]
        splits.sort(key=lambda split: (split.feature, getattr(split, "value", 0)))
        return list(dict.fromkeys(map(self.n.values.test, splits)))

    def _has_own_step(self, search: Search) -> bool:
        is_example = not self.is_crossed and self.n.was_example("impurity", search.node.place)
        return is_example or (self.n.is_tight and not self.n.shares_tables)

    def _example(self) -> Iterator[Block]:
        gains = list(self.root.gains())
        if gains and (said := self._with_an_impurity()):
            gains[0] = self.n.answer(said)
        yield from gains

    def _with_an_impurity(self) -> Sentence | None:
        """The table only gives a node's spread, so the lead to the root's gain works a child's."""
        n, root = self.n, self.root.node
        children = [one for one in self.searched if len(one.node.place.path or ()) == 1]
        if n.is_for_slides or n.givens or not (children and root.winner):
            return None
        child = children[0]
        match child.scores.impurity(True):
            case [Equation() as mean, Equation() as impurity]:
                return _(
                    "At the root, the best split is {test}. {node} is its {branch} branch, and has "
                    "{mean}, so {impurity}. For the root, that gives:",
                    test=quoted(n.values.test(root.winner.split)),
                    node=node_label(child.node),
                    branch=n.values.branch(root.winner.split, child.node.branch),
                    mean=as_one_line(structs.replace(mean, working=None)),
                    impurity=as_one_line(impurity),
                )
        return None

    def _outcomes(self) -> Iterator[Block]:
        """A split that simply wins is marked in the table, which on paper is enough."""
        n = self.n
        # The first root is the example, whichever piece comes first.
        n.is_example("impurity", self.root.node.place)
        # In brief, the drawing or the table gives each node's path, and nodes may share a line.
        is_short = n.is_handout
        outcomes = ((s.node, self._outcome(s)) for s in self.searches if not self._has_own_step(s))
        told = (pair for pair in outcomes if pair[1])
        for _same, group in groupby(told, lambda pair: pair[1] if is_short else pair[0]):
            (node, *others), (said, *_again) = zip(*group, strict=True)
            lead = node_label(node) if is_short else node_title(n, node)
            opening = _("{node}, and likewise {others}.") if others else _("{node}.")
            yield from n.led_by(
                opening.filled(node=lead, others=listed(map(node_name, others))), said
            )
        if self._is_in_prose and (summary := in_turn(*self._what_came_of_it())):
            yield from n.led_by(_("{title}.", title=_("Outcome")), [n.answer(summary)])
        if self.passed_over and (last := self.passed_over[0].parent) and n.once("full tree"):
            yield n.answer(
                ngettext(
                    "With the split at {node}, the tree has its {count} leaf, so growth stops.",
                    "With the split at {node}, the tree has its {count} leaves, so growth stops.",
                    n.settings.max_leaf_nodes or 0,
                    node=node_name(last),
                )
            )
        if not n.run.is_ensemble and (said_of_all := greed([s.node for s in self.searches[1:]])):
            yield n.answer(said_of_all)

    @property
    def _others(self) -> list[Search]:
        return [one for one in self.searched if not self._has_own_step(one)]

    @property
    def _is_in_prose(self) -> bool:
        return is_told_in_prose(self.n) and self._has_own_step(self.root) and bool(self._others)

    def _unsearched(self, nodes: Iterable[PlacedNode]) -> list[PlacedNode]:
        searched = {search.node.place for search in self.searches}
        return [node for node in nodes if node.place not in searched]

    def _first_leaves(self) -> list[PlacedNode]:
        """The root's branches that end at once, if a sentence can name them."""
        leaves = [one for one in self._unsearched(self.root.node.children) if not one.children]
        return leaves if len(leaves) <= _NAMED and why_leaves(leaves) else []

    def _lead(self) -> Iterator[Sentence]:
        if leaves := self._first_leaves():
            said = ngettext(
                "The branch {branches} becomes a leaf, because {reason}.",
                "Each of the branches {branches} becomes a leaf, because {reason}.",
                len(leaves),
            )
            branches = listed(quoted(str(path_of(self.n, leaf))) for leaf in leaves)
            yield said.filled(branches=branches, reason=why_leaves(leaves))
        yield ngettext(
            "The node in the table is searched as the root was, on its own rows.",
            "The nodes in the table are searched as the root was, each on its own rows.",
            len(self._others),
        )

    def _what_came_of_it(self) -> Iterator[Sentence]:
        n = self.n
        made = [
            _("{node} splits on {test}", node=node_name(s), test=quoted(n.values.test(best)))
            for s in (search.node for search in self._others)
            if s.children and (best := s.record.best)
        ]
        if len(made) > _NAMED:
            yield _("Where a node in the table splits, that split is marked.")
        elif made:
            yield _("{title}.", title=capitalised(clauses(made)))
        told = self._first_leaves()
        rest = [node for node in self._unsearched(self.root.node.walk()) if node not in told]
        if reason := why_leaves(rest):
            yield _("Every other branch becomes a leaf, because {reason}.", reason=reason)

    def _outcome(self, search: Search) -> tuple[Block, ...]:
        n, node = self.n, search.node
        given = search.impurity() if node.place.of(Kind.IMPURITY) in n.replaced else ()
        gains: Iterable[Block] = () if self.is_crossed and search is self.root else search.gains()
        if self.is_crossed and node.tree.cuts and n.settings.min_split_loss:
            gains = list(gains) or self._first_weighed(search)
        said = [*search.features(), *given, *search.cuts(), *gains]
        is_marked = n.is_brief or (not said and (n.is_tight or not node.parent))
        is_marked = is_marked or (self._is_in_prose and search in self._others)
        decided = decision(search.scores, says_the_obvious=not is_marked)
        return (*said, *search.choice(), *decided, *search.division())

    def _first_weighed(self, search: Search) -> list[Block]:
        """The gain that pruning starts from, since the table lacks its children's figures."""
        n, node = self.n, search.node
        last = [one for one in self.searched if one.node.children][-1:]
        if last != [search] or not (node.parent and node.record.best and n.once("weighed gain")):
            return []
        said = _("For {test}:", test=quoted(n.values.test(node.record.best)))
        return [n.answer(said), *search.scores.gain(node.record.best, None, with_children=True)]

    def _table(self) -> Iterator[Block]:
        if self.is_crossed:
            yield self._crossed()
        elif others := self._others:
            yield from [self.n.answer(in_turn(*self._lead()))] if self._is_in_prose else ()
            yield from _stacked(self.n, others)

    def _crossed(self) -> Block:
        n, tests, criterion = self.n, self._tests(), self.n.problem.criterion
        columns = [
            Heading(
                _("Node"),
                [
                    _("Rows") if n.names_rows else _("Size"),
                    n.letters.of_criterion(criterion),
                    Styled(str(capitalised(criterion.gain_noun)), is_italic=True),
                    *tests,
                ],
            )
        ]
        for search in self.searched:
            node, scores = search.node, search.scores
            winner = node.winner.number if node.winner and node.children else None
            gains = {
                n.values.test(one.split): (
                    "• " if one.number == winner else "",
                    scores.merit(one.gain),
                )
                for one in search.candidates
            }
            cells: list[Part] = [
                row_list(n.numbers(node.draws())) if n.names_rows else len(node.rows),
                scores.impurity_format(node.record.summary.impurity),
                "",
                *(gains.get(test, "–") for test in tests),
            ]
            columns.append(answers(node_label(node), cells)._replace(align="right"))
        dot = _("A dot marks the split made.") if n.once("crossed") else None
        has_dash = any("–" in column.cells for column in columns) and n.once("crossed out")
        dash = _("A dash: not a candidate at that node.") if has_dash else None
        names = numbering(n, (search.node for search in self.searched))
        mirror = next(self._mirrors(), None)
        mirror = mirror if mirror and n.once("mirror image") else None
        return _headed(n.table(columns, in_turn(dot, dash, mirror, names)), {2})

    def _mirrors(self) -> Iterator[Sentence]:
        """A category with a dash, at a node whose rows it would part as a candidate does."""
        test = self.n.values.test
        every = dict.fromkeys(one.split for search in self.searched for one in search.candidates)
        categories = [split for split in every if not isinstance(split, Threshold)]
        for search in self.searched:
            node, own = search.node, [one.split for one in search.candidates]
            for split in (one for one in categories if one not in own):
                for other in (one for one in own if one.feature == split.feature):
                    sides = [node.scorer.divide(one, node.rows) for one in (split, other)]
                    if list(map(set, sides[0])) == list(map(set, sides[1]))[::-1]:
                        yield _(
                            "At {node}, {test} is no candidate because it is {other} with its "
                            "branches swapped.",
                            node=node_name(node),
                            test=quoted(test(split)),
                            other=quoted(test(other)),
                        )


def _headed(table: Table, starts: Container[int]) -> Table:
    rows = (structs.replace(row, is_heading=at in starts) for at, row in enumerate(table.rows))
    return structs.replace(table, rows=tuple(rows))


def _stacked(n: Narrator, searches: Sequence[Search]) -> Iterator[Block]:
    """Each node has a line for its path and its impurity, above its candidates."""
    shown = [search.candidates for search in searches]
    if n.is_brief and sum(map(len, shown)) > _STACKED_IN_BRIEF:
        shown = [search.best_candidates() for search in searches]
    every = [candidate for own in shown for candidate in own]
    largest = max(searches, key=lambda search: len(search.node.draws()))
    style = largest.kind.style_for(largest.node, every)
    tables = [largest.kind(s.scores, own, style) for s, own in zip(searches, shown, strict=True)]
    yield from tables[0].lead()
    parts = [list(table.columns()) for table in tables]
    columns: list[list[Part]] = [[] for _heading in parts[0]]
    chosen: list[int] = []
    starts = set()
    goes_on: list[bool] = []
    for table, headings in zip(tables, parts, strict=True):
        starts.add(len(columns[0]))
        goes_on += [False, *table.goes_on()]
        chosen += [len(columns[0]) + 1 + line for line in table.chosen()]
        for at, (column, heading) in enumerate(zip(columns, headings, strict=True)):
            column += ["" if at else _own_line(table), *heading.cells]
    whole = [one._replace(cells=cells) for one, cells in zip(parts[0], columns, strict=True)]
    notes = {str(note): note for table in tables for note in table.notes() if note}
    left_out = tables[0].left_out(len(every), sum(table.listed for table in tables))
    stacked = n.table(whole, in_turn(*notes.values(), left_out), chosen)
    yield in_groups(_headed(stacked, starts), goes_on)


def _own_line(table: CandidateTable) -> Part:
    scores, node = table.scores, table.node
    impurity = scores.impurity_format(node.record.summary.impurity)
    title = Styled(str(_("{node}.", node=node_title(table.n, node))), is_italic=True)
    equation: Part = table.n.equals(scores.symbol, impurity)
    if is_told_in_prose(table.n) and table.shows_classes:
        equation = _(
            "{rows}; {impurity}", rows=capitalised(members(table.n, node)), impurity=equation
        )
    return pgettext("two sentences", "{first} {second}", first=title, second=equation)
