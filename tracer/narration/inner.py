"""A model's own pieces, as parts of the story of a run that holds that model."""

from collections.abc import Callable, Iterable
from functools import partial

from msgspec import structs

from tracer.basics.addresses import Address, read_place
from tracer.basics.sentences import Sentence, _, capitalised
from tracer.document.blocks import Block, Equation, SideTree, TreeDiagram, TreeNode
from tracer.document.walking import blocks_of, changed
from tracer.narration.pieces import Name, Piece, StepPlan


def under(model: Address | None, blocks: Iterable[Block]) -> tuple[Block, ...]:
    """With the outer run's addresses for their figures. With no model, they have none."""

    def moved(name: str) -> str:
        place, word = read_place(name)
        return place.under(model).named(word) if model else name

    def equation(own: Equation) -> Equation:
        return structs.replace(own, address=moved(own.address) if model and own.address else None)

    def node(own: TreeNode) -> TreeNode:
        children = tuple(map(node, own.children))
        return structs.replace(own, address=moved(own.address), children=children)

    equations = changed(blocks, Equation, equation)
    return changed(equations, TreeDiagram, lambda own: structs.replace(own, root=node(own.root)))


def plan_under(model: Address, plan: StepPlan, name: Sentence | None) -> StepPlan:
    """`name` leads its title. A rule is explained once for all the folds of a member."""

    def moved(piece: Piece) -> Piece:
        return piece._replace(
            place=piece.place.under(model),
            make=lambda: under(model, piece.make()),
            topic=piece.topic and f"{piece.topic} of {model.parts[0]}",
        )

    def tree(make: Callable[[], SideTree]) -> SideTree:
        own = make()
        (diagram,) = blocks_of(TreeDiagram, under(model, [own.diagram]))
        return structs.replace(own, diagram=diagram)

    title = plan.title
    if name and title:
        title = capitalised(_("{model}: {title}", model=name, title=title))
    return plan._replace(
        name=Name(plan.name.place.under(model), plan.name.word),
        title=title,
        tree=plan.tree and partial(tree, plan.tree),
        pieces=list(map(moved, plan.pieces)),
        left_out=lambda: (plan_under(model, other, name) for other in plan.left_out()),
    )
