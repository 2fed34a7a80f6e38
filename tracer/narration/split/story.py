"""Nodes and splits from their class counts, with the criteria side by side."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial

from tracer.basics.addresses import RUN, Address
from tracer.basics.expressions import Symbol, Words, total
from tracer.basics.kinds import PRUNING_KINDS, Kind
from tracer.basics.sentences import Sentence, _, capitalised, in_turn, listed, ngettext, pgettext
from tracer.document.blocks import Block, Equation, side_by_side
from tracer.document.charts import Chart
from tracer.narration.common.conventions import logarithms
from tracer.narration.figures.notation import K, N
from tracer.narration.figures.printing import Format, constant
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.pieces import ALWAYS, IN_STEPS, Name, Piece, StepPlan, only_in
from tracer.narration.split.curves import impurity_curves
from tracer.narration.split.pruning import CountsPruning
from tracer.narration.split.working import (
    BRANCH,
    CriterionWorking,
    gain_definitions,
)
from tracer.narration.tree.error_pruning import TIES
from tracer.narration.tree.gains import entropy_of_sizes
from tracer.narration.worksheet import WorksheetStory, one_step
from tracer.scoring.criteria.classes import Entropy, Misclassification
from tracer.steps.families.split import SplitRun, size
from tracer.steps.families.worksheet import places_in

# The first split or node is always worked, and the others too if all take no more lines than this.
_LINES_WORKED = 16
_NONE = "–"


class SplitStory(WorksheetStory):
    run: SplitRun

    def __init__(self, n: Narrator, run: SplitRun) -> None:
        super().__init__(n, run)
        self.title = _("Comparing splits") if len(run.splits) > 1 else _("Scoring a split")
        if not run.splits:
            self.title = _("Impurity")
        if n.settings.prune:
            self.title = _("Pruning a node") if run.splits else _("Estimated errors")
        # In brief, one split is worked, and the tables of all stand together.
        self._has_one_example = n.is_brief and n.shares_tables and len(run.splits) > 1
        places = places_in(RUN, "criterion", len(run.criteria))
        self.criteria = list(map(partial(CriterionWorking, self), run.criteria, places))
        self._format = cache(self._format_by)

    def aim(self) -> Sentence:
        if self.n.settings.prune:
            return _("We decide whether to prune.") if self.run.splits else _("We estimate errors.")
        if len(self.run.splits) > 1:
            return _("We look for the best split.")
        return _("We score a split.") if self.run.splits else _("We measure impurity.")

    def task(self) -> Iterator[Block]:
        n, splits, classes = self.n, self.run.splits, listed(self.n.class_names)
        if not n.settings.splits:
            yield n.say(_("Nodes of two classes, by the share of each: {names}.", names=classes))
        elif splits:
            said = ngettext(
                "The table has {count} split of a node, with each branch's count of {names}.",
                "The table has {count} splits of one node, with each branch's count of {names}.",
                len(splits),
            )
            yield n.say(said.filled(names=classes))
        else:
            yield n.say(_("The counts of the classes {names}.", names=classes))

    def given_tables(self, most_rows: int) -> Iterator[Block]:
        run = self.run
        lines = [node.parent for node in run.nodes]
        labels = [Heading(_("Node"), [node.name for node in run.nodes])] if len(lines) > 1 else []
        if run.splits:
            lines += [counts for split in run.splits for counts in split.counts]
            names = [name for s in run.splits for name in (s.name, *[""] * (len(s.counts) - 1))]
            branches = [branch for split in run.splits for branch in split.branches]
            labels = [
                Heading(_("Split"), [_("Parent"), *names]),
                Heading(_("Branch"), ["", *branches]),
            ]
        counts = zip(self.n.class_names, zip(*lines, strict=True), strict=True)
        by_class = (Heading(name, list(map(constant, column))) for name, column in counts)
        totals = Heading(_("Total"), [constant(size(line)) for line in lines])
        yield self.n.table([*labels, *by_class, totals])

    def conventions(self) -> Iterator[Sentence]:
        splits = self.run.splits
        if any(isinstance(criterion, Entropy) for criterion in self.run.criteria):
            yield _("{base} We take 0 log 0 as 0.", base=logarithms(self.n))
        if not all(any(counts) for split in splits for counts in split.counts):
            yield _("An empty branch has no impurity, and adds nothing.")
        has_one_branch = any(sum(map(any, split.counts)) == 1 for split in splits)
        if has_one_branch and any(by.is_ratio for by in self.criteria):
            yield _("Where one branch takes every example, the gain ratio counts as 0.")
        if splits and not (self.n.is_brief and self._only_prunes()):
            yield _("A split's accuracy is its stump's: each branch predicts its largest class.")
        if splits and self.n.settings.prune:
            said = _("A split is pruned if that lowers the estimated errors. {tie}")
            yield said.filled(tie=TIES[self.n.settings.prune_tie])
            lines = (line for split in splits for line in (split.parent, *split.counts))
            if any(line.count(max(line)) > 1 and any(line) for line in lines):
                yield _("Of tied classes, the first listed wins.")

    def tie_rules(self) -> Iterator[Sentence]:
        if len(self.run.splits) > 1:
            yield _("Of tied splits, the first listed wins.")

    def formulas(self) -> Iterator[Block]:
        n, distinct = self.n, {by.symbol: by for by in self.criteria}.values()
        names = listed(by.criterion.noun for by in distinct)
        said = _("The {impurity} of a node, with {p} for the share of class {k}:")
        yield n.say(said.filled(impurity=names, p=Symbol("p")[K], k=K))
        yield side_by_side(*(Equation(by.symbol, by.criterion.definition) for by in distinct))
        if not self.run.splits:
            return
        said = _("Branch {b} takes {part} of the parent's {whole} examples.")
        symbol = Symbol("I") if len(distinct) > 1 else self.criteria[0].symbol
        each = _("The weighted impurity of the branches and the gain are:")
        if len(distinct) > 1:
            each = _("For each impurity {symbol}, the gain is how far the split lowers it:")
        each = each.filled(symbol=symbol)
        yield n.say(in_turn(said.filled(b=BRANCH, part=N[BRANCH], whole=N), each))
        yield from gain_definitions(symbol, n.letters.gain)
        for by in self.criteria:
            if by.is_ratio:
                yield Equation(by.spread, entropy_of_sizes(by.criterion, N, BRANCH))
                yield Equation(by.gain, by.fall / by.spread)

    def plan_ending(self) -> Iterator[StepPlan]:
        splits = self.run.splits
        # Pruning one split has no use for its gain.
        shown_in = IN_STEPS if self._only_prunes() else ALWAYS
        formulas = only_in(shown_in, self.plan_formulas())
        yield formulas._replace(title=None) if self.n.shares_tables else formulas
        title = _("The parent") if splits else _("Impurity")
        nodes = [Piece(RUN, "nodes", _("The impurity of each node"), self._nodes)]
        if not self.n.settings.splits:
            nodes.append(Piece(RUN, "curves", _("Impurity against share"), self._curves))
        yield only_in(shown_in, StepPlan(nodes[0].name, title, nodes))
        steps = list(map(self._plan_split, range(1, len(splits) + 1)))
        if len(splits) > 1:
            summary = _("The splits' gains, and the winner by each criterion")
            steps.append(one_step("comparison", _("The best split"), summary, self._comparison))
        yield from (only_in(shown_in, step) for step in steps)
        if self.n.settings.prune:
            yield from CountsPruning(self, self.run).plans()

    def _only_prunes(self) -> bool:
        """Whether there is one split, and no criterion but the mistakes that pruning counts."""
        is_plain = all(isinstance(one, Misclassification) for one in self.run.criteria)
        is_lone = len(self.run.splits) == 1 and not self.n.replaced
        return bool(self.n.settings.prune) and is_plain and is_lone

    def _plan_split(self, number: int) -> StepPlan:
        place, name = RUN.within("split", number), self.run.splits[number - 1].name
        piece = partial(Piece, place)
        pieces = [
            piece("gains", _("The working of the split's gain"), partial(self._gains, number)),
            piece(
                "branches",
                _("Its branches by each criterion"),
                lambda: [self._table(number)],
                IN_STEPS if self._has_one_example else ALWAYS,
            ),
        ]
        title = _("Split {name}", name=name)
        panels = () if self.n.shares_tables else ("gains", "branches")
        return StepPlan(Name(place), title, pieces, panels=panels)

    def step_of(self, address: Address) -> Name:
        if address.kind in PRUNING_KINDS:
            is_of_subtree = address.part("split") and not address.part("branch")
            return Name(address.place, "pruning") if is_of_subtree else Name(RUN, "estimates")
        if number := address.part("split"):
            return Name(RUN.within("split", number))
        return Name(RUN, "nodes" if address.kind is Kind.IMPURITY else "comparison")

    def own_plots(self) -> Mapping[str, Callable[..., list[Chart]]]:
        return {"impurity": lambda request: self._curves()}

    def format_of(self, address: Address) -> Format:
        assert address.kind
        return self._format(address.kind.digits)

    def _format_by(self, quantity: str) -> Format:
        """Small gains need more places than impurities do."""
        figures = self.run.figures.items()
        values = [value for at, value in figures if at.kind and at.kind.digits == quantity]
        largest = max(map(abs, values))
        return self.n.format(quantity, values, size=largest if 1e-9 < largest < 1 else 1)

    def _curves(self) -> list[Chart]:
        return [impurity_curves(self.n.settings)]

    def _shown(self) -> list[CriterionWorking]:
        """The gain ratio's working holds the entropy's, so one column does for both."""
        if self.works_all or self.n.replaced or not any(by.is_ratio for by in self.criteria):
            return self.criteria
        return [by for by in self.criteria if type(by.criterion) is not Entropy]

    def _nodes(self) -> Iterator[Block]:
        nodes, criteria = self.run.nodes, self._shown()
        places = [places_in(by.place.of(Kind.IMPURITY), "node", len(nodes)) for by in criteria]
        is_short = len(nodes) * len(criteria) <= _LINES_WORKED
        example = next((node for node in nodes if sum(map(bool, node.parent)) > 1), nodes[0])
        if self._has_one_example:
            yield self.n.say(_("Before any split, its counts give:"))
        for index, node in enumerate(nodes):
            for by, own in zip(criteria, places, strict=True):
                if len(nodes) == 1 or self.is_worked(is_short or node is example, own[index]):
                    yield from by.impurity(
                        node.name if len(nodes) > 1 else "", node.parent, own[index]
                    )
        if len(nodes) > 1:
            columns = zip(criteria, places, strict=True)
            figures = (answers(by.symbol, map(self.figure, own)) for by, own in columns)
            counts = [", ".join(constant(c).text for c in node.parent) for node in nodes]
            labels = Heading(_("Node"), [node.name for node in nodes]), Heading(_("Counts"), counts)
            yield self.n.table([*labels, *figures])

    def _gains(self, number: int) -> Iterator[Block]:
        splits, criteria = self.run.splits, self._shown()
        lines = len(criteria) * sum(len(split.counts) + 2 for split in splits)
        split = splits[number - 1]
        is_example = number == 1 or lines <= _LINES_WORKED or self.n.is_brief
        is_example = is_example and (number == self._example or not self._has_one_example)
        # Each criterion's formula is shown at work on a branch, and from there on they go alike.
        fullest = max(criteria, key=lambda by: by.is_ratio)
        if self.n.is_brief and self.n.shares_tables and is_example:
            branch = next(
                b for b, own in zip(split.branches, split.counts, strict=True) if any(own)
            )
            said = _(
                "We work out branch {branch}, and then weight the branches by their sizes:",
                branch=branch,
            )
            yield self.n.say(said)
        for by in criteria if self.n.is_brief else ():
            is_shown = by is fullest or self.n.shares_tables
            yield from by.branch_impurities(number, split, is_example and is_shown)
        for by in criteria:
            yield from () if self.n.is_brief else by.branch_impurities(number, split, is_example)
            yield from by.split(
                number, split, is_example and (by is fullest or not self.n.is_brief)
            )
        right = [constant(max(counts)) for counts in split.counts if any(counts)]
        working = total(right) / constant(size(split.parent))
        is_short = len(right) <= self.n.room.terms
        accuracy = RUN.within("split", number).of(Kind.ACCURACY)
        if len(splits) == 1 or self.is_worked(is_example):
            yield from self.work(Words(str(_("Accuracy"))), working if is_short else None, accuracy)

    @property
    def _example(self) -> int:
        """The first split whose branches differ in size, so that their weights matter."""
        sizes = (set(map(size, split.counts)) for split in self.run.splits)
        return next((number for number, own in enumerate(sizes, start=1) if len(own) > 1), 1)

    def _table(self, number: int) -> Block:
        split, criteria = self.run.splits[number - 1], self._shown()
        totals: dict[Kind, Part] = {
            Kind.WEIGHTED_IMPURITY: pgettext("impurity", "Weighted"),
            Kind.INFORMATION_GAIN: self.n.letters.gain,
        }
        if any(by.is_ratio for by in criteria):
            totals |= {Kind.SPLIT_INFORMATION: _("Split information"), Kind.GAIN: _("Gain ratio")}

        def column(by: CriterionWorking) -> Iterator[Part]:
            kinds = totals if by.is_ratio else (Kind.WEIGHTED_IMPURITY, Kind.GAIN)
            for at in (*by.branches(number, split), *(by.of_split(number, k) for k in kinds)):
                yield self.figure(at) if at in self.run.figures else _NONE
            yield from [_NONE] * (len(totals) - len(kinds))

        labels = Heading(
            _("Branch of {name}", name=split.name), [*split.branches, *totals.values()]
        )
        return self.n.table([labels, *(answers(by.symbol, column(by)) for by in criteria)])

    def _comparison(self) -> Iterator[Block]:
        n, splits = self.n, self.run.splits
        if self._has_one_example:
            yield n.say(_("The same working, for every branch of every split, gives:"))
            tables = list(map(self._table, range(1, len(splits) + 1)))
            yield from (side_by_side(*tables[at : at + 2]) for at in range(0, len(tables), 2))
            yield n.say(_("Last, we compare the gains."))
        places = places_in(RUN.of(Kind.ACCURACY), "split", len(splits))
        winners = {self.run.figures[by.place.of(Kind.WINNER)] for by in self.criteria}
        headings = [
            Heading(_("Split"), [split.name for split in splits]),
            *(answers(by.gain, self._told_apart(by)) for by in self.criteria),
            answers(_("Accuracy"), map(self.figure, places)),
        ]
        table = n.table(headings, chosen=winners if len(winners) == 1 else ())
        yield from n.beside_in_brief(table, list(self._verdicts()))

    def _verdicts(self) -> Iterator[Block]:
        """Of several criteria, the last words are on how they differ."""
        n, names = self.n, [split.name for split in self.run.splits]
        by_level: dict[tuple[int, ...], list[CriterionWorking]] = {}
        for by in self.criteria:
            by_level.setdefault(tuple(self.run.level(by.place.of(Kind.WINNER))), []).append(by)
        best, *others = sorted(by_level, key=len)
        is_given = any(by.place.of(Kind.WINNER) in n.replaced for by in self.criteria)
        is_clear = len(best) == 1 < len(self.criteria) and not is_given
        if is_clear and not others:
            yield n.answer(_("By every criterion, {name} is best.", name=names[best[0]]))
        elif is_clear and len(others) == 1 and best[0] in others[0]:
            for by in () if n.is_brief else by_level[others[0]]:
                yield from self._winner(by)
            yield n.answer(
                _(
                    "So {tied} cannot separate {names}, but by {criteria}, {name} is best.",
                    tied=listed(map(_noun, by_level[others[0]])),
                    names=listed(names[k] for k in others[0]),
                    criteria=listed(map(_noun, by_level[best])),
                    name=names[best[0]],
                )
            )
            if [k for k in others[0] if _has_pure_branch(self.run.splits[k].counts)] == [*best]:
                rivals = listed(names[k] for k in others[0] if k not in best)
                said = _(
                    "Unlike {others}, {name} has a pure branch. A criterion that rewards purity is "
                    "the better guide in growing a tree."
                )
                yield n.answer(said.filled(others=rivals, name=names[best[0]]))
        else:
            yield from (block for by in self.criteria for block in self._winner(by))
            if not set(best).intersection(*others):
                yield n.answer(_("So no split is best by every criterion."))

    def _told_apart(self, by: CriterionWorking) -> list[Part]:
        """The gains, with the places that show the winner's lead."""
        address = by.place.of(Kind.WINNER)
        gains, level = self.run.contests[address].tolist(), self.run.level(address)
        spell = self.format_of(by.of_split(1, Kind.GAIN))
        if behind := [gain for index, gain in enumerate(gains) if index not in level]:
            spell = self.n.printer.told_apart(gains[level[0]], max(behind), spell)
        figures = self.run.figures
        return [spell(figures[by.of_split(k, Kind.GAIN)]) for k in range(1, len(gains) + 1)]

    def _winner(self, by: CriterionWorking) -> Iterator[Block]:
        n, address = self.n, by.place.of(Kind.WINNER)
        names, level = [split.name for split in self.run.splits], self.run.level(address)
        said = _("By {criterion}, {name} is best.")
        if len(level) > 1:
            said = _("By {criterion}, {names} tie. The first listed, {name}, wins.")
        said = said.filled(criterion=_noun(by), names=listed(names[k] for k in level))
        idle = None if self.run.contests[address].any() else _("No split gains anything.")
        verdict = in_turn(capitalised(said.filled(name=names[level[0]])), idle)
        yield n.answer(verdict, tone="notice" if len(level) > 1 else "plain")
        if (chosen := self.run.figures[address]) != level[0]:
            yield n.say(_("Given: {name} is taken instead.", name=names[chosen]), tone="notice")


def _has_pure_branch(counts: Iterable[Iterable[object]]) -> bool:
    return any(sum(map(bool, branch)) == 1 for branch in counts)


def _noun(by: CriterionWorking) -> Sentence:
    return by.criterion.gain_noun if by.is_ratio else by.criterion.noun


story_for = SplitStory
