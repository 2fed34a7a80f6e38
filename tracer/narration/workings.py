"""Finding the working of one figure among a story's steps."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain

from msgspec import structs

from tracer.basics.addresses import Address, read_address
from tracer.basics.sentences import _
from tracer.document.blocks import Block, Equation, Step
from tracer.narration.common.importance import plan_importance
from tracer.narration.common.results import plan_matrices, plan_new_rows, plan_scores
from tracer.narration.common.validation import plan_validation
from tracer.narration.documents import story_of
from tracer.narration.pieces import Name, Piece, StepPlan, made
from tracer.narration.story import Story
from tracer.steps.pruning import PRUNING_KINDS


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
    worked = list(map(_figure_of, step.blocks))
    if address not in worked:
        return step
    end = worked.index(address)
    earlier = {index: figure for index, figure in enumerate(worked[:end]) if figure}
    kept = list(range(max(earlier, default=-1) + 1, end + 1))
    if earlier and not address.is_in_tree:
        # The step's formulas, and those of its figures that this row's goes on from.
        own = [index for index, figure in earlier.items() if figure.row in (0, address.row)]
        kept = [*range(min(earlier)), *(own if address.row else ()), *kept]
    return structs.replace(step, blocks=tuple(step.blocks[index] for index in kept))


def working_piece(story: Story, address: Address) -> Piece:
    """A figure's equation, such as round1.alpha.working. It is empty if no equation gives it."""
    assert address.kind

    def make() -> list[Block]:
        full = story_of(story.run, replace(story.n.settings, detail="full"), story.n.new_rows)
        plans = _named(_plans_around(full, address), full.step_of(address))
        blocks = (block for step in made(full.n, plans) for block in step.blocks)
        return [block for block in blocks if _figure_of(block) == address]

    summary = _("The working of {figure}", figure=address.kind.noun)
    return Piece(address.place, f"{address.kind.word}.working", summary, make)


def _plans_around(story: Story, address: Address) -> Iterator[StepPlan]:
    if address.is_in_tree or address.kind in PRUNING_KINDS or story.step_of(address).place.round:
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


def _figure_of(block: Block) -> Address | None:
    return read_address(block.address) if isinstance(block, Equation) and block.address else None
