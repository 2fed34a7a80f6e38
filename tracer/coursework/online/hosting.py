"""What a quiz on any course platform says."""

from collections.abc import Callable, Iterable

from tracer.basics.sentences import Sentence, _, in_turn
from tracer.coursework.online.forms import QuizForm, QuizPart
from tracer.coursework.online.gaps import NumberGap, RowsGap, no_rows
from tracer.coursework.online.markup import Markup
from tracer.coursework.online.working import brief_working
from tracer.coursework.platforms.roster import shown_label
from tracer.coursework.questions.question import numbered
from tracer.document.blocks import Block, Paragraph

_BY_HAND = _("This is not marked here. Do it on paper, and hand it in as your teacher asks.")
_ROWS = _("Type a list of numbers in increasing order, as in 1 2 3, or type {none}.")


def name_of(form: QuizForm) -> str:
    return shown_label(form.paper.student) or form.title


def question_text(
    markup: Markup,
    form: QuizForm,
    *,
    numbers: Sentence,
    marking: Sentence,
    heading: Callable[[QuizPart], str],
    key_to_choices: Callable[[QuizPart], Iterable[Block]] = lambda part: (),
) -> str:
    """`numbers` says how to type one on this platform, and `marking` how it marks."""
    typing = in_turn(
        form.places,
        numbers if form.has(NumberGap) else None,
        _ROWS.filled(none=no_rows()[0]) if form.has(RowsGap) else None,
        marking,
    )
    # A teacher needs the variant's name to find the key for work that is handed in on paper.
    variant = (
        form.paper.student
        and f"<p><small>{markup.words(shown_label(form.paper.student))}</small></p>"
    )
    text = [variant, markup.steps(form.opening), f"<p><strong>{markup.words(typing)}</strong></p>"]
    for part in form.parts:
        note = [Paragraph((str(_BY_HAND),), "aside")] if part.is_by_hand else []
        blocks = (*part.text, *key_to_choices(part), *note)
        text += markup.heading((heading(part),)), markup.blocks(blocks)
    return "".join([*text, markup.steps(form.closing)])


def general_feedback(markup: Markup, form: QuizForm) -> str:
    sections = brief_working(form.paper)
    text = [markup.heading((s.title,)) + markup.steps(s.steps, level=5) for s in sections]
    for part in (part for part in form.parts if part.solution):
        text += markup.heading((plain_heading(part),)), markup.blocks(part.solution)
    return "".join(text)


def plain_heading(part: QuizPart) -> str:
    return str(numbered(part.number, part.title))
