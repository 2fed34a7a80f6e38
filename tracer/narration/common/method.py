"""The rules as a book states an algorithm: numbered steps, with their formulas alongside."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count, groupby
from string import ascii_lowercase

from msgspec import structs

from tracer.basics.addresses import RUN
from tracer.basics.sentences import _, in_turn, separated
from tracer.document.blocks import Block, Equation, Paragraph, SideBySide, Styled, Table
from tracer.narration.layout import as_one_line
from tracer.narration.narrator import Heading, Narrator, Part
from tracer.narration.pieces import IN_BRIEF, Piece, StepPlan, step_for
from tracer.narration.story import Story

_Line = tuple[Part, Part]


def plan_method(story: Story, number: int) -> StepPlan:
    """It takes up the topics of the start and of this round, which then tell only their figures."""
    make = partial(_method, story, number)
    return step_for(Piece(RUN, "method", _("The rules of a round"), make, IN_BRIEF), None)


def _method(story: Story, number: int) -> Iterator[Block]:
    """The start, a loop with lettered steps, and the end."""
    n, each = story.n, story.words.each.filled(letter=story.n.letters.round)
    start, loop = list(_rules(n, story.plan_start())), list(_rules(n, story.plan_round(number)))
    at_nodes, at_end = story.method_rules()
    after_sample = int(n.has_said("draw"))
    loop[after_sample:after_sample] = [[(rule, ())] for rule in at_nodes]
    end = list(_rules(n, story.plan_ending()))
    if at_end:
        end.append([(in_turn(_("Last, all the trees are combined."), *at_end), ())])
    if not (loop or at_end):
        return
    numbers, letters = (f"{at}." for at in count(1)), (f"({one})" for one in ascii_lowercase)
    lines = list(_labelled(start, numbers))
    if loop:
        lines += _labelled([[(_("{title}:", title=each), ())]], numbers)
    inner = list(_labelled(loop, letters))
    looped = range(len(lines), len(lines) + len(inner))
    yield algorithm_box(n, [*lines, *inner, *_labelled(end, numbers)], looped)


def algorithm_box(n: Narrator, lines: Sequence[Sequence[Part]], looped: range = range(0)) -> Table:
    """Each line has a label, words and formulas. Those that are `looped` are indented."""
    labels, words, formulas = zip(*lines, strict=True)
    header = Styled(str(_("The algorithm")), is_bold=True)
    table = n.table([Heading("", labels), Heading(header, words), Heading("", formulas)])
    rows = (structs.replace(row, goes_on=at in looped) for at, row in enumerate(table.rows))
    return structs.replace(table, rows=tuple(rows), is_algorithm=True)


def _labelled(steps: list[list[_Line]], labels: Iterator[str]) -> Iterator[tuple[Part, ...]]:
    for first, *others in steps:
        yield next(labels), *first
        yield from (("", *line) for line in others)


def _rules(n: Narrator, plans: Iterable[StepPlan]) -> Iterator[list[_Line]]:
    rules = [piece for plan in plans for piece in plan.pieces if piece.topic]
    return filter(None, (list(_lines(rule)) for rule in rules if n.once(rule.topic)))


def _parts(block: Block) -> Sequence[Block]:
    return block.equations() if isinstance(block, SideBySide) else [block]


def _lines(rule: Piece) -> Iterator[_Line]:
    """Each run of formulas, with the words that lead up to it."""
    words: Part = ()
    blocks = (part for whole in rule.make() for part in _parts(whole))
    for _kind, run in groupby(blocks, type):
        own = list(run)
        if formulas := [as_one_line(one) for one in own if isinstance(one, Equation)]:
            yield words, separated(formulas)
        words = in_turn(*(one.text for one in own if isinstance(one, Paragraph)))
    if words:
        yield words, ()
