"""The sheet that a student is handed, and the lines of the answer file that goes with it."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.sentences import Sentence, _, capitalised, ngettext, sentence_gap
from tracer.coursework.answers import form_of
from tracer.coursework.figure_names import described
from tracer.coursework.papers.paper import Paper
from tracer.coursework.papers.wording import WordedPart, Wording, has_blanks, wording_of
from tracer.coursework.platforms.roster import shown_label
from tracer.coursework.questions.question import points_phrase
from tracer.document.blocks import (
    Blank,
    Block,
    Document,
    Equation,
    Paragraph,
    Section,
    Space,
    Step,
    Styled,
    Table,
    is_display,
    side_by_side,
)
from tracer.document.walking import blocks_of, flattened
from tracer.writers.latex.page import COMPACT
from tracer.writers.latex.prose import prose_width
from tracer.writers.latex.tables import table_width

# These are of use once the work is done, so they don't keep the first question waiting.
_AT_THE_END = ("handing_in", "nodes")
# A table of blanks with this many rows, on this share of the line, leaves room to work beside it.
_TALL, _NARROW = 3, 0.6
_GAP = "\u00a0\u00a0 "


def sheet(paper: Paper, wording: Wording | None = None, *, has_pages: bool = True) -> Document:
    wording = wording or wording_of(paper)
    steps = (
        *_name_line(wording, paper),
        *steps_on_paper(paper, wording, heading, has_pages=has_pages),
    )
    sections = (Section("", steps),)
    return Document(
        wording.title, sections, subtitle(paper), is_compact=True, footer=shown_label(paper.student)
    )


def steps_on_paper(
    paper: Paper, wording: Wording, heading: Callable[[WordedPart], str], *, has_pages: bool
) -> tuple[Step, ...]:
    """On pages, narrow things stand side by side to save room."""
    opening = [step for step in wording.opening if step.name not in _AT_THE_END]
    ending = [step for step in wording.opening if step.name in _AT_THE_END]
    closing = wording.closing
    if has_pages:
        opening = list(_with_data_beside_conventions(opening, has_formulas=bool(closing)))
        closing = tuple(map(_in_two_columns, closing))
    parts = (
        Step(f"question{part.number}", (heading(part),), on_paper(paper, part, has_pages=has_pages))
        for part in wording.parts
    )
    return (*opening, *parts, *_in_one(ending), *closing)


def on_paper(paper: Paper, part: WordedPart, *, has_pages: bool = True) -> tuple[Block, ...]:
    """A part's text, with a line for each answer that no table has a blank for, and its room."""
    blocks, lines = list(part.text), part.space
    tables = [block for block in flattened(blocks) if isinstance(block, Table)]
    if not any(has_blanks(table) and not table.rows[0].blanks for table in tables):
        tabled = {address for table in tables for row in table.rows for address in row.blanks}
        blocks = _with_answer_lines(paper, part, blocks, tabled)
    for index, block in enumerate(blocks if has_pages else ()):
        if has_blanks(block) and lines and not part.is_exact and (beside := _lines_beside(block)):
            blocks[index], lines = side_by_side(block, Space(0)), max(0, lines - beside)
    return (*blocks, *([Space(lines, part.is_exact)] if lines else ()))


def subtitle(paper: Paper, *tags: Sentence) -> str:
    return " · ".join(
        map(str, filter(None, [*tags, shown_label(paper.student), points_phrase(paper.points)]))
    )


def heading(part: WordedPart) -> str:
    said = _("{number}. {title} ({points})") if part.title else _("Question {number} ({points})")
    return str(said.filled(number=part.number, title=part.title, points=points_phrase(part.points)))


def all_sheets(sheets: Sequence[Document]) -> Document:
    """One document, for a format that has no pages."""
    sections = [
        structs.replace(section, title=f"{one.title} · {one.subtitle}", starts_page=True)
        for one in sheets
        for section in one.sections
    ]
    count = ngettext("{count} sheet", "{count} sheets", len(sheets))
    return Document(sheets[0].title, tuple(sections), str(count))


def template_lines(paper: Paper) -> Iterator[tuple[Address, Sentence]]:
    """Each address to fill in, with what it asks."""
    for number, part in enumerate(paper.parts, start=1):
        for address in (line for question in part.questions for line in question.lines):
            figure = described(paper.answers, address)
            yield address, _("Question {number}: {figure}", number=number, figure=figure)


def _name_line(wording: Wording, paper: Paper) -> Iterator[Step]:
    if "name" not in paper.leave_out:
        yield Step("name", (), (wording.story.n.say(_("Name: {blank}", blank=Blank(18))),))


def _with_data_beside_conventions(steps: list[Step], *, has_formulas: bool) -> Iterator[Step]:
    """Unless they would make a long, narrow column."""
    named = {step.name: step for step in steps}
    data, conventions = named.get("data"), named.get("conventions")
    if not (data and conventions):
        yield from steps
        return
    (stated,) = blocks_of(Paragraph, conventions.blocks)
    pointer = (sentence_gap(), str(_("The formulas are at the end."))) if has_formulas else ()
    led = Paragraph((Styled(str(conventions.title[0]), is_bold=True), _GAP, *stated.text, *pointer))
    notes = [b for b in data.blocks if isinstance(b, Paragraph) and b.tone == "aside"]
    tables = [block for block in data.blocks if block not in notes]
    fits = _saves_room(blocks_of(Table, tables), led)
    blocks = (side_by_side(tables, led), *notes) if fits else (*data.blocks, led)
    beside = structs.replace(data, blocks=blocks)
    yield from (beside if step is data else step for step in steps if step is not conventions)


def _saves_room(tables: Sequence[Table], prose: Paragraph) -> bool:
    """Whether the prose is shorter beside the tables than they and it are one above the other."""
    beside = COMPACT.width - 2 * COMPACT.gutter - max(map(table_width, tables), default=0)
    length, rows = prose_width(prose.text), sum(len(table.rows) + 2 for table in tables)
    return beside > 0 and length / beside < rows + length / COMPACT.width


def _in_one(steps: Sequence[Step]) -> Iterator[Step]:
    if steps:
        said = blocks_of(Paragraph, (block for step in steps for block in step.blocks))
        text = tuple(inline for paragraph in said for inline in (sentence_gap(), *paragraph.text))
        yield structs.replace(steps[0], blocks=(Paragraph(text[1:]),))


def _in_two_columns(step: Step) -> Step:
    """The second starts with the sentence that is nearest to the middle."""
    blocks = step.blocks
    starts = [at for at, block in enumerate(blocks) if at and isinstance(block, Paragraph)]
    if not starts or not blocks_of(Equation, blocks):
        return step
    # In ems of prose. An equation takes about two lines of a column.
    lengths = [prose_width(b.text) if isinstance(b, Paragraph) else COMPACT.width for b in blocks]
    middle = min(starts, key=lambda at: abs(2 * sum(lengths[:at]) - sum(lengths)))
    return structs.replace(step, blocks=(side_by_side(blocks[:middle], blocks[middle:]),))


def _lines_beside(block: Block) -> int:
    if not isinstance(block, Table) or table_width(block) > _NARROW * COMPACT.width:
        return 0
    return len(block.rows) if len(block.rows) >= _TALL else 0


def _with_answer_lines(
    paper: Paper, part: WordedPart, blocks: list[Block], tabled: set[Address]
) -> list[Block]:
    """A lone answer goes at the end of the request. A tree is drawn, and needs none."""
    questions = (question for question in part.questions if not question.kind.asks_nodes)
    loose = [(q, address) for q in questions for address in q.figures if address not in tabled]
    if not loose:
        return blocks
    answers, last = paper.answers, blocks[-1] if blocks else None
    blanks = [Blank(6 if form_of(a, answers.problem) == "number" else 11) for _q, a in loose]
    if len(loose) == 1 and isinstance(last, Paragraph) and not is_display(last.text[0]):
        return [*blocks[:-1], structs.replace(last, text=(*last.text, " ", *blanks))]
    lines = (
        _(
            "{figure}: {blank}",
            figure=capitalised(described(answers, address, q.place)),
            blank=blank,
        )
        for (q, address), blank in zip(loose, blanks, strict=True)
    )
    text = tuple(inline for line in lines for inline in (*line.parts(), _GAP))
    return [*blocks, Paragraph(text[:-1])]
