"""Running text with its inline maths, and how much room it takes."""

import re
from math import inf

from msgspec import structs

from tracer.basics.expressions import Expression
from tracer.basics.sentences import UNSPACED, language_code
from tracer.document.blocks import Blank, Code, Inline, Styled, Tex, Text
from tracer.writers.caching import cached
from tracer.writers.characters import display_width, visible
from tracer.writers.latex.escaping import escape
from tracer.writers.maths.atoms import Atom, AtomRow, Token
from tracer.writers.maths.breaking import outermost_runs, unbreakable_runs
from tracer.writers.maths.layout import Layout
from tracer.writers.maths.own import own_source
from tracer.writers.maths.tex import TexMaths
from tracer.writers.metrics import maths_width, text_width
from tracer.writers.spelling import Spelling
from tracer.writers.wrapping import unspaced_words, with_lists_glued, word_parts, wrap

MATHS = TexMaths(escape)
# No word or formula is left unbreakable beyond this, so one fits even in a heading.
LONGEST_WORD = 14
_INLINE = Layout(lambda row: maths_width(row) <= 7)
_RELATIONS = (Token("operator", "="), Token("operator", "≈"))
# In ems. To keep more of a formula on one line would leave the line before it too loose.
_HELD = 12
# In ems. An equation this short seldom meets the end of a line.
_SHORT = 6
_TYPEWRITER_WIDTH, _BOLD_WIDTH = 0.53, 1.15
_TEX_COMMAND = re.compile(r"\\[a-zA-Z]+")
_OWN_DISPLAY = re.compile(r"\\begin\{(?:align|alignat|flalign|equation|gather|multline)\*?\}")
# In ems. A word that has to be cut may break at least this often.
_WIDEST_PIECE = 3
# TeX finds no break between a Chinese comma and a Latin letter or a digit.
_LIST_GOES_ON = re.compile("[、，：；][0-9A-Za-z]")


def prose(text: Text, width: float = LONGEST_WORD) -> str:
    """LaTeX that can break into lines of `width`. Pass `inf` where lines never break."""
    limit = width if width == inf else min(width, LONGEST_WORD)
    return "".join([_inline(part, limit) for part in text])


@cached(4096)
def prose_width(text: Text) -> float:
    return sum(map(_inline_width, text))


@cached(4096)
def least_width(text: Text, narrow: float) -> float:
    """The narrowest that the text should be set, if words longer than `narrow` may be cut."""
    widths = [0.0]
    for part in text:
        if isinstance(part, Expression):
            # With room for a bracket or a comma that clings to the formula.
            widths += (maths_width(run) + 1 for run in unbreakable_runs(_INLINE.row(part)))
        elif isinstance(part, Tex | Blank):
            widths.append(_inline_width(part))
        else:
            words = _glued(part if isinstance(part, str) else part.text).split(" ")
            widths += (min(narrow, _inline_width(type(part)(word))) for word in words)
    return min(max(widths), prose_width(text))


def line_count(text: Text, width: float) -> int:
    whole = prose_width(text)
    if whole <= width:
        return 1
    plain = Spelling().text(text)
    stretch = max(1, whole / text_width(plain))
    return len(wrap(plain, width / stretch, text_width))


# The same words and formulas come up again and again, above all in a class's sheets.
@cached(4096)
def _inline(inline: Inline, limit: float) -> str:
    if isinstance(inline, str):
        return _words(inline, limit)
    if isinstance(inline, Code):
        # Narrow letters are up to twice as wide on a typewriter.
        return rf"\texttt{{{_words(inline.text, limit / 2)}}}"
    if isinstance(inline, Styled):
        words = _words(inline.text, limit)
        words = rf"\emph{{{words}}}" if inline.is_italic else words
        return rf"\textbf{{{words}}}" if inline.is_bold else words
    if isinstance(inline, Tex):
        source = own_source(inline, MATHS)
        if not inline.is_display:
            return f"${source}$"
        return source if _OWN_DISPLAY.match(source) else rf"\[{source}\]"
    if isinstance(inline, Blank):
        return rf"\rule{{0pt}}{{1.4em}}\rule[-0.2em]{{{inline.width}em}}{{0.4pt}}"
    return f"${_formula(tuple(map(_in_line, _INLINE.row(inline))), limit)}$"


def _in_line(atom: Atom) -> Atom:
    """In a line of prose, a Σ has its index beside it, and needs no tall brackets."""
    return structs.replace(atom, size=1) if isinstance(atom, Token) and atom.size > 1 else atom


def _formula(row: AtomRow, limit: float) -> str:
    """If there is room, a name keeps what follows it, and a result what precedes it."""
    if (width := maths_width(row)) <= limit:
        is_breakable = limit < inf and width > _SHORT and any(sign in row for sign in _RELATIONS)
        return r"\tracerwhole " * is_breakable + MATHS.row(row)
    room = min(limit, _HELD)
    first, *runs = outermost_runs(row, maths_width, room)
    held = [first]
    for run in runs:
        is_at_an_end = run[0] in _RELATIONS and (run is runs[0] or run is runs[-1])
        if is_at_an_end and maths_width(held[-1] + run) <= room:
            held[-1] += run
        else:
            held.append(run)
    return r"\tracerwhole " + r" \allowbreak ".join(map(MATHS.row, held))


def _words(text: str, limit: float) -> str:
    pieces = [""]
    words = re.findall(r"[^ ]+| +", _glued(text))
    if language_code() in UNSPACED:
        # TeX is set up to break these by itself.
        words = [word for run in words for word in unspaced_words(run)]
    for word in words:
        if limit < inf and _LIST_GOES_ON.fullmatch(pieces[-1][-1:] + word[:1]):
            pieces.append("")
        first, *others = word_parts(word, limit, text_width)
        pieces[-1] += first
        for part in others:
            if text_width(pieces[-1] + part) > min(limit, _WIDEST_PIECE):
                pieces.append("")
            pieces[-1] += part
    return r"\allowbreak{}".join(map(escape, pieces))


def _glued(text: str) -> str:
    return with_lists_glued(visible(text), "\u00a0")


@cached(4096)
def _inline_width(inline: Inline) -> float:
    if isinstance(inline, str):
        return text_width(visible(inline))
    if isinstance(inline, Code):
        return _TYPEWRITER_WIDTH * display_width(visible(inline.text))
    if isinstance(inline, Styled):
        return _BOLD_WIDTH * _inline_width(inline.text)
    if isinstance(inline, Tex):
        # A guess: each command sets about one letter.
        return text_width(_TEX_COMMAND.sub("x", inline.source(lambda figure: figure.text)))
    if isinstance(inline, Blank):
        return inline.width
    return maths_width(_INLINE.row(inline))
