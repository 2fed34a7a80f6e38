"""One problem for the script: its markup, and what each of its boxes accepts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tracer.basics.addresses import Address
from tracer.basics.sentences import Sentence, _, pgettext
from tracer.coursework.online.forms import Asked, QuizForm, QuizPart
from tracer.coursework.online.gaps import ChoiceGap, Gap, NumberGap, RowsGap
from tracer.coursework.online.practice.hints import hint_for
from tracer.coursework.online.tables import figures_by_cell, has_header
from tracer.coursework.online.working import workings_by_part
from tracer.coursework.precision import Range
from tracer.document.blocks import Block, Row, Step, Table
from tracer.document.walking import blocks_of, flattened
from tracer.writers.html.blocks import block_html, prose
from tracer.writers.html.escaping import attribute, escape

# Whether each passage that can be folded away starts open.
_FOLDING = {"conventions": True, "formulas": False}
_BY_HAND = _("The page can't check this. Do it on paper, and compare it with the working.")


def problem_of(form: QuizForm) -> dict[str, Any]:
    """The gaps are in the order of the boxes."""
    given = "".join(map(_passage, (*form.opening, *form.closing)))
    worked = zip(form.parts, workings_by_part(form.paper), strict=True)
    parts = "".join(_part(form, part, working) for part, working in worked)
    parts = f"<p class=typing>{_say(form.places)}</p>{parts}" if form.places else parts
    return {
        "markup": f"<div class=given>{given}</div><div class=parts>{parts}</div>",
        "gaps": [for_the_script(asked.gap) for asked in form.asked.values()],
    }


def for_the_script(gap: Gap) -> dict[str, Any]:
    """As compare.js reads it."""
    match gap:
        case NumberGap():
            slips = [[_pairs(slip.ranges), slip.feedback] for slip in gap.slips]
            answer = gap.answer.replace("-", "−")
            return {"answer": answer, "accepted": _pairs(gap.accepted), "slips": slips}
        case ChoiceGap():
            return {
                "answer": gap.answer,
                "choices": [[c.is_right, c.feedback] for c in gap.choices],
            }
        case RowsGap():
            return {"answer": gap.answer, "rows": gap.rows}


def _pairs(ranges: Iterable[Range]) -> list[list[float]]:
    return [[float(low), float(high)] for low, high in ranges]


def _passage(step: Step) -> str:
    title, body = step.title and f"<h2>{prose(step.title)}</h2>", _blocks(step.blocks)
    if step.name in _FOLDING and title:
        is_open = " open" * _FOLDING[step.name]
        return f"<details class=step{is_open}><summary>{title}</summary>{body}</details>"
    return f"<div class=step>{title or ''}{body}</div>"


def _part(form: QuizForm, part: QuizPart, working: Sequence[Step]) -> str:
    title = part.title or _("Question {number}", number=part.number)
    text = "".join(_with_boxes(block, part.asked) for block in part.text)
    text += f"<p class=aside>{_say(_BY_HAND)}</p>" * part.is_by_hand
    panels = {
        "hint": (pgettext("button", "Hint"), _blocks(hint_for(form, part))),
        "working": (_("Show the working"), _blocks(part.solution) + "".join(map(_step, working))),
    }
    buttons = f"<button class=primary>{_say(pgettext('button', 'Check'))}</button>" * bool(
        part.asked
    )
    below = ""
    for name, (label, inside) in panels.items():
        # With no working to show, the button still shows the answers.
        if inside or (name == "working" and part.asked):
            panel = f"{name}{part.number}"
            buttons += f"<button type=button aria-controls={panel}>{_say(label)}</button>"
            below += f"<div id={panel} class={name} hidden>{inside}</div>"
    return (
        f'<form class="part step" novalidate autocomplete=off aria-labelledby=part{part.number}>'
        f"<h2 id=part{part.number}><span class=number>{part.number}</span> {_say(title)}</h2>{text}"
        f"<div class=actions>{buttons}<p role=status></p></div>{below}</form>"
    )


def _step(step: Step) -> str:
    return (f"<h3>{prose(step.title)}</h3>" if step.title else "") + _blocks(step.blocks)


def _blocks(blocks: Iterable[Block]) -> str:
    return "".join(map(block_html, blocks))


def _with_boxes(block: Block, asked: Mapping[Address, Asked]) -> str:
    if not any(row.blanks for table in blocks_of(Table, [block]) for row in table.rows):
        return block_html(block)
    if not isinstance(block, Table):
        return "".join(_with_boxes(inner, asked) for inner in flattened([block]))
    head = "".join(
        f"<th scope=col>{prose(column.header)}" if column.header else "<td>"
        for column in block.columns
    )
    head = f"<thead><tr>{head}" if has_header(block) else ""
    body = "".join(_row(row, asked) for row in block.rows)
    note = f"<p class=aside>{prose(block.note)}</p>" if block.note else ""
    return f"<div class=boxes><table>{head}<tbody>{body}</table></div>{note}"


def _row(row: Row, asked: Mapping[Address, Asked]) -> str:
    figures = figures_by_cell(row)
    cells = (
        f"<td class=gap>{_box(asked[figures[at]])}"
        if at in figures
        else f"<td><span>{prose(cell)}</span>"
        for at, cell in enumerate(row.cells)
    )
    return f"<tr>{''.join(cells)}"


def _box(asked: Asked) -> str:
    named = f"aria-label={attribute(asked.label)}"
    if isinstance(asked.gap, ChoiceGap):
        choices = enumerate(choice.text for choice in asked.gap.choices)
        options = "".join(f"<option value={at}>{escape(text)}" for at, text in choices)
        prompt = _say(pgettext("an empty drop-down list", "Choose…"))
        box = f'<select {named}><option value="">{prompt}{options}</select>'
    else:
        # A phone's keypad for decimals has no minus sign, so this is a box for any text.
        box = f"<input {named} autocapitalize=off spellcheck=false enterkeyhint=go>"
    return f"<div>{box}<span class=verdict></span></div>"


def _say(said: Sentence | str) -> str:
    return escape(str(said))
