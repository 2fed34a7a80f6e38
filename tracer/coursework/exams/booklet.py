"""The paper that a candidate is handed: a cover, and then each exercise from a new page."""

from collections.abc import Iterator

from tracer.basics.expressions import Numeral
from tracer.basics.sentences import _, in_turn, ngettext
from tracer.coursework.exams import logarithms
from tracer.coursework.exams.version import Version, exercise_heading, letter_of, topic_of
from tracer.coursework.papers.paper import Paper
from tracer.coursework.papers.room import candidates_in
from tracer.coursework.papers.sheet import steps_on_paper
from tracer.coursework.papers.wording import WordedPart, wording_of
from tracer.coursework.questions.question import points_phrase, points_text
from tracer.coursework.variants.drafts import Chance
from tracer.document.blocks import (
    Blank,
    Column,
    Document,
    Paragraph,
    Row,
    Section,
    Space,
    Step,
    Styled,
    Table,
)
from tracer.document.plain import paragraph

_GAP = Space(0.6, is_exact=True)
_LEAST_ROOM, _FOR_LONE_TREE, _FOR_CANDIDATES = 0.6, 1.6, 5


def booklet(version: Version, *, has_pages: bool) -> Document:
    exam, sections = version.exam, [Section("", (*_cover(version), *_logarithms(version)))]
    for number, (exercise, paper) in enumerate(zip(exam.exercises, version.papers, strict=True), 1):
        has_formulas = exam.formulas if exercise.formulas is None else exercise.formulas
        steps = _exercise(paper, has_formulas=has_formulas, has_pages=has_pages)
        sections.append(Section(exercise_heading(number, paper), steps, starts_page=True))
    subtitle, footer = version.tags(exam.subtitle), version.tags()
    return Document(
        version.title, tuple(sections), subtitle, is_compact=True, has_cover=True, footer=footer
    )


def _exercise(paper: Paper, *, has_formulas: bool, has_pages: bool) -> tuple[Step, ...]:
    wording = wording_of(paper, "handing_in", "nodes", *(() if has_formulas else ["formulas"]))
    roomier = wording._replace(parts=tuple(_with_room(paper, part) for part in wording.parts))
    return steps_on_paper(paper, roomier, _heading, has_pages=has_pages)


def _with_room(paper: Paper, part: WordedPart) -> WordedPart:
    """Working earns marks, so even a table of blanks needs room. A lone tree needs the most."""
    if part.is_exact or "space" in paper.leave_out:
        return part
    is_lone_tree = len(paper.trees) == 1 and any(q.kind.asks_nodes for q in part.questions)
    lines = part.space * (_FOR_LONE_TREE if is_lone_tree else 1)
    lines += _FOR_CANDIDATES * any(map(candidates_in, part.questions))
    return part._replace(space=max(lines, _LEAST_ROOM))


def _heading(part: WordedPart) -> str:
    said = _("{letter} {title} ({points})") if part.title else _("{letter} ({points})")
    letter, points = letter_of(part.number), points_phrase(part.points)
    return str(said.filled(letter=letter, title=part.title, points=points))


def _cover(version: Version) -> Iterator[Step]:
    exam = version.exam
    lines = _("Name: {blank}", blank=Blank(24)), _("Student number: {blank}", blank=Blank(12))
    yield Step("name", (), tuple(b for line in lines for b in (_GAP, paragraph(line))))
    minutes = ngettext("You have {count} minute.", "You have {count} minutes.", exam.minutes or 0)
    extent = ngettext(
        "There is {count} exercise, worth {points}.",
        "There are {count} exercises, worth {points} in all.",
        len(version.papers),
        points=points_phrase(version.points),
    )
    ours = in_turn(
        minutes if exam.minutes else None,
        extent,
        _("Show your working: a right method earns points even if its result is wrong."),
    )
    assert ours
    own = (" ".join(part.split()) for part in exam.instructions.split("\n\n"))
    said = (paragraph(ours), *(Paragraph((text,)) for text in own if text))
    yield Step("instructions", (), (_GAP, *said, _GAP))
    yield Step("points", (), (_table_of_points(version),))


def _table_of_points(version: Version) -> Table:
    rows = [
        Row(
            ((Numeral(str(number)),), (topic_of(paper),), (Numeral(points_text(paper.points)),), ())
        )
        for number, paper in enumerate(version.papers, start=1)
    ]
    total = (Styled(str(_("Total")), is_bold=True),)
    rows.append(Row(((" ",), total, (Styled(points_text(version.points), is_bold=True),), ())))
    columns = (
        Column((str(_("Exercise")),)),
        Column((str(_("Topic")),), "left"),
        Column((str(_("Points")),)),
        Column((str(_("Earned")),)),
    )
    return Table(columns, tuple(rows))


def _logarithms(version: Version) -> Iterator[Step]:
    """On the cover, they take no room from any exercise."""
    if needed := logarithms.needed(version.papers) if version.exam.logarithms else []:
        said = _(
            "Not all of these are needed. Fractions are in their lowest terms. If your number is "
            "not here, take the nearest."
        )
        chance = Chance(version.exam.seed, "decoys", version.name)
        tables = (logarithms.tables_of(own, chance) for own in needed)
        yield Step("gap", (), (_GAP,))
        yield Step("logarithms", (str(_("Logarithms")),), (paragraph(said), *tables))
