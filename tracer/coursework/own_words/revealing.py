"""A figure that the teacher's text reveals is a given: the key goes on from it as it is printed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby, product
from typing import Any, TypeAlias

from tracer.basics.addresses import Address, read_address
from tracer.basics.errors import blaming
from tracer.basics.expressions import Numeral, Relation
from tracer.basics.kinds import Kind
from tracer.coursework.answers import LEAF, Answers, form_of, rank_of, round_of
from tracer.coursework.options import PASSAGES, Options
from tracer.coursework.own_words.markup import Inset, placeholders_in
from tracer.coursework.own_words.placeholders import Placeholders, figure_named
from tracer.coursework.papers.assignment import paper_on
from tracer.coursework.papers.paper import Paper
from tracer.coursework.precision import is_rounding
from tracer.coursework.questions.additions import with_additions
from tracer.document.blocks import Block, Equation, Table, Text, TreeDiagram, TreeNode
from tracer.document.walking import flattened
from tracer.engine.running import solve
from tracer.narration.pieces import Name

# Each figure, with the number as it is printed. Anything else is printed exactly.
_Shown: TypeAlias = Iterator[tuple[Address, str | None]]

# The sheet states the draws anyway, and a rounded gain could turn a decision.
_NEVER_GIVEN = (Kind.SAMPLE, Kind.FEATURES, Kind.GAIN, Kind.LOSS)
_BY_ROW = (Kind.RESIDUAL, Kind.OUTPUT, Kind.PREDICTION, Kind.PROBABILITY, Kind.WEIGHT)


def with_revealed(paper: Paper, options: Options) -> Paper:
    """A revealed figure is no longer asked for, unless that would leave its question empty."""
    revealed = {address: where for where, (address, _text) in _all_shown(paper)}
    if not revealed:
        return paper
    given, answers = _as_printed(paper, revealed)
    figures = ([paper.answers.figure_of(a) for a in q.figures] for q in paper.questions)
    kept = {address for own in figures if given.keys() >= set(own) for address in own}
    rest = {address: value for address, value in given.items() if address not in kept}
    asked = {paper.answers.figure_of(address) for address in paper.figures}
    parts = paper_on(_rerun(paper.answers, rest), options).parts
    revealed = {a: where for a, where in revealed.items() if a in given or a in asked}
    return paper._replace(answers=answers, parts=parts, revealed=revealed, also_asked=asked)


def warnings_on_revealed(paper: Paper) -> Iterator[str]:
    still = {paper.answers.figure_of(address) for address in paper.figures}
    clashes = [address for address in paper.revealed if address in paper.also_asked]
    for (where, is_still), group in groupby(clashes, lambda a: (paper.revealed[a], a in still)):
        first, *others = group
        names = f"{first} and {len(others)} more, which are" if others else f"{first}, which is"
        result = "Students can copy from it." if is_still else "The sheet asks only for the rest."
        yield f"{where[0].upper()}{where[1:]} reveals {names} also asked for. {result}"


def _as_printed(
    paper: Paper, revealed: Mapping[Address, str]
) -> tuple[dict[Address, Any], Answers]:
    """In the order of the working, since a rounded figure changes those that follow from it."""
    original, given = paper.answers, dict[Address, Any]()
    givable = (
        address
        for address in sorted(revealed, key=rank_of)
        if address.kind and address.kind.can_be_given and address.kind not in _NEVER_GIVEN
        if address not in original.problem.givens
    )
    for _stage, group in groupby(givable, lambda address: (round_of(address), address.kind)):
        shown = dict(pair for _where, pair in _all_shown(paper))
        for address in filter(shown.__contains__, group):
            value = shown[address] or paper.answers.get(address)
            given[address] = None if value is LEAF else value
        paper = paper._replace(answers=_rerun(original, given))
    return {
        a: value for a, value in given.items() if a in paper.answers.run.replaced
    }, paper.answers


def _rerun(answers: Answers, given: Mapping[Address, Any]) -> Answers:
    settings = answers.problem.settings
    typed = {**(settings.given or {}), **{str(address): value for address, value in given.items()}}
    problem = replace(answers.problem, settings=replace(settings, given=typed or None))
    again = Answers(solve(problem), answers.new_rows)
    return with_additions(again, answers.additions.options) if answers.additions else again


def _all_shown(paper: Paper) -> Iterator[tuple[str, tuple[Address, str | None]]]:
    placeholders = Placeholders(paper, dict.fromkeys(PASSAGES, ()))
    for where, source in paper.own_texts:
        for name in placeholders_in(source):
            with blaming(f"In {paper.whose(where)}:"):
                shown = placeholders.fill(name)
            if isinstance(shown, Inset):
                found = _in_piece(paper, _place_of(paper, name), shown.blocks)
                yield from ((where, pair) for pair in found)
            elif address := figure_named(paper, name):
                text = shown.text if isinstance(shown, Numeral) else None
                yield where, (paper.answers.figure_of(address), text)


def _place_of(paper: Paper, name: str) -> Address:
    own = (paper.answers.problem.settings.pieces or {}).get(name, {})
    return Name.read(own.get("piece", name)).place


def _in_piece(paper: Paper, place: Address, blocks: Sequence[Block]) -> _Shown:
    for block in flattened(blocks):
        match block:
            case Equation(result=Numeral(text), address=str(typed)):
                if (address := read_address(typed)) and _prints(paper, address, text):
                    yield address, text
            case TreeDiagram(root):
                yield from _in_tree(paper, root)
            case Table() if place.is_in_tree:
                yield from _in_candidates(paper, place, block)
            case Table():
                yield from _in_rows(paper, place, block)


def _in_tree(paper: Paper, node: TreeNode) -> _Shown:
    """A node that is left open or blank has no word or number of the run's in it."""
    address = read_address(node.address)
    is_open = not any(c.isalnum() for part in node.label for c in str(part))
    if address and not is_open and paper.answers.get(address) is not None:
        figure, text = paper.answers.figure_of(address), _number_in(node.label)
        if form_of(figure, paper.answers.problem) == "number":
            yield from [(figure, text)] if _prints(paper, figure, text) else ()
        elif bool(node.children) == (figure.kind is not Kind.VALUE):
            yield figure, None
    for child in node.children:
        yield from _in_tree(paper, child)


def _in_candidates(paper: Paper, place: Address, table: Table) -> _Shown:
    split = place.node.of(Kind.SPLIT)
    if (node := paper.answers.node(split)) and any(row.is_chosen for row in table.rows):
        yield split, None
    printed = [_number_in(row.cells[-1]) for row in table.rows]
    for number in range(1, len(node.listing.gains) + 1) if node else ():
        gain = split.of_candidate(number, Kind.GAIN)
        yield from ((gain, text) for text in printed if _prints(paper, gain, text))


def _in_rows(paper: Paper, place: Address, table: Table) -> _Shown:
    """A column shows a kind of figure if every one of its cells does."""
    rows = [row for row in table.rows if row.number]
    # An update starts from the round before, and ends with the next one's residuals.
    rounds = range(place.round - 1, place.round + 2)
    rounds = rounds if place.round else range(len(paper.answers.run.rounds) + 1)
    places = [Address(number, place.score) for number in rounds]
    for index, column in enumerate(table.columns):
        cells = {row.number or 0: _number_in(row.cells[index]) for row in rows}
        for at, kind in product(places, _BY_ROW if column.is_answer or place.round else ()):
            shown = {at.of_row(number, kind): text for number, text in cells.items()}
            if all(_prints(paper, address, text) for address, text in shown.items()):
                yield from shown.items()


def _number_in(text: Text) -> str | None:
    last = text[-1] if text else None
    last = last.right if isinstance(last, Relation) else last
    return last.text if isinstance(last, Numeral) else None


def _prints(paper: Paper, address: Address, text: str | None) -> bool:
    value = paper.answers.get(address)
    if text is None or value is None or form_of(address, paper.answers.problem) != "number":
        return False
    # A figure has fewer places than the sheet's only if it is exact.
    places = max(len(text.partition(".")[2]), paper.terms.places_of(address))
    return is_rounding(Fraction(text), places, value)
