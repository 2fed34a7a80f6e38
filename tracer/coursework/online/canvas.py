"""Canvas's QTI 1.2: a quiz with one group, which draws one variant for each student.

A group draws single questions, so a variant is one question with many blanks.
"""

import hashlib
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from io import BytesIO
from itertools import count, product
from string import ascii_uppercase

from tracer.basics.addresses import Address
from tracer.basics.errors import TracerError
from tracer.basics.sentences import _, alternatives
from tracer.coursework.online import hosting, qti
from tracer.coursework.online.checks import marked_forms
from tracer.coursework.online.forms import QuizForm, QuizPart
from tracer.coursework.online.gaps import ChoiceGap, NumberGap, RowsGap
from tracer.coursework.online.markup import Markup
from tracer.coursework.online.spellings import count_of, spellings_of
from tracer.coursework.outputs import Batch, Files
from tracer.coursework.questions.question import points_text
from tracer.document.blocks import Block, Bullets, Code, Paragraph, Styled, TreeDiagram
from tracer.document.charts import Chart
from tracer.writers.characters import visible
from tracer.writers.figure import draw_figure, figure_bytes

# Canvas drops a text of over 16,384 characters. It lengthens pictures' addresses before it counts.
LONGEST_TEXT = 16_000
_MOST_NUMBERS = 250
_TABLE = '<table border="1" cellpadding="5" style="border-collapse:collapse;margin:1em 0">'
# A name such as [31-40] would be taken for a blank.
_INERT = (("[", "<span>&#91;</span>"),)
_NUMBERS = _(
    "Canvas compares what you type as text, so keep to the places that are asked for, and type "
    "no units, spaces or sums."
)
_MARKING = _(
    "Every blank earns the same share of the points. Each is marked by itself, so check a figure "
    "before you go on from it."
)


def as_canvas(batch: Batch) -> Files:
    forms = marked_forms(batch, "Canvas")
    images: dict[str, bytes] = {}
    items = [_item(form, images) for form in forms]
    # Canvas replaces a quiz that it has imported under the same name.
    name = "tracer_" + _digest(repr(items).encode())
    points = points_text(max(form.points for form in forms))
    contents = qti.package(name, visible(forms[0].title), points, items, images)
    yield "quiz.zip", _zipped(contents)


def _item(form: QuizForm, images: dict[str, bytes]) -> qti.Item:
    blanks = {address: f"gap{number}" for number, address in enumerate(form.asked, start=1)}

    def picture(block: TreeDiagram | Chart) -> str:
        if isinstance(block, TreeDiagram):
            return markup.as_lines(block)
        png = figure_bytes(figure := draw_figure([block]), ".png")
        images[name := f"images/{_digest(png)}.png"] = png
        alt, width = escape(visible(block.title)).replace("[", "("), 96 * figure.get_figwidth()
        return f'<p><img src="$IMS-CC-FILEBASE$/{name}" alt="{alt}" width="{width:.0f}"></p>'

    def unless_a_file(block: TreeDiagram | Chart) -> str:
        """Students can browse a course's files, so the working has none."""
        return markup.as_lines(block) if isinstance(block, TreeDiagram) else ""

    markup = Markup(lambda address: f"[{blanks[address]}]", picture, _TABLE, _INERT)
    text = hosting.question_text(
        markup,
        form,
        numbers=_NUMBERS,
        marking=_MARKING,
        heading=hosting.plain_heading,
        key_to_choices=_key_to_choices,
    )
    if len(text) > LONGEST_TEXT:
        raise TracerError(
            f"{hosting.name_of(form)} takes {len(text):,} characters, and Canvas drops a question "
            f'of over about {LONGEST_TEXT:,}. Under [homework], set leave_out = ["formulas"], '
            "lower rounds or rows, or share the questions between two recipes. Moodle has no "
            "such limit. Nothing was written."
        )
    right = {blanks[a]: texts for part in form.parts for a, texts in _right_texts(part)}
    feedback = hosting.general_feedback(markup._replace(picture=unless_a_file), form)
    return qti.Item(visible(hosting.name_of(form)), text, right, feedback)


def _right_texts(part: QuizPart) -> Iterator[tuple[Address, Sequence[str]]]:
    letters = _letters(part)
    for address, asked in part.asked.items():
        match gap := asked.gap:
            case NumberGap() if count_of(gap) > _MOST_NUMBERS:
                raise TracerError(
                    f"Canvas needs a list of every right answer, and {address} has "
                    f"{count_of(gap):,}. Lower the tolerance, or ask for fewer digits."
                )
            case NumberGap():
                yield address, spellings_of(gap)
            case RowsGap():
                yield address, gap.spellings
            case ChoiceGap():
                right = [choice.text for choice in gap.choices if choice.is_right]
                if _needs_letters(gap):
                    yield address, [letters[text] for text in right]
                else:
                    yield address, [*dict.fromkeys(t for text in right for t in _as_typed(text))]


def _key_to_choices(part: QuizPart) -> Iterator[Block]:
    """Drop-down lists can't share a question with blanks."""
    if letters := _letters(part):
        yield Paragraph((str(_("Where the answer is one of these, type its letter:")),))
        yield Bullets(tuple((Styled(k, is_bold=True), ": ", text) for text, k in letters.items()))
    gaps = (asked.gap for asked in part.asked.values() if isinstance(asked.gap, ChoiceGap))
    if classes := next((gap.choices for gap in gaps if not _needs_letters(gap)), None):
        names = alternatives(Code(_as_typed(choice.text)[0]) for choice in classes)
        yield Paragraph(tuple(_("Type a class as {names}.", names=names).parts()))


def _letters(part: QuizPart) -> dict[str, str]:
    gaps = (asked.gap for asked in part.asked.values() if isinstance(asked.gap, ChoiceGap))
    texts = dict.fromkeys(c.text for gap in gaps if _needs_letters(gap) for c in gap.choices)
    letters = ("".join(k) for size in count(1) for k in product(ascii_uppercase, repeat=size))
    return dict(zip(texts, letters, strict=False))


def _needs_letters(gap: ChoiceGap) -> bool:
    """Canvas ignores capitals, so it can't tell apart names that differ only in those."""
    typed = [text.casefold() for choice in gap.choices for text in _as_typed(choice.text)]
    is_untypeable = any(visible(choice.text) != choice.text for choice in gap.choices)
    return gap.are_long or is_untypeable or len(set(typed)) < len(typed)


def _as_typed(name: str) -> list[str]:
    """The classes −1 and +1 may be typed as -1 and 1."""
    return list(dict.fromkeys([name.replace("−", "-"), name, *(["1"] if name == "+1" else [])]))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _zipped(contents: Mapping[str, bytes]) -> bytes:
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in contents.items():
            # With no date, the same quiz gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
