"""The macro file: every piece and figure that a solution shows, for a teacher's own LaTeX."""

from collections.abc import Iterator, Sequence
from itertools import chain

from tracer.basics.addresses import RUN, Address
from tracer.basics.expressions import Numeral, Quantity
from tracer.basics.kinds import Kind
from tracer.basics.sentences import in_its_language
from tracer.document.blocks import Block, Equation
from tracer.narration.documents import shown_rounds
from tracer.narration.narrator import Narrator
from tracer.narration.tree.candidates import shown_candidates
from tracer.narration.words import ranges
from tracer.narration.workings import WORKING, printed, workings_of
from tracer.solutions.pieces import Catalogue, Excerpt
from tracer.solutions.solution import Solution
from tracer.steps.nodes import PlacedNode
from tracer.writers.latex import Figure, write_macros


def shown_pieces(catalogue: Catalogue) -> list[Excerpt]:
    only = catalogue.solution.showing.only
    return catalogue.matching(only) if only else list(catalogue.listed(_rounds(catalogue)))


@in_its_language
def macro_file(solution: Solution, run: str) -> str:
    """With `only`, it has just those pieces, but still the figures."""
    catalogue = Catalogue(solution)
    story, addresses = catalogue.story, list(dict.fromkeys(_shown_figures(catalogue)))
    worked = {0, *_rounds(catalogue)}
    workings = workings_of(story, (address for address in addresses if address.round in worked))
    pieces: dict[str, Sequence[Block]] = {e.name: e.blocks for e in shown_pieces(catalogue)}
    for address in () if solution.showing.only else filter(workings.__contains__, addresses):
        pieces.setdefault(f"{address}{WORKING}", workings[address])
    values = {
        str(address): _value(story.n, address, catalogue.figures[address], workings.get(address))
        for address in addresses
    }
    comment = [
        f"{story.title}, by Tracer. Make this file again rather than edit it.",
        *abridgements(catalogue),
    ]
    return write_macros(run, pieces, values, "\n".join(comment))


def abridgements(catalogue: Catalogue) -> Iterator[str]:
    """What the list of pieces and the macro file leave out, and how to get it."""
    n, rounds, count = catalogue.story.n, _rounds(catalogue), catalogue.story.round_count()
    if len(rounds) < count:
        worked = ", ".join(map(str, ranges(rounds)))
        yield f"Abridged: of {count:,} rounds, only these are worked: {worked}."
        yield "--show-rounds chooses others."
    if len(n.rows) < len(n.data):
        yield f"Abridged: of {len(n.data):,} rows, only {len(n.rows)} are shown."
    nodes = [node for tree in _trees(catalogue) for node in tree]
    is_cut = any(len(node.listing.gains) > n.room.candidates for node in nodes)
    if is_cut or any(child not in nodes for node in nodes for child in node.children):
        yield "Abridged: only the top nodes and the best candidates are shown."
        is_cut = True
    if is_cut or len(n.rows) < len(n.data):
        yield "--detail full shows all, and a recipe's [pieces] can name any one piece."


def _rounds(catalogue: Catalogue) -> list[int]:
    return shown_rounds(catalogue.story)


def _trees(catalogue: Catalogue) -> Iterator[list[PlacedNode]]:
    """For each shown tree, its top nodes: as many as can be searched or drawn."""
    run, room = catalogue.solution.run, catalogue.story.n.room
    for number in _rounds(catalogue):
        for tree in run.rounds[number - 1].trees:
            nodes = [PlacedNode.root(run.problem, tree, before_pruning=True)]
            for node in nodes:
                if len(nodes) <= 2 * max(room.nodes, room.leaves):
                    nodes += node.children
            yield nodes


def _shown_figures(catalogue: Catalogue) -> Iterator[Address]:
    """A round that isn't worked still has the figures that sum it up, if they are cheap to find."""
    run, n, worked = catalogue.solution.run, catalogue.story.n, set(_rounds(catalogue))
    rows = {0, *n.numbers(n.rows)}
    ends = chain(run.figures_at_start(), run.figures_at_end())
    yield from (address for address, _value in ends if address.row in rows)
    for number in range(1, len(run.rounds) + 1) if n.is_small else sorted(worked):
        figures = chain(run.figures_before_trees(number), run.figures_after_trees(number))
        shown = rows if number in worked else {0}
        yield from (address for address, _value in figures if address.row in shown)
    possible = (place.of(kind) for place, kinds in _places(catalogue) for kind in kinds)
    yield from filter(catalogue.figures.__contains__, possible)


def _places(catalogue: Catalogue) -> Iterator[tuple[Address, Sequence[Kind]]]:
    n, every = catalogue.story.n, list(Kind)
    for node in chain.from_iterable(_trees(catalogue)):
        yield node.place, every
        for index in shown_candidates(node, n.room.candidates):
            yield node.place.of_candidate(index + 1, Kind.GAIN), (Kind.SPLIT, Kind.GAIN)
    yield RUN, every
    yield from ((Address(feature=k + 1), every) for k in range(len(n.data.features)))
    yield from ((Address(new=k + 1), every) for k in range(len(n.new_rows or ())))


def _value(
    n: Narrator, address: Address, value: object, working: Sequence[Block] | None
) -> Figure | str:
    """A number is printed as its equation prints it."""
    figure = printed(n, address, value)
    if not isinstance(figure, Quantity):
        return str(figure)
    equation = working[0] if working and address not in n.replaced else None
    result = equation.result if isinstance(equation, Equation) else None
    shown = result if isinstance(result, Numeral) else n.printer.numeral(figure)
    return Figure(figure.value, shown.text)
