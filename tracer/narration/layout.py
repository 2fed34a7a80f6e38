"""How a document sets its pieces: narrow things side by side, and short lines run together."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec import structs

from tracer.basics.expressions import (
    Call,
    Cases,
    Expression,
    Numeral,
    Power,
    Relation,
    Words,
    rewrite,
)
from tracer.basics.sentences import _, pgettext
from tracer.document.blocks import (
    Block,
    Bullets,
    Equation,
    Paragraph,
    SideBySide,
    Step,
    Styled,
    Table,
    side_by_side,
)
from tracer.narration.narrator import Narrator
from tracer.narration.pieces import StepPlan, told

# The most numerals in an equation within a line of prose, and what a function's argument adds.
_SHORT, _ARGUMENT = 8, 3
# On a slide: the most equations that a panel displays, and the most rows of a small table.
_DISPLAYS, _ROWS = 2, 6


def laid_out(n: Narrator, plans: Iterable[StepPlan], for_page: bool = False) -> Iterator[Step]:
    """The same steps as `made` gives. In full detail, each block has its own lines."""
    for plan in plans:
        if blocks := _in_panels(n, plan):
            set_out = blocks if n.is_full else _tightened(n, blocks)
            tree = plan.tree() if plan.tree and for_page else None
            yield Step(str(plan.name), n.text(plan.title), tuple(set_out), tuple(plan.rows), tree)


def _in_panels(n: Narrator, plan: StepPlan) -> list[Block]:
    """The panels stand where the last of their pieces would."""
    panel_of = {word: at for at, words in enumerate(plan.panels) for word in words.split()}
    panels: list[list[Block]] = [[] for _words in plan.panels]
    blocks: list[Block] = []
    position = 0
    for piece, own in told(n, plan):
        if piece.word in panel_of and not n.is_full:
            panels[panel_of[piece.word]] += own
            position = len(blocks)
        else:
            blocks += own
    filled = [panel for panel in panels if panel]
    if len(filled) > 1:
        blocks.insert(position, side_by_side(*(_panel(n, panel) for panel in filled)))
    elif filled:
        blocks[position:position] = filled[0]
    return blocks


def _panel(n: Narrator, blocks: Sequence[Block]) -> list[Block]:
    """In brief, a panel's equations are written flat, so that they end where its neighbour does."""
    is_roomy = n.is_for_slides and sum(isinstance(one, Equation) for one in blocks) <= _DISPLAYS
    tight = _run_on(n, blocks, is_roomy)
    if is_roomy or not n.is_brief:
        return tight
    return [
        Paragraph((as_one_line(one),), is_answer=bool(one.result))
        if isinstance(one, Equation) and not _has_cases(one)
        else one
        for one in tight
    ]


def _tightened(n: Narrator, blocks: Sequence[Block]) -> Iterator[Block]:
    # A slide displays its equations, unless tables and drawings have taken the room.
    lines = sum(isinstance(one, Equation) for one in blocks)
    is_crowded = lines > 2 * _DISPLAYS or any(map(_is_large, blocks))
    is_roomy = n.is_for_slides and len(blocks) > 1 and not is_crowded
    kept = _run_on(n, blocks, is_roomy)
    for is_equation, group in groupby(kept, lambda one: isinstance(one, Equation)):
        run = list(group)
        yield from [side_by_side(*run)] if is_equation and len(run) > 1 else run


def _is_large(block: Block) -> bool:
    return isinstance(block, SideBySide | Bullets) or (
        isinstance(block, Table) and len(block.rows) > _ROWS
    )


def _run_on(n: Narrator, blocks: Sequence[Block], is_roomy: bool) -> list[Block]:
    """Sentences make one paragraph. On paper, so does an equation that needs no line of its own."""
    kept: list[Block] = []
    for at, block in enumerate(blocks):
        before, after = blocks[:at], blocks[at + 1 :]
        if isinstance(block, Equation) and _belongs_in_prose(n, block, before, after, is_roomy):
            follows_formula = block.working and any(map(_is_formula, before[-1:]))
            # Translators: how a sentence ends.
            said = _("For example, {equation}.") if follows_formula else _("{equation}.")
            stated = n.text(said.filled(equation=as_one_line(block)))
            block = Paragraph(stated, is_answer=bool(block.result))
        last = kept[-1] if kept else None
        if (
            isinstance(last, Paragraph)
            and isinstance(block, Paragraph)
            and last.tone == block.tone == "plain"
            and not _is_headed(block)
            and (n.is_tight or last.is_answer == block.is_answer)
        ):
            both = pgettext("two sentences", "{first} {second}", first=last.text, second=block.text)
            is_answer = last.is_answer or block.is_answer
            kept[-1] = structs.replace(last, text=n.text(both), is_answer=is_answer)
        else:
            kept.append(block)
    return kept


def _is_headed(paragraph: Paragraph) -> bool:
    return any(isinstance(first, Styled) for first in paragraph.text[:1])


def as_one_line(equation: Equation) -> Expression:
    line = equation.name
    for side in filter(None, (equation.formula, equation.working)):
        line = Relation(line, "=", side)
    if equation.result:
        return Relation(line, "≈" if equation.is_approximate else "=", equation.result)
    return line


def _parts(equation: Equation) -> list[Expression]:
    parts: list[Expression] = []
    for side in filter(None, (equation.formula, equation.working)):
        rewrite(side, parts.append)
    return parts


def _has_cases(equation: Equation) -> bool:
    return any(isinstance(part, Cases) for part in _parts(equation))


def _belongs_in_prose(
    n: Narrator, equation: Equation, before: Sequence[Block], after: Sequence[Block], is_roomy: bool
) -> bool:
    """A lone formula that words lead up to, a lone result, and in brief a lone short sum."""
    if not n.is_tight or is_roomy or _has_cases(equation):
        return False
    if not equation.result:
        is_one_of_several = any(map(_is_formula, after[:1]))
        return bool(before) and isinstance(before[-1], Paragraph) and not is_one_of_several
    if worked := [*_leading_sums(reversed(before)), *_leading_sums(after)]:
        return n.is_brief and all(map(_reads_as_sentence, (equation, *worked)))
    return not equation.working or (n.is_brief and _is_short(equation))


def _is_formula(block: Block) -> bool:
    return isinstance(block, Equation) and not block.result


def _leading_sums(blocks: Iterable[Block]) -> Iterator[Equation]:
    for block in blocks:
        if not (isinstance(block, Equation) and block.result):
            return
        yield block


def _is_short(equation: Equation) -> bool:
    parts = _parts(equation)
    numerals = sum(isinstance(one, Numeral) - isinstance(one, Power) for one in parts)
    arguments = sum(len(one.arguments) for one in parts if isinstance(one, Call))
    return numerals + _ARGUMENT * arguments <= _SHORT


def _reads_as_sentence(equation: Equation) -> bool:
    """Such as: Share left out = 33/100."""
    return isinstance(equation.name, Words) and _is_short(equation)
