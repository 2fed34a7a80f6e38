"""Finding a figure's working among the steps of the trace."""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace

from msgspec import structs

from tracer.basics import addresses
from tracer.coursework.answers import Answers, in_tree, node_at, round_of
from tracer.coursework.papers.paper import Terms
from tracer.document.blocks import Step
from tracer.narration.common.importance import importance_step
from tracer.narration.documents import new_row_steps, score_blocks, story_of
from tracer.narration.story import Story

_STEP_IN_ROUND = {
    **dict.fromkeys(("sample", "out_of_bag"), "sample"),
    **dict.fromkeys(("output", "relative_loss", "error", "alpha"), "error"),
    **dict.fromkeys(("raw_weight", "normaliser", "weight"), "weights"),
    **dict.fromkeys(("prediction", "probability", "loss"), "update"),
}
_STEP_IN_TREE = {"": "tree", "value": "leaves", "alpha": "pruning"}


def story_for(answers: Answers, terms: Terms, detail: str) -> Story:
    """The trace, told to the places that the sheet asks for."""
    showing = replace(answers.problem.settings, detail=detail, digits=terms.places)
    return story_of(answers.run, showing, answers.new_rows)


def step_name(story: Story, address: str) -> str:
    """The step that works the figure out. A node that is never searched may have none."""
    kind, number = addresses.kind_of(address), round_of(address)
    if place := in_tree(address):
        prefix, path, part = place
        return prefix + _STEP_IN_TREE[part] if part in _STEP_IN_TREE else node_at(prefix, path)
    if number == 0:
        return "init"
    if number < math.inf:
        at = addresses.in_round(int(number))
        if kind == "prediction" and story.unit == "tree":
            return "model"
        if kind == "delta":
            return f"{story.run.rounds[int(number) - 1].tree.prefix}residuals"
        if kind in _STEP_IN_ROUND:
            return at + _STEP_IN_ROUND[kind]
        return f"{address.partition('row')[0]}residuals"
    if address.startswith("new"):
        return addresses.place_of(address)
    if kind.startswith("oob_"):
        return "out-of-bag"
    return {"prediction": "model", "importance": "importance"}.get(kind, "scores")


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


def working_of(story: Story, address: str) -> Step | None:
    """The lines that lead to one figure, or its whole step if no one equation gives it."""
    name, number = step_name(story, address), round_of(address)
    steps = story.start() if number == 0 else ending_steps(story, [name])
    if 0 < number < math.inf and name != "model":
        steps = story.round(int(number))
    step = next((step for step in steps if step.name == name), None)
    if step is None:
        return None
    worked = [getattr(block, "address", None) for block in step.blocks]
    if address not in worked:
        return step
    end = worked.index(address)
    earlier = [index for index in range(end) if worked[index]]
    kept = list(range(earlier[-1] + 1 if earlier else 0, end + 1))
    if earlier and not in_tree(address):
        # The step's formulas, and those of its figures that this row's goes on from.
        row = addresses.number_in(address, "row")
        own = [at for at in earlier if addresses.number_in(worked[at] or "", "row") in (None, row)]
        kept = [*range(earlier[0]), *(own if row else ()), *kept]
    return structs.replace(step, blocks=tuple(step.blocks[index] for index in kept))
