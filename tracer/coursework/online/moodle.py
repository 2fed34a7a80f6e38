"""Moodle XML: a category, and in it a cloze question for each variant."""

import math
import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from html import escape
from pathlib import Path

from tracer.basics.addresses import Address
from tracer.basics.sentences import _
from tracer.coursework.online import hosting
from tracer.coursework.online.checks import marked_forms
from tracer.coursework.online.forms import QuizForm, QuizPart
from tracer.coursework.online.gaps import ChoiceGap, Gap, NumberGap, RowsGap
from tracer.coursework.online.markup import Markup
from tracer.coursework.online.numbers import decimal
from tracer.coursework.online.pictures import pictures_of
from tracer.coursework.outputs import Batch, Files
from tracer.coursework.precision import Range
from tracer.coursework.questions.question import points_phrase
from tracer.document.blocks import TreeDiagram
from tracer.document.charts import Chart
from tracer.writers.characters import visible

_TABLE = '<table class="table table-sm table-bordered" style="width:auto">'
# Moodle's marks have room for five digits before the point.
_LARGEST_TOTAL = 10_000
_LONGEST_NAME = 200
_NUMBERS = _(
    "Type a decimal point and a plain hyphen, as in -0.25. Moodle misreads fractions and may "
    "misread commas: it takes 1/3 for 1."
)
_MARKING = _("Each answer is marked by itself, so check a figure before you go on from it.")
# What has a meaning in a gap, and no escape: a tilde, a share in front, a backslash at the end.
_UNESCAPABLE = re.compile(r"~|^[=%]|\\$")


def as_moodle(batch: Batch) -> Files:
    forms = marked_forms(batch, "Moodle")
    # Exercises that shared a category would be drawn in each other's place.
    name = batch.options.title or f"{forms[0].title} ({Path(batch.recipe.path).stem})"
    total = _total_weight(forms)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        "<quiz>",
        f'<question type="category"><category>{_text(_category(name))}</category></question>',
        *(_cloze(form, _weights(form, total)) for form in forms),
        "</quiz>\n",
    ]
    yield "quiz.xml", "\n".join(lines).encode()


def _category(name: str) -> str:
    """A slash in a name is doubled. At either end, a space keeps it from the path's own."""
    own = _name(name).replace("/", "//")
    return "$course$/top/" + re.sub("^(?=/)|(?<=/)$", " ", own)


def _name(name: str) -> str:
    """Moodle strips from a name whatever looks like a tag."""
    return visible(" ".join(name.split()))[:_LONGEST_NAME].replace("<", "&lt;")


def _total_weight(forms: Sequence[QuizForm]) -> int:
    """The least that gives every gap its share in whole numbers. A fraction shows the answer."""
    shares = (one.points / form.points for form in forms for one in form.asked.values())
    least = math.lcm(*(share.denominator for share in shares))
    # Where it can, the question's mark in Moodle is the sheet's points.
    points = forms[0].points
    return (
        int(points)
        if points % least == 0 and points < _LARGEST_TOTAL
        else min(least, _LARGEST_TOTAL)
    )


def _weights(form: QuizForm, total: int) -> dict[Address, int]:
    """If the total had to be cut, what is left over goes to the largest remainders."""
    points = form.points
    exact = {address: total * one.points / points for address, one in form.asked.items()}
    weights = {address: math.floor(weight) for address, weight in exact.items()}
    for address in sorted(exact, key=lambda a: -(exact[a] % 1))[: total - sum(weights.values())]:
        weights[address] += 1
    return weights


def _cloze(form: QuizForm, weights: Mapping[Address, int]) -> str:
    asked, every_row = form.asked, sorted(form.paper.answers.problem.data.numbers.tolist())

    def gap(address: Address) -> str:
        return f"{{{weights[address]}:{_gap(asked[address].gap, every_row)}}}"

    def question(markup: Markup) -> str:
        return hosting.question_text(
            markup, form, numbers=_NUMBERS, marking=_MARKING, heading=_heading
        )

    return "\n".join(
        [
            '<question type="cloze">',
            f"<name>{_text(_name(hosting.name_of(form)))}</name>",
            _element("questiontext", gap, question),
            _element("generalfeedback", gap, lambda markup: hosting.general_feedback(markup, form)),
            "</question>",
        ]
    )


def _heading(part: QuizPart) -> str:
    if not part.asked:
        return hosting.plain_heading(part)
    said = _("{number}. {title} ({points})") if part.title else _("Question {number} ({points})")
    return str(said.filled(number=part.number, title=part.title, points=points_phrase(part.points)))


def _element(tag: str, gap: Callable[[Address], str], write: Callable[[Markup], str]) -> str:
    """A picture's file goes inside the element that shows it."""
    files: list[str] = []

    def pictures(block: TreeDiagram | Chart) -> str:
        shown = ""
        for svg, caption, spoken in pictures_of(block):
            name, content = f"picture{len(files) + 1}.svg", b64encode(svg).decode()
            files.append(f'<file name="{name}" path="/" encoding="base64">{content}</file>')
            alt = escape(spoken).replace("{", "&#123;")
            shown += f"<p>{caption and markup.words(caption) + '<br>'}"
            shown += f'<img src="@@PLUGINFILE@@/{name}" alt="{alt}" style="max-width:100%"></p>'
        return shown

    markup = Markup(gap, pictures, _TABLE)
    text = _text(write(markup))
    return f'<{tag} format="html">{text}{"".join(files)}</{tag}>'


def _text(content: str) -> str:
    return f"<text><![CDATA[{content.replace(']]>', ']]&gt;')}]]></text>"


def _gap(gap: Gap, every_row: Sequence[int]) -> str:
    match gap:
        case NumberGap():
            return "NUMERICAL:" + "~".join(_numbers(gap))
        case ChoiceGap():
            listed = (
                "=" * c.is_right + _in_gap(c.text) + _feedback(c.feedback) for c in gap.choices
            )
            return "MULTICHOICE:" + "~".join(listed)
        case RowsGap():
            right = [f"={_in_gap(spelling)}" for spelling in gap.spellings]
            # The box is as wide as its longest answer, which would tell how many rows there are.
            widest = ", ".join(map(str, every_row))
            wrong = [f"%0%{widest}"] if widest and widest not in gap.spellings else []
            return "SHORTANSWER:" + "~".join(right + wrong)


def _numbers(gap: NumberGap) -> Iterator[str]:
    """The first to fit counts, and the very first is the one that Moodle shows as the answer."""
    key = Fraction(gap.answer)
    margin = max(min(key - low, high - key) for low, high in gap.accepted)
    yield f"={gap.answer}:{decimal(margin)}"
    yield from (f"={_span(r)}" for r in gap.accepted if r != (key - margin, key + margin))
    for ranges, feedback in gap.slips:
        yield from (f"%0%{_span(wrong)}{_feedback(feedback)}" for wrong in ranges)


def _span(span: Range) -> str:
    return f"{decimal((span.low + span.high) / 2)}:{decimal((span.high - span.low) / 2)}"


def _feedback(feedback: str) -> str:
    return feedback and f"#{_in_gap(feedback)}"


def _in_gap(text: str) -> str:
    """Moodle decodes a gap's text once and puts it on the page as it is, so it is encoded twice."""
    on_the_page = escape(visible(text).replace("−", "-"), quote=False)
    on_the_page = _UNESCAPABLE.sub(lambda found: f"&#{ord(found[0])};", on_the_page)
    return re.sub("[#}]", r"\\\g<0>", on_the_page.replace("&", "&amp;"))
