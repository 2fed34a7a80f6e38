"""The formulas that a sheet's questions call for, in letters only."""

from collections.abc import Iterable, Iterator
from typing import Literal, TypeAlias

from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn
from tracer.coursework.families import family_of
from tracer.coursework.papers.paper import Paper
from tracer.document.blocks import Block
from tracer.narration.narrator import Narrator
from tracer.narration.story import Story
from tracer.narration.tree.cross_validation import folds_rule, standard_error_formula
from tracer.narration.tree.error_pruning import estimate_formulas
from tracer.narration.tree.gains import NodeScores
from tracer.narration.tree.pruning import leaf_cost
from tracer.scoring.criteria import GainRatio

_PRUNING = _(
    "A leaf costs its {cost}. A split's pruning alpha is the rise in cost, per leaf saved, from "
    "making its node a leaf. Undo the split with the least, again and again, while that is at most "
    "the price."
)
_BEST_FIRST = _("Always split next the leaf with the largest {gain}, the oldest first.")


Topic: TypeAlias = Literal[
    "before_trees", "splits", "leaves", "questions", "after_trees", "pruning", "importance"
]


def method(story: Story, paper: Paper) -> Iterator[Block]:
    return (block for _topic, blocks in method_by_topic(story, paper) for block in blocks)


def method_by_topic(story: Story, paper: Paper) -> Iterator[tuple[Topic, Iterable[Block]]]:
    n, family = story.n, family_of(story.n.problem)
    yield "before_trees", family.method_before_trees(story)
    if paper.rounds and paper.needs_trees and story.searches_splits:
        tree = story.tree_story(story.run.trees[0])
        if not paper.hands_out_trees:
            yield "splits", NodeScores(n, tree.root, tree.subject).definitions()
        yield "leaves", tree.leaf_rule()
    for kind in dict.fromkeys(question.kind for question in paper.questions):
        yield "questions", kind.formulas(n, paper.answers)
    if story.run.trees and not paper.needs_trees:
        return
    yield "after_trees", family.method_after_trees(story)
    yield "pruning", _pruning(story)
    if paper.asks_for(Kind.IMPORTANCE):
        yield "importance", [n.say(_importance(story) or ())]


def _pruning(story: Story) -> Iterator[Block]:
    n, criterion = story.n, story.n.problem.criterion
    if n.settings.ccp_alpha is not None:
        yield n.say(_PRUNING.filled(cost=leaf_cost(story.tree_story(story.run.trees[0]).root)))
    if n.settings.folds and n.settings.ccp_alpha is not None:
        yield from folds_rule(n)
        yield from standard_error_formula(n) if n.settings.ccp_alpha == "one_se" else ()
    if n.settings.prune:
        yield from estimate_formulas(n)
    if n.settings.min_split_loss > 0:
        yield n.say(_("In pruning, a weak split stays for as long as a split below it does."))
    if n.settings.max_leaf_nodes:
        yield n.say(_BEST_FIRST.filled(gain=_in_whole_tree(n, criterion.gain_noun)))


def _in_whole_tree(n: Narrator, measure: Sentence) -> Sentence:
    is_per_row = n.problem.criterion.is_per_row
    return _("{measure} × its share of the rows", measure=measure) if is_per_row else measure


def _importance(story: Story) -> Sentence | None:
    n, criterion, family = story.n, story.n.problem.criterion, family_of(story.n.problem)
    gain = _("information gain") if isinstance(criterion, GainRatio) else criterion.gain_noun
    if criterion.is_per_row and (n.data.weights or family.weighs_rows):
        gain = _("{gain} × the node's share of the weight", gain=gain)
    elif criterion.is_per_row:
        gain = _("{gain} × the node's share of the rows", gain=gain)
    is_plain = len(story.run.trees) == 1 and n.settings.importance != "per_split"
    return in_turn(
        _("For importance, each split credits its feature with its {gain}.", gain=gain),
        None if is_plain else family.pooling[n.settings.importance].filled(alpha=n.letters.alpha),
        _("Scale the importances to total 1."),
    )
