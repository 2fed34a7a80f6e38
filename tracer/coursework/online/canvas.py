"""Canvas's QTI 1.2: a quiz with one group, which draws one variant for each student.

A group draws single questions, so a variant is one question with many blanks.
"""

import hashlib
from collections.abc import Iterator, Sequence
from html import escape
from importlib.util import find_spec

from tracer.basics.addresses import Address
from tracer.basics.errors import TracerError
from tracer.basics.sentences import _
from tracer.coursework.online import hosting, qti
from tracer.coursework.online.checks import marked_forms
from tracer.coursework.online.forms import QuizForm, QuizPart
from tracer.coursework.online.gaps import ChoiceGap, NumberGap, RowsGap
from tracer.coursework.online.markup import Markup
from tracer.coursework.online.spellings import count_of, spellings_of
from tracer.coursework.online.typed_choices import key_to_choices, letters_for, right_picks
from tracer.coursework.outputs import Batch, Files
from tracer.coursework.platforms.returns import zipped
from tracer.coursework.questions.question import points_text
from tracer.document.blocks import TreeDiagram
from tracer.document.charts import Chart
from tracer.document.planes import Plane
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
    yield "quiz.zip", zipped(contents)


def _item(form: QuizForm, images: dict[str, bytes]) -> qti.Item:
    blanks = {address: f"gap{number}" for number, address in enumerate(form.asked, start=1)}

    def picture(block: TreeDiagram | Chart) -> str:
        if isinstance(block, TreeDiagram) or not find_spec("matplotlib"):
            return without_files(block)
        png = figure_bytes(figure := draw_figure([block]), ".png")
        images[name := f"images/{_digest(png)}.png"] = png
        alt, width = escape(visible(block.title)).replace("[", "("), 96 * figure.get_figwidth()
        return f'<p><img src="$IMS-CC-FILEBASE$/{name}" alt="{alt}" width="{width:.0f}"></p>'

    def without_files(block: TreeDiagram | Chart) -> str:
        if isinstance(block, Plane) and not block.is_extra:
            return markup.blocks([block.table])
        return markup.as_lines(block) if isinstance(block, TreeDiagram) else ""

    markup = Markup(lambda address: f"[{blanks[address]}]", picture, _TABLE, _INERT)
    text = hosting.question_text(
        markup,
        form,
        numbers=_NUMBERS,
        marking=_MARKING,
        heading=hosting.plain_heading,
        key_to_choices=key_to_choices,
    )
    if len(text) > LONGEST_TEXT:
        raise TracerError(
            f"{hosting.name_of(form)} takes {len(text):,} characters, and Canvas drops a question "
            f'of over about {LONGEST_TEXT:,}. Under [homework], set leave_out = ["formulas"], '
            "lower rounds or rows, or share the questions between two recipes. Moodle has no "
            "such limit. Nothing was written."
        )
    right = {blanks[a]: texts for part in form.parts for a, texts in _right_texts(part)}
    # Students can browse a course's files, so the working has none.
    feedback = hosting.general_feedback(markup._replace(picture=without_files), form)
    return qti.Item(visible(hosting.name_of(form)), text, right, feedback)


def _right_texts(part: QuizPart) -> Iterator[tuple[Address, Sequence[str]]]:
    letters = letters_for(part)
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
                yield address, right_picks(gap, letters)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
