"""One of a stack's models, told by its own algorithm's story under the stack's names for it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.expressions import Expression, Group, Numeral, Symbol
from tracer.basics.sentences import Sentence, _, capitalised, listed, ngettext
from tracer.data.dataset import Rows
from tracer.document.blocks import Block, Equation, Text, side_by_side
from tracer.narration.common.conventions import model_rules
from tracer.narration.common.libraries import library_rules
from tracer.narration.common.ties import tie_notices
from tracer.narration.documents import shown_rounds, story_of
from tracer.narration.inner import plan_under, under
from tracer.narration.layout import as_one_line
from tracer.narration.narrator import Narrator, Part
from tracer.narration.pieces import StepPlan
from tracer.narration.story import Story
from tracer.narration.tree.gains import NodeScores
from tracer.narration.tree.nodes import Search, node_name
from tracer.narration.tree.walkthrough import TreeStory
from tracer.narration.words import quoted
from tracer.settings.declared import SHOWING
from tracer.steps.families.stack import Model
from tracer.steps.nodes import PlacedNode

Z, META_LEARNER = Symbol("z"), Symbol("g")


def model_name(place: Address) -> Sentence:
    """Within a sentence."""
    member, fold = place.part("member"), place.part("fold")
    if fold:
        return _("member {member} without fold {fold}", member=member, fold=fold)
    return _("member {member}", member=member) if member else _("the meta-learner")


def without(model: Symbol, fold: Expression) -> Symbol:
    return structs.replace(model, superscript=(*model.superscript, Group(-fold)))


class ModelStory:
    """`n` is the stack's narrator."""

    def __init__(self, n: Narrator, place: Address, model: Model) -> None:
        self.n, self.place, self.model, self.run = n, place, model, model.run
        self.is_one_tree = not self.run.is_ensemble
        self.criterion = type(self.run.problem.criterion).__name__

    @cached_property
    def story(self) -> Story:
        return self._told(self.n.settings.detail, self.n.is_tight)

    @cached_property
    def _in_brief(self) -> Story:
        """Its drawings name the rows of each leaf."""
        return self._told("brief", is_read_whole=True)

    def _told(self, detail: str, is_read_whole: bool) -> Story:
        n = self.n
        shared = {name: getattr(n.settings, name) for name in (*SHOWING, "digits")}
        showing = replace(replace(self.run.problem.settings, **shared), detail=detail)
        story = story_of(self.run, showing, None, n.focus, is_read_whole=is_read_whole)
        story.n.advice, story.n.values.sides = n.advice, n.values.sides
        return story

    @property
    def symbol(self) -> Symbol:
        """f₁, or with (−2) above it for the one that never saw fold 2."""
        if not (member := self.place.part("member")):
            return META_LEARNER
        symbol, fold = self.n.letters.learner[member], self.place.part("fold")
        return without(symbol, Numeral(str(fold))) if fold else symbol

    def description(self) -> Sentence:
        said, own = self.story.title, self.run.problem.data.features
        if not self.is_one_tree:
            rounds = self.run.problem.settings.n_estimators
            said = ngettext(
                "{model} of {count} round", "{model} of {count} rounds", rounds, model=said
            )
        elif (depth := self.run.problem.settings.max_depth) and self.n.settings.detail == "summary":
            said = _("{model} of depth {depth} at most", model=said, depth=depth)
        if self.run.problem.settings.features:
            said = _(
                "{model}, on {features} only", model=said, features=listed(f.name for f in own)
            )
        return said

    def rules(self, *, is_drawn: bool = False) -> list[Text]:
        """A tree that `is_drawn` in brief has its scoring and its ties told beside the drawing."""
        story = self._in_brief if is_drawn else self._told("steps", is_read_whole=False)
        stated = *model_rules(story.n, story, with_ties=not is_drawn), *library_rules(story.n)
        return list(map(self.n.text, stated))

    def plans(self, every_round: bool) -> Iterator[StepPlan]:
        """All of its working. Only a member's steps need its name in their titles."""
        story, name = self.story, model_name(self.place) if self.place.part("member") else None
        count = story.round_count()
        yield from (self._renamed(plan, name) for plan in story.plan_start())
        for number in range(1, count + 1) if every_round else shown_rounds(story):
            within = name
            if not self.is_one_tree:
                title = story.round_title(number)
                within = _("{model}, {round}", model=name, round=title) if name else title
            yield from (self._renamed(plan, within) for plan in story.plan_round(number))
        if not self.is_one_tree:
            yield from (self._renamed(plan, name) for plan in story.plan_ending())

    def _renamed(self, plan: StepPlan, name: Sentence | None) -> StepPlan:
        return plan_under(self.place, plan, name)

    @property
    def tree(self) -> TreeStory:
        return self._in_brief.tree_story(self.run.trees[0])

    def drawing(self, beside: Iterable["ModelStory"] = ()) -> Iterable[Block]:
        """Its leaves have as many places as those of the trees `beside` it."""
        tree = self.tree
        tree.format = max(one.tree.format for one in (self, *beside))
        (piece,) = tree.plan_drawing().pieces
        return under(self.place, piece.make())

    def scoring(self) -> Iterator[Block]:
        """What its gains are, unless a model that scores in the same way has said so."""
        tree = self.tree
        if self.n.once(f"gains by {self.criterion}"):
            yield from NodeScores(tree.n, tree.root, tree.subject).definitions()

    @property
    def is_plain_tree(self) -> bool:
        """One tree that splits its root, scores whole rows and has a branch for any category."""
        problem = self.run.problem
        is_usual = problem.settings.category_split != "multiway" and not problem.conventions.is_c45
        is_whole = self.is_one_tree and is_usual and not problem.data.has_gaps
        return is_whole and bool(self.run.trees[0].root.children)

    @cached_property
    def root_search(self) -> Search:
        tree = self.tree
        return Search(tree.n, tree.root, tree.subject)

    def root_working(self) -> Iterator[Block]:
        """The root's impurity, and the gain of its split."""
        search, n = self.root_search, self.n
        assert search.node.winner
        split = search.node.winner.split
        scores, fold = search.scores, self.place.part("fold")
        *mean, impurity = scores.impurity(True)
        example = _("For example, at the root without fold {fold}:", fold=fold)
        said = _("Each branch's {impurity} is found in the same way. So for {test}:")
        test = quoted(search.n.values.test(split))
        lead = n.answer(said.filled(impurity=scores.symbol, test=test))
        lines = [as_one_line(one) for one in mean if isinstance(one, Equation)]
        if lines:
            example = _(
                "For example, the root without fold {fold} has {mean}, so:",
                fold=fold,
                mean=lines[0],
            )
        opening = n.answer(example)
        gain = side_by_side(*scores.gain(split, None, False))
        leaf = [] if n.data.classes else list(self.tree.leaf_workings())
        leaf = [n.say(_("A leaf predicts the mean of its rows:")), *leaf] if leaf else []
        yield from under(self.place, (opening, impurity, lead, gain, *leaf))

    def gains(self, *, with_root: bool) -> Iterator[Block]:
        """What the splits in its drawing gain."""
        tree, n = self.tree, self.tree.n
        shown = {node.place for node in tree.searches_shown()}
        gains = [
            (node, NodeScores(n, node, tree.subject).merit(node.winner.gain))
            for node in tree.root.walk()
            if node.children and node.winner and node.place in shown and (with_root or node.parent)
        ]
        if not gains:
            return
        placed = (_("{value} at {node}", value=gain, node=node_name(node)) for node, gain in gains)
        noun = capitalised(n.problem.criterion.gain_noun)
        yield n.answer(_("{gain}: {values}.", gain=noun, values=listed(placed)))

    def ties(self) -> Iterable[Block]:
        return under(None, tie_notices(self.tree, capitalised(model_name(self.place))))

    def has_tied_splits(self) -> bool:
        roots = (PlacedNode.root(self.run.problem, tree) for tree in self.run.trees)
        return any(node.children and node.tied for root in roots for node in root.walk())

    def path(self, rows: Rows, position: int) -> Part:
        return self.story.path(self.run.trees[0], self.model.own_columns(rows), position)[0]

    def numbers_met(self, row: int) -> list[Part]:
        """A training row's own values of the numeric features that its path tests."""
        n, rows = self.tree.n, self.model.own_columns(self.n.data)
        nodes = self.tree.root.path(n.problem.inputs_of(rows)[:, row])
        tested = {node.record.best.feature for node in nodes[:-1] if node.record.best}
        numeric = (rows.features[f] for f in sorted(tested) if f not in n.problem.categorical)
        return [(one.name, " = ", self.n.values.cell(one, row)) for one in numeric]

    def prediction(self, rows: Rows, position: int) -> Iterable[Block]:
        """How an ensemble comes to its prediction of one row."""
        return under(None, self.story.new_row(self.model.own_columns(rows), position))
