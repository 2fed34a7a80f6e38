"""Half-worked tables: a round's, row by row, or that of the root's candidates.

Cells of a column that print alike are all gaps or all filled in, so that none can be copied.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import round_half_away
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _
from tracer.coursework.answers import Answers
from tracer.coursework.precision import places_to_ask, quantity_of
from tracer.coursework.questions.blanks import each_row, standing_for
from tracer.coursework.questions.kinds.trees import spread_of_candidates
from tracer.coursework.questions.question import FIRST_LEARNER, FIRST_TREE, Question, QuestionKind
from tracer.document.blocks import Block, Table
from tracer.narration.documents import story_of
from tracer.narration.figures.notation import accented
from tracer.narration.narrator import Heading, Narrator, Part
from tracer.narration.story import Story
from tracer.narration.tree.candidates import CandidateTable
from tracer.narration.tree.gains import NodeScores
from tracer.narration.workings import printed
from tracer.scoring.splits import Multiway

_MOST_CANDIDATES = 6


class Column(NamedTuple):
    """The figures of one kind, from the top down. Some columns are only there to work from.

    The first few are the `examples`, on the line that is worked in full.
    """

    figures: Sequence[Address]
    has_gaps: bool = True
    examples: int = 1


def _gaps_in(answers: Answers, columns: Sequence[Column]) -> set[Address]:
    """Below the examples, half the values of a column, and all those of the last."""
    places = places_to_ask(answers.problem)

    def as_printed(address: Address) -> Any:
        value = answers.get(address)
        is_class = answers.problem.is_class(address)
        return value if is_class else round_half_away(value, places[quantity_of(address)])

    # A leaf of one row has that row's residual for its value.
    filled = {as_printed(a) for column in columns if not column.has_gaps for a in column.figures}
    gaps = set()
    for column in (column for column in columns if column.has_gaps):
        values = [v for v in dict.fromkeys(map(as_printed, column.figures)) if v not in filled]
        examples = set(map(as_printed, column.figures[: column.examples]))
        rest = [value for value in values if value not in examples] or values
        # In pairs, so that the gaps of a two-way split change sides.
        missing = [v for k, v in enumerate(rest) if k % 4 in (0, 3) or column is columns[-1]]
        gaps |= {address for address in column.figures if as_printed(address) in missing}
    return gaps


class _Gaps(QuestionKind):
    """A subclass has the `columns` that hold figures, and the `table` with every one filled in."""

    def columns(self, answers: Answers, tree: Address) -> list[Column]:
        raise NotImplementedError

    def table(
        self, story: Story, answers: Answers, tree: Address
    ) -> tuple[Table, Mapping[tuple[int, int], Address]]:
        """Also the figure in each cell, by line and column."""
        raise NotImplementedError

    def figures_at(self, answers: Answers, place: Address) -> Iterable[Address]:
        columns = self.columns(answers, place)
        gaps = _gaps_in(answers, columns)
        return [address for column in columns for address in column.figures if address in gaps]

    def shown(self, answers: Answers, place: Address) -> Iterable[Address]:
        every = {address for column in self.columns(answers, place) for address in column.figures}
        return every.difference(self.figures_at(answers, place))

    def asking(self, n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
        table, figures = self.table(story_of(n.run, n.settings), answers, question.place)
        gaps = {at: figure for at, figure in sorted(figures.items()) if figure in question.figures}
        rows = (
            structs.replace(
                row,
                cells=tuple(() if (line, k) in gaps else cell for k, cell in enumerate(row.cells)),
            )
            for line, row in enumerate(table.rows)
        )
        yield n.say(_("This table is half worked. Fill in its gaps."))
        yield standing_for(structs.replace(table, rows=tuple(rows)), gaps.values())

    def solution(self, story: Story, answers: Answers, question: Question) -> Iterator[Block]:
        yield self.table(story, answers, question.place)[0]


class _CandidateGaps(_Gaps):
    def label(self, answers: Answers, place: Address, address: Address) -> Sentence:
        criterion = answers.problem.criterion
        labels: dict[Kind | None, Sentence] = {
            Kind.IMPURITY: _("The {impurity} of a branch", impurity=criterion.noun),
            Kind.WEIGHTED_IMPURITY: _("The branches together"),
            Kind.GAIN: _("The {gain}", gain=criterion.gain_noun),
        }
        if address.candidate:
            return labels[address.kind]
        return super().label(answers, place, address)

    def _candidates(self, answers: Answers, tree: Address) -> list[Address]:
        """To list the only candidate would be to name the split."""
        root = answers.grown(tree)
        count = len(root.listing.gains) if root and not root.scorer.divides_rows else 0
        numbers = spread_of_candidates(count, _MOST_CANDIDATES) if count > 1 else ()
        return [tree.root.of_candidate(number, Kind.GAIN) for number in numbers]

    def _branches(self, answers: Answers, gain: Address) -> list[Address]:
        node, split = answers.node(gain), answers.get(gain.of(Kind.SPLIT))
        assert node
        parts = enumerate(node.scorer.divide(split, node.rows), start=1)
        return [gain.within("branch", k).of(Kind.IMPURITY) for k, rows in parts if len(rows)]

    def columns(self, answers: Answers, tree: Address) -> list[Column]:
        gains = self._candidates(answers, tree)
        branches = [branch for gain in gains for branch in self._branches(answers, gain)]
        totals = [gain.of(Kind.WEIGHTED_IMPURITY) for gain in gains]
        first = sum(branch.candidate == 1 for branch in branches)
        return [Column(branches, examples=first), Column(totals), Column(gains)]

    def table(
        self, story: Story, answers: Answers, tree: Address
    ) -> tuple[Table, Mapping[tuple[int, int], Address]]:
        root, gains = answers.grown(tree), self._candidates(answers, tree)
        assert root
        candidates = [root.candidate(gain.candidate - 1) for gain in gains]
        scores = NodeScores(story.n, root, story.tree_story(root.tree).subject)
        worked = _Worked(scores, candidates)
        numbers = Heading(_("No."), worked.by_split(lambda one: one.candidate.number))
        headings = [numbers, *worked.columns()]
        has_line_for_each_branch = any(isinstance(one.split, Multiway) for one in candidates)
        total, figures, line = len(headings) - 2 - scores.is_ratio, {}, 0
        for gain in gains:
            figures[line, total] = gain.of(Kind.WEIGHTED_IMPURITY)
            figures[line, len(headings) - 1] = gain
            branches = self._branches(answers, gain)
            for k, branch in enumerate(branches):
                at = (line + k, total - 1) if has_line_for_each_branch else (line, total - 2 + k)
                figures[at] = branch
            line += len(branches) if has_line_for_each_branch else 1
        return story.n.table(headings, next(worked.notes(), None)), figures


class _Worked(CandidateTable):
    def total_columns(self) -> Iterator[Heading]:
        """The information gain of a gain ratio would fill the gap before it."""
        total, *others = super().total_columns()
        yield from (total, *others[1:])


class _RoundGaps(_CandidateGaps):
    """Only boosting and AdaBoost have a table for the round. Other trees have their candidates."""

    def _round(self, answers: Answers, tree: Address) -> list[Column]:
        def column(kind: Kind, place: Address = tree, has_gaps: bool = True) -> Column:
            figures = each_row(answers, place, kind)
            return Column([a for a in figures if answers.get(a) is not None], has_gaps)

        before = structs.replace(tree, round=max(tree.round - 1, 0))
        if answers.problem.settings.algorithm.fits_residuals:
            old = [column(Kind.PREDICTION, before, False)] if before.round else []
            leaves = Column(_leaves_by_row(answers, tree), False)
            # With a tree for each class, a probability rests on more than this table.
            new = Kind.PREDICTION, *([] if tree.score else [Kind.PROBABILITY])
            columns = [*old, column(Kind.RESIDUAL), leaves, *map(column, new)]
        elif tree.round and column(Kind.RAW_WEIGHT).figures:
            known = column(Kind.OUTPUT, tree, False), column(Kind.WEIGHT, before, False)
            columns = [*known, column(Kind.RAW_WEIGHT), column(Kind.WEIGHT)]
        else:
            columns = []
        return [column for column in columns if column.figures]

    def columns(self, answers: Answers, tree: Address) -> list[Column]:
        return self._round(answers, tree) or super().columns(answers, tree)

    def table(
        self, story: Story, answers: Answers, tree: Address
    ) -> tuple[Table, Mapping[tuple[int, int], Address]]:
        if not (columns := self._round(answers, tree)):
            return super().table(story, answers, tree)
        n = story.n
        headings = [
            Heading(
                _header(story, tree, column.figures[0]),
                [printed(n, address, answers.get(address)) for address in column.figures],
            )
            for column in columns
        ]
        figures = {
            (line, k): address
            for k, column in enumerate(columns, start=2)
            for line, address in enumerate(column.figures)
        }
        return n.row_table(n.target_column(), *headings), figures


def _leaves_by_row(answers: Answers, tree: Address) -> list[Address]:
    root, problem = answers.node(tree.root), answers.problem
    assert root
    rows = problem.data.numbers.argsort()
    return [root.path(problem.matrix[:, row])[-1].place.of(Kind.VALUE) for row in rows]


def _header(story: Story, tree: Address, figure: Address) -> Part:
    letters = story.n.letters
    headers: dict[Kind | None, Part] = {
        Kind.RESIDUAL: letters.residual,
        Kind.VALUE: _("Leaf's value"),
        Kind.PREDICTION: letters.model[figure.round],
        Kind.PROBABILITY: letters.probability,
        Kind.OUTPUT: letters.learner[tree.round],
        Kind.RAW_WEIGHT: accented(letters.weight, "\u0303"),
        Kind.WEIGHT: _("New {w}", w=letters.weight)
        if figure.round == tree.round
        else letters.weight,
    }
    return headers[figure.kind]


GAPS = _RoundGaps("gaps", _("A half-worked table"), 3, FIRST_LEARNER, room=2)
SPLIT_GAPS = _CandidateGaps("split_gaps", _("The candidate splits"), 3, FIRST_TREE, room=2)
