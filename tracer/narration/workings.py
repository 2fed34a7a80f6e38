"""Finding the working of one figure among a story's steps."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
from msgspec import structs

from tracer.basics.addresses import RUN, Address, read_address
from tracer.basics.expressions import Quantity
from tracer.basics.kinds import PRUNING_KINDS, Kind
from tracer.basics.sentences import Sentence, _, capitalised, separated
from tracer.document.blocks import Block, Equation, Paragraph, Step
from tracer.document.walking import flattened
from tracer.narration.common.importance import plan_importance
from tracer.narration.common.results import plan_matrices, plan_new_rows, plan_scores
from tracer.narration.common.validation import plan_validation
from tracer.narration.documents import story_of
from tracer.narration.figures.sums import Terms
from tracer.narration.focus import Focus
from tracer.narration.inner import under
from tracer.narration.narrator import Narrator
from tracer.narration.pieces import Name, Piece, StepPlan, made
from tracer.narration.story import Story
from tracer.narration.tree.gains import NodeScores
from tracer.scoring.splits import Split
from tracer.steps.families.worksheet import Worksheet
from tracer.steps.figures import Figures
from tracer.steps.nodes import PlacedNode

# What follows a figure's address in the name of its working.
WORKING = ".working"
_EVERY_FIGURE = Focus(unlimited=("nodes", "features"), works_all=True)


def step_name(story: Story, address: Address) -> str:
    """The step that works the figure out. A node that is never searched may have none."""
    return str(story.step_of(address))


def ending_steps(story: Story, names: Collection[str]) -> Iterator[Step]:
    """Those with these names, of the steps that follow the rounds."""
    return made(story.n, (plan for plan in _plan_ending(story) if str(plan.name) in names))


def working_of(story: Story, address: Address) -> Step | None:
    """The lines that lead to one figure, or its whole step if no one equation gives it."""
    name = story.step_of(address)
    plans = _plans_around(story, address)
    # A round is told from its beginning, so that a later step repeats no rule.
    told = plans if name.place.round or address.is_in_tree else _named(plans, name)
    step = next((step for step in made(story.n, told) if step.name == str(name)), None)
    if step is None:
        return None
    blocks = list(flattened(step.blocks))
    worked = list(map(figure_of, blocks))
    if address not in worked:
        return step
    end = worked.index(address)
    earlier = {index: figure for index, figure in enumerate(worked[:end]) if figure}
    kept = list(range(max(earlier, default=-1) + 1, end + 1))
    if earlier and not address.is_in_tree:
        # The step's formulas, and those of its figures that this row's goes on from.
        own = [index for index, figure in earlier.items() if figure.row in (0, address.row)]
        kept = [*range(min(earlier)), *(own if address.row else ()), *kept]
    return structs.replace(step, blocks=tuple(blocks[index] for index in kept))


def working_piece(story: Story, address: Address) -> Piece:
    """A figure's equation, such as round1.alpha.working, or else what shows how it came about."""
    assert address.kind
    summary = _("The working of {figure}", figure=address.kind.noun)
    make = partial(_working, story, address)
    return Piece(address.place, address.kind.word + WORKING, summary, make)


def workings_of(story: Story, addresses: Iterable[Address]) -> dict[Address, list[Block]]:
    """The equations of those shown figures that have one. Each step is told only once."""
    thorough, found = _focused(story, _EVERY_FIGURE), dict[Address, list[Block]]()
    steps = {thorough.step_of(address): address for address in addresses}
    for address in steps.values():
        found.update(_equations(thorough, address))
    return found


def figure_of(block: Block) -> Address | None:
    return read_address(block.address) if isinstance(block, Equation) and block.address else None


def printed(n: Narrator, address: Address, value: object) -> Quantity | Sentence | str:
    """A figure on its own, with no table to take its places from."""
    assert address.kind
    if isinstance(value, Split):
        return n.values.test(value)
    if isinstance(value, tuple):
        return separated(sorted(value) if address.kind.form == "rows" else value)
    if n.problem.is_class(address):
        return n.class_name(n.data.labels.index(value))
    return value if isinstance(value, str) else n.format(address.kind.digits, [value])(value)


def _working(story: Story, address: Address) -> Iterator[Block]:
    """Only the figure's own row or candidate is worked, however big the table."""
    if inner := story.inner_story(address):
        return iter(under(address.model, _working(inner, address.under(RUN))))
    candidates, figures = [address.candidate - 1], Figures(story.run, story.n.new_rows)
    # A sheet may ask for a figure that the trace doesn't have.
    if address not in figures:
        return iter(())
    focus = _EVERY_FIGURE._replace(rows=(address.row,))
    wanted = {address}
    if address.kind is Kind.GAIN:
        focus = focus._replace(candidates=lambda node: candidates if address.candidate else [])
        node = figures.node(address)
        if node and node.winner and node.winner.number == address.candidate:
            wanted.add(address.node.of(Kind.GAIN))
    if address.kind and address.kind.form in ("number", "outcome"):
        # A short form may pass over a row's figure, which the full detail works out.
        for detail in ("steps", "full") if address.row else ("steps",):
            for figure, lines in _equations(_focused(story, focus, detail), address):
                if figure in wanted:
                    return iter(lines)
    return _without_equation(story, _focused(story, focus), address, figures[address])


def _equations(story: Story, near: Address) -> Iterator[tuple[Address, list[Block]]]:
    """Those in a figure's step. One whose result is replaced comes with the notice that says so."""
    for piece in _pieces_near(story, near):
        blocks = list(flattened(piece.alone(story.n)))
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if figure := figure_of(block):
                is_notice = isinstance(following, Paragraph) and following.tone == "notice"
                is_replaced = is_notice and figure in story.n.replaced
                yield figure, [block, following] if following and is_replaced else [block]


def _without_equation(
    story: Story, focused: Story, address: Address, value: object
) -> Iterator[Block]:
    """A split has its search, a row its path, and a vote its count."""
    n, kind = story.n, address.kind
    assert kind
    words = {Kind.SPLIT: ("candidates", "decision"), Kind.VALUE: ()}.get(kind, (kind.word,))
    names = {Name(address.place, word) for word in (("path",) if address.new else words)}
    own = [b for p in _pieces_near(story, address) if p.name in names for b in p.alone(n)]
    if own:
        yield from own
        return
    positions = np.flatnonzero(n.data.numbers == address.row)
    trees = [tree for tree in story.run.trees if tree.place == address.tree]
    if len(positions) and trees and kind in (Kind.OUTPUT, Kind.PREDICTION):
        yield n.answer(_("Its path: {path}.", path=story.path(trees[0], n.data, positions[0])[0]))
    elif len(positions) and kind is Kind.PREDICTION and not isinstance(story.run, Worksheet):
        yield from story.new_row(n.data, int(positions[0]))
    elif kind is Kind.OOB_PREDICTION:
        yield from (b for piece in _pieces_near(focused, address) for b in piece.alone(focused.n))
    elif kind is Kind.VALUE and (node := Figures(story.run).node(address, before_pruning=False)):
        lines = list(_as_a_leaf(story, node))
        yield from lines
        if lines and isinstance(lines[-1], Equation):
            return
    figure = _("{figure}: {value}.", figure=kind.noun, value=printed(n, address, value))
    yield n.answer(capitalised(figure))


def _as_a_leaf(story: Story, node: PlacedNode) -> Iterator[Block]:
    """For a class, or for a node that is split and so has no line among the leaves."""
    n, tree = story.n, story.tree_story(node.tree)
    if not len(node.rows):
        return
    yield from tree.leaf_rule()
    if tree.is_for_classes:
        classes = NodeScores(n, node, tree.subject).class_weights(node.record.summary)
        yield n.answer(_("By class, this node has {classes}.", classes=classes))
        return
    first, working = tree.leaf_working(node, Terms(n, node.rows, node.scorer.targets.weights))
    yield from first
    yield from n.work(tree.letter, working, tree.format(node.record.value))


def _focused(story: Story, focus: Focus, detail: str = "steps") -> Story:
    showing = story.n.settings
    if showing.detail != "full":
        showing = replace(showing, detail=detail)
    return story_of(story.run, showing, story.n.new_rows, focus)


def _pieces_near(story: Story, address: Address) -> Iterator[Piece]:
    def every(plans: Iterable[StepPlan]) -> Iterator[StepPlan]:
        for plan in plans:
            yield plan
            yield from every(plan.left_out())

    plan = next(_named(every(_plans_around(story, address)), story.step_of(address)), None)
    return iter(plan.pieces if plan else ())


def _plans_around(story: Story, address: Address) -> Iterator[StepPlan]:
    is_of_tree = address.is_in_tree or address.kind in PRUNING_KINDS
    if story.round_count() and (is_of_tree or story.step_of(address).place.round):
        return story.plan_round(address.round or 1)
    return chain(story.plan_start(), _plan_ending(story))


def _named(plans: Iterable[StepPlan], name: Name) -> Iterator[StepPlan]:
    return (plan for plan in plans if plan.name == name)


def _plan_ending(story: Story) -> Iterator[StepPlan]:
    yield from story.plan_ending()
    yield plan_scores(story, with_charts=False)
    yield from plan_validation(story)
    yield from plan_matrices(story)
    yield from plan_importance(story, is_worked=True)
    yield from plan_new_rows(story)
