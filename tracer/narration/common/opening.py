"""How a document opens: the data and the conventions, side by side where the words fit."""

from collections.abc import Iterable
from functools import partial

from tracer.basics.sentences import _
from tracer.document.blocks import Block, Bullets, Paragraph, Table
from tracer.narration.common.conventions import plan_conventions, small_print, terms
from tracer.narration.common.data import plan_given
from tracer.narration.common.method import plan_method
from tracer.narration.narrator import Narrator
from tracer.narration.pieces import StepPlan, merged
from tracer.narration.story import Story
from tracer.narration.tables import length_of, width_of

# A page's line, in characters; and the lines that a table takes besides its rows, with leeway.
_LINE, _FRAME = 88, 4
_FEW_ROWS, _ROWS_ON_A_SLIDE, _NARROWEST = 4, 8, 30
# The table comes first, so that all the words make one paragraph.
_ORDER = {"data": 0, "notes": 2, "small_print": 3, "validation_data": 4}


def plan_opening(story: Story, most_rows: int, method_from: int | None) -> list[StepPlan]:
    """In brief it takes in the start, which otherwise has a section to itself.

    The algorithm's box has the rules of the round `method_from`, and the small print below it.
    """
    n, conventions = story.n, plan_conventions(story)
    method = [] if method_from is None else [plan_method(story, method_from)]
    if n.is_handout:
        in_method = [rule for rules in story.method_rules() for rule in rules] if method else []
        (whole,) = conventions.pieces
        above = whole._replace(make=partial(terms, story, in_method))
        below = whole._replace(word="small_print", make=partial(small_print, story, in_method))
        conventions = conventions._replace(pieces=[above] if method else [above, below])
        method = [plan._replace(pieces=[*plan.pieces, below]) for plan in method]
    first, *others = _opening(story, most_rows, conventions)
    return [first, *method, *others]


def _opening(story: Story, most_rows: int, conventions: StepPlan) -> list[StepPlan]:
    n, data = story.n, plan_given(story, most_rows)
    apart = [_with_panels(n, data, "task notes") if n.is_tight else data, conventions]
    if not n.is_brief:
        return apart
    start = list(story.plan_start())
    untitled = [plan for plan in start if plan.title is None]
    titled = [plan for plan in start if plan.title is not None]
    if n.is_for_slides and _table(n, data)[0] > _ROWS_ON_A_SLIDE:
        return [apart[0], merged([conventions, *untitled], conventions.title), *titled]
    whole = merged([data, conventions, *untitled], _("Data and conventions"))
    if story.run.trees and not len(n.data):
        whole = whole._replace(title=None)
    whole = whole._replace(pieces=sorted(whole.pieces, key=lambda one: _ORDER.get(one.word, 1)))
    if n.is_for_slides:
        choices = ["task conventions"]
    else:
        choices = ["task conventions init notes small_print", "task conventions init notes"]
    return [_with_panels(n, whole, *choices), *titled]


def _with_panels(n: Narrator, plan: StepPlan, *choices: str) -> StepPlan:
    """With the first choice of pieces whose words have room beside the table."""
    rows, width = _table(n, plan)
    for words in choices if rows else ():
        pieces = (piece for piece in plan.pieces if piece.word in words.split())
        blocks = [block for piece in pieces for block in piece.alone(n)]
        # On paper, a paragraph goes on below the table.
        flows = n.is_handout and words == choices[-1]
        is_wrapped = flows and _LINE - width >= _NARROWEST
        # Small print has a line for its heading and one above it.
        lines = rows + _FRAME - 2 * ("small_print" in words)
        fits = rows > _FEW_ROWS and _letters(blocks) <= (_LINE - width) * lines
        if is_wrapped or fits:
            # There is room for the source below a short table, and on a slide.
            if rows <= _FEW_ROWS or (n.is_for_slides and "notes" not in words):
                return plan._replace(panels=("data notes", words.replace("notes", "")))
            return plan._replace(panels=("data", words))
    return plan


def _table(n: Narrator, plan: StepPlan) -> tuple[int, int]:
    """The lines and the width of the table of data, if there is one."""
    blocks = (block for piece in plan.pieces if piece.word == "data" for block in piece.alone(n))
    sizes = ((len(one.rows), width_of(one)) for one in blocks if isinstance(one, Table))
    return next(sizes, (0, 0))


def _letters(blocks: Iterable[Block]) -> int:
    count = 0
    for block in blocks:
        if isinstance(block, Paragraph):
            count += length_of(block.text)
        elif isinstance(block, Bullets):
            count += sum(map(length_of, block.items))
    return count
