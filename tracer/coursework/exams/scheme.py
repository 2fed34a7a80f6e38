"""A version's marking scheme: the rules, and then a table for each exercise."""

from collections.abc import Iterator
from fractions import Fraction

from tracer.basics.arithmetic import decimal_text
from tracer.basics.sentences import Sentence, _, in_turn, sentence_gap
from tracer.coursework.exams.mark_lines import ALLOWED_PERCENT, ALLOWED_UNITS, Line, MarkLines
from tracer.coursework.exams.marks import marks_text
from tracer.coursework.exams.version import Version, exercise_heading, letter_of
from tracer.coursework.papers.paper import Paper
from tracer.coursework.papers.parts import Part
from tracer.coursework.papers.rules import terms_as_stated
from tracer.coursework.papers.wording import WordedPart, wording_of
from tracer.coursework.questions.question import points_phrase
from tracer.document.blocks import (
    Block,
    Bullets,
    Column,
    Document,
    Paragraph,
    Row,
    Section,
    Step,
    Styled,
    Table,
    Text,
    is_display,
    side_by_side,
)
from tracer.narration.story import Story

_RULES = (
    _(
        "M marks are for a right method. Give them for working like that shown, even with an error "
        "in its arithmetic or with the student's own earlier figures."
    ),
    _(
        "A marks are for the answers. Accept a number that is out by at most {units} in its last "
        "place and by at most {percent}%, or that comes from the student's own rounded figures. "
        "Square brackets say how several answers share their marks.",
        units=ALLOWED_UNITS,
        percent=ALLOWED_PERCENT,
    ),
    _(
        "An answer that follows correctly from an earlier wrong one earns its marks, unless the "
        "exercise says otherwise."
    ),
    _(
        "A slip is a usual wrong method, with the value that it leads to. It forfeits the marks "
        "beside it. After M 0, the A marks can still be earned by carrying the slip through."
    ),
)
_ON_TREES = _("Each tree is drawn after its table. A student's may have its branches in any order.")


def scheme(version: Version) -> Document:
    has_trees = any(q.kind.asks_nodes for paper in version.papers for q in paper.questions)
    said = (*_RULES, _ON_TREES) if has_trees else _RULES
    rules = Bullets(tuple(tuple(rule.parts()) for rule in said))
    sections = [Section("", (Step("rules", (), (rules,)),))]
    for number, paper in enumerate(version.papers, start=1):
        marks = Step(f"exercise{number}", (), tuple(_blocks(number, paper, version.exam.marks)))
        sections.append(Section(exercise_heading(number, paper), (marks,)))
    subtitle = version.tags(_("Marking scheme"), points_phrase(version.points))
    return Document(
        version.title,
        tuple(sections),
        subtitle,
        is_compact=True,
        footer=version.tags(_("Marking scheme")),
    )


def _blocks(number: int, paper: Paper, unit: Fraction) -> Iterator[Block]:
    """What a table's cell can't hold comes after the table."""
    marking, rows, after = MarkLines(paper, unit), list[Row](), list[Block]()
    n, trees = marking.story.n, list[list[Block]]()
    for part, worded in zip(paper.parts, wording_of(paper).parts, strict=True):
        lines, by_hand = marking.of(part)
        letter = (Styled(letter_of(worded.number), is_bold=True),)
        caption = Paragraph((Styled(f"{number} {letter_of(worded.number)}", is_bold=True),))
        solution = _in_one_cell(worded)
        if worded.solution and not solution:
            after += [caption, *worded.solution]
            solution = n.text(_("See the solution below the table."))
        if by_hand or not lines:
            lines.append(Line(solution or _("By your own judgement."), marks_text(by_hand)))
        elif solution:
            lines.append(Line(solution, " "))
        for position, line in enumerate(lines):
            first, last = ((" ",), (" ",)) if position else (letter, (marks_text(part.points),))
            cells = first, n.text(line.text), n.text(line.marks), last
            rows.append(Row(cells, starts_group=bool(rows) and not position))
        trees += ([caption, *drawn] for drawn in _trees(marking.story, part))
    if own_rules := in_turn(*_own_rules(paper)):
        yield n.say(own_rules)
    headers = _("Part"), _("Method and answers"), _("Marks"), _("Total")
    yield Table(tuple(Column(n.text(header), "left") for header in headers), tuple(rows))
    if trees:
        yield side_by_side(*trees)
    yield from after


def _own_rules(paper: Paper) -> Iterator[Sentence]:
    if not paper.follow_through:
        yield _("Here an answer that follows from a wrong one earns no A marks.")
    elif paper.follow_through < 1:
        yield _(
            "Here an answer that follows from a wrong one earns {share}% of its A marks, rounded "
            "down.",
            share=f"{float(100 * paper.follow_through):.4g}",
        )
    if paper.terms.tolerance is not None:
        yield _("An answer within {margin} counts.", margin=decimal_text(paper.terms.tolerance))
    elif not terms_as_stated(paper).is_stated:
        yield _("Unless your own text sets the places, accept a number rounded to fewer.")


def _in_one_cell(part: WordedPart) -> Text:
    """The part's solution, if it is only prose."""
    prose = [block.text for block in part.solution if isinstance(block, Paragraph)]
    inlines = tuple(inline for text in prose for inline in (sentence_gap(), *text))[1:]
    return () if len(prose) < len(part.solution) or any(map(is_display, inlines)) else inlines


def _trees(story: Story, part: Part) -> Iterator[list[Block]]:
    """A question that is answered by another drawing has that as its solution."""
    drawn = (q for q in part.questions if q.kind.asks_nodes and not q.kind.is_drawing)
    places = [question.place for question in drawn]
    for tree in story.run.trees:
        if tree.place in places:
            yield [story.tree_story(tree).diagram(len(tree.leaves()))[0]]
