"""Markup that stays true in a notebook that isn't trusted.

There JupyterLab drops the styles, and takes the tags of MathML and SVG away but leaves their text.
"""

import re
from itertools import zip_longest

from tracer.basics.sentences import _
from tracer.document.blocks import TreeDiagram
from tracer.document.charts import Chart
from tracer.document.planes import Plane
from tracer.writers.html.blocks import block_html, drawing_html
from tracer.writers.html.escaping import escape
from tracer.writers.text import write_text_blocks

_MATHS = re.compile(r"<math\b.*?</math>", re.DOTALL)
_TAG_OR_TEXT = re.compile(r"<(/?)(\w+)[^>]*>|[^<]+")
_TAG = re.compile("<[^>]*>")
_ONE_TERM = re.compile(r"[\w.]+")
# In a line of text, the signs before and after each part of a layout. None leaves a part alone.
_BELOW, _ABOVE = ("_", " "), ("^", " ")
_AROUND_PARTS = {
    "mfrac": (("(", ""), ("/", ")")),
    "msub": (None, _BELOW),
    "munder": (None, _BELOW),
    "msup": (None, _ABOVE),
    "msubsup": (None, ("_", ""), _ABOVE),
    "munderover": (None, ("_", ""), _ABOVE),
}
_AROUND_WHOLE = {"msqrt": ("√(", ")"), "mtd": (" ", " "), "mtr": ("", ";"), "mspace": (" ", "")}


def with_plain_form(drawing: TreeDiagram | Chart) -> str:
    """Only the styles show the drawing, whose bare labels would run together."""
    if isinstance(drawing, TreeDiagram):
        lines = write_text_blocks([drawing]).splitlines()
        plain = "<pre>" + "\n".join(map(escape, lines)) + "</pre>"
    elif isinstance(drawing, Plane):
        plain = block_html(drawing.table)
    else:
        note = _("{title}: trust this notebook to see the chart.", title=drawing.title)
        plain = f"<p>{escape(str(note))}</p>"
    # The spaces are for a host that shows even what is hidden.
    drawn = drawing_html(drawing).replace("</text>", "</text> ")
    return f"<div class=drawn style=display:none>{drawn}</div><div class=plain>{plain}</div>"


def with_plain_signs(markup: str) -> str:
    """Each formula with the signs that would write it in a line, unseen while it has its tags."""
    return _MATHS.sub(lambda found: _signed(found[0]), markup)


def _signed(formula: str) -> str:
    # Each open element's start tag, and then its parts.
    opened: list[list[str]] = [[]]
    for found in _TAG_OR_TEXT.finditer(formula):
        if found[1]:
            start, *parts = opened.pop()
            opened[-1].append(_element(found[2], start, parts))
        elif found[2]:
            opened.append([found[0]])
        else:
            opened[-1].append(found[0])
    return "".join(opened[0])


def _element(name: str, start: str, parts: list[str]) -> str:
    if name in _AROUND_PARTS:
        pairs = zip_longest(parts, _AROUND_PARTS[name][: len(parts)])
        parts = [_part(part, *signs) if signs else part for part, signs in pairs]
    before, after = _AROUND_WHOLE.get(name, ("", ""))
    return f"{start}{_unseen(before)}{''.join(parts)}{_unseen(after)}</{name}>"


def _part(markup: str, before: str, after: str) -> str:
    if not _ONE_TERM.fullmatch(_TAG.sub("", markup)):
        before, after = f"{before}(", f"){after}"
    return f"<mrow>{_unseen(before)}{markup}{_unseen(after)}</mrow>"


def _unseen(signs: str) -> str:
    return signs and f"<mtext style=display:none>{signs}</mtext>"
