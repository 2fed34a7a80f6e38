"""Where the planes stand: all of them among a run's pieces, and the clearest in its documents."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from tracer.basics.addresses import RUN
from tracer.basics.sentences import _
from tracer.document.blocks import Block, side_by_side
from tracer.document.planes import Plane
from tracer.narration.pictures.planes import TreePlane
from tracer.narration.pieces import ON_PAPER, Name, Piece, StepPlan, step_for
from tracer.narration.story import Story

_SCATTERS_TOGETHER = _ROUNDS_DRAWN = 6


def planes_of(story: Story, number: int) -> list[TreePlane]:
    """A round may have a tree for each class, or none."""
    trees = (tree for round_ in story.run.rounds[number - 1 : number] for tree in round_.trees)
    return [TreePlane(story.tree_story(tree), story.row_weights(number)) for tree in trees]


def plan_planes(story: Story, number: int) -> Iterator[StepPlan]:
    """The round's pictures that can be asked for by name."""
    for plane in planes_of(story, number):
        if not plane.obstacle:
            yield step_for(_partition(plane), None)
            if plane.has_rows:
                yield step_for(_scatter(plane), None)


def illustrated(story: Story, number: int, plans: Iterable[StepPlan]) -> Iterator[StepPlan]:
    """A partition beside its tree or, where rows are reweighted, a scatter with the error."""
    n, is_reweighted = story.n, story.row_weights(number) is not None
    # On paper the scatters stand together in the result, where they can be compared.
    is_left_out = n.is_tight if is_reweighted else number > (1 if n.is_brief else _ROUNDS_DRAWN)
    planes = [] if is_left_out else [one for one in planes_of(story, number) if one.suits_handout]
    beside = {Name(one.tree.place, "error" if is_reweighted else "tree"): one for one in planes}
    for plan in plans:
        drawn = [beside[piece.name] for piece in plan.pieces if piece.name in beside]
        pieces = [_as_extra(_scatter(one) if is_reweighted else _partition(one)) for one in drawn]
        if not pieces:
            yield plan
        elif n.is_for_slides:
            yield from (plan, StepPlan(pieces[0].name, _("The regions"), pieces))
        elif is_reweighted:
            yield plan._replace(pieces=[*plan.pieces, *pieces])
        else:
            at = [piece.word for piece in plan.pieces].index("tree") + 1
            panels = tuple(dict.fromkeys([*(plan.panels or ["tree"]), "partition"]))
            yield plan._replace(
                pieces=[*plan.pieces[:at], *pieces, *plan.pieces[at:]], panels=panels
            )


def plan_scatters(story: Story, numbers: Sequence[int]) -> Iterator[StepPlan]:
    """The worked rounds' learners side by side, where rows are reweighted."""
    reweighted = [m for m in numbers[:_SCATTERS_TOGETHER] if story.row_weights(m) is not None]
    planes = [one for m in reweighted for one in planes_of(story, m) if one.suits_handout]
    if planes:

        def together() -> list[Block]:
            return [side_by_side(*(_extra(plane.scatter()) for plane in planes))]

        yield step_for(Piece(RUN, "scatters", _("The learners, drawn"), together, ON_PAPER), None)


def planes_show_fit(story: Story) -> bool:
    """On paper, a lone tree's partition or a vote's scatters stand in for the chart of the fit."""
    is_vote = story.n.data.classes and story.row_weights(1) is not None
    are_enough = story.n.is_tight and (is_vote or not story.run.is_ensemble)
    return bool(are_enough) and any(plane.suits_handout for plane in planes_of(story, 1))


def _partition(plane: TreePlane) -> Piece:
    summary = _("The leaves as boxes, with their values")
    return Piece(plane.tree.place, "partition", summary, lambda: [plane.partition()])


def _scatter(plane: TreePlane) -> Piece:
    summary = _("The learner among the rows, which are sized by weight")
    return Piece(plane.tree.place, "scatter", summary, lambda: [plane.scatter()])


def _extra(plane: Plane) -> Plane:
    return structs.replace(plane, is_extra=True)


def _as_extra(piece: Piece) -> Piece:
    return piece._replace(make=lambda: [_extra(b) for b in piece.make() if isinstance(b, Plane)])
