"""Finding a figure's working among the steps of the trace."""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace

from msgspec import structs

from tracer.basics.addresses import RUN, Address, read_address
from tracer.basics.kinds import Kind
from tracer.coursework.answers import Answers, round_of
from tracer.coursework.families import family_of
from tracer.coursework.precision import Terms
from tracer.document.blocks import Step
from tracer.narration.common.importance import importance_step
from tracer.narration.documents import new_row_steps, score_blocks, story_of
from tracer.narration.story import Story

_STEPS: dict[Kind | None, str] = {
    **dict.fromkeys((Kind.SAMPLE, Kind.OUT_OF_BAG), "sample"),
    **dict.fromkeys((Kind.RESIDUAL, Kind.HESSIAN), "residuals"),
    **dict.fromkeys((Kind.OUTPUT, Kind.RELATIVE_LOSS, Kind.ERROR, Kind.ALPHA), "error"),
    **dict.fromkeys((Kind.RAW_WEIGHT, Kind.NORMALISER, Kind.WEIGHT), "weights"),
    **dict.fromkeys((Kind.PREDICTION, Kind.PROBABILITY, Kind.LOSS), "update"),
    **dict.fromkeys((Kind.OOB_PREDICTION, Kind.OOB_MSE, Kind.OOB_ERROR), "out-of-bag"),
    Kind.IMPORTANCE: "importance",
}
_STEPS_IN_TREE = {None: "tree", Kind.VALUE: "leaves", Kind.PRUNING_ALPHA: "pruning"}


def story_for(answers: Answers, terms: Terms, detail: str) -> Story:
    """The trace, told to the places that the sheet asks for."""
    showing = replace(answers.problem.settings, detail=detail, digits=terms.places)
    return story_of(answers.run, showing, answers.new_rows)


def step_name(story: Story, address: Address) -> str:
    """The step that works the figure out. A node that is never searched may have none."""
    kind, number = address.kind, round_of(address)
    if address.is_in_tree:
        step = _STEPS_IN_TREE.get(kind)
        return address.tree.named(step) if step else str(address.node)
    if number == 0:
        return "init"
    if address.new:
        return str(address.place)
    if kind is Kind.PREDICTION and (
        not address.round or family_of(story.n.problem).is_round_a_tree
    ):
        return "model"
    if kind is Kind.DELTA:
        return story.run.rounds[address.round - 1].tree.place.named("residuals")
    step = _STEPS.get(kind, "scores")
    return (address.tree if step == "residuals" else Address(address.round)).named(step)


def ending_steps(story: Story, names: Collection[str]) -> Iterator[Step]:
    """Those with these names, of the steps that follow the rounds."""
    n = story.n
    if {"model", "out-of-bag"} & set(names):
        yield from (step for step in story.ending() if step.name in names)
    if "scores" in names:
        yield Step("scores", ("Scores",), tuple(score_blocks(story)))
    if "importance" in names:
        yield from importance_step(n, story.run, True)
    if n.new_rows and any(name.startswith("new") for name in names):
        yield from (step for step in new_row_steps(story, n.new_rows) if step.name in names)


def working_of(story: Story, address: Address) -> Step | None:
    """The lines that lead to one figure, or its whole step if no one equation gives it."""
    name, number = step_name(story, address), round_of(address)
    steps = story.start() if number == 0 else ending_steps(story, [name])
    if 0 < number < math.inf and name != "model":
        steps = story.round(int(number))
    step = next((step for step in steps if step.name == name), None)
    if step is None:
        return None
    worked = [read_address(str(getattr(block, "address", ""))) for block in step.blocks]
    if address not in worked:
        return step
    end = worked.index(address)
    earlier = [index for index in range(end) if worked[index]]
    kept = list(range(earlier[-1] + 1 if earlier else 0, end + 1))
    if earlier and not address.is_in_tree:
        # The step's formulas, and those of its figures that this row's goes on from.
        own = [at for at in earlier if (worked[at] or RUN).row in (0, address.row)]
        kept = [*range(earlier[0]), *(own if address.row else ()), *kept]
    return structs.replace(step, blocks=tuple(step.blocks[index] for index in kept))
