"""Formulas in MathML.

Browsers can't break a <math> element across lines, so a long formula is a series of short ones.
"""

from unicodedata import normalize

from tracer.basics.expressions import Expression, Numeral
from tracer.document.blocks import Equation
from tracer.writers.html.escaping import escape
from tracer.writers.maths.atoms import (
    GAP,
    MINUS,
    Atom,
    AtomRow,
    Choice,
    Root,
    Scripted,
    Stack,
    Token,
    kind_of,
)
from tracer.writers.maths.breaking import break_row, sides
from tracer.writers.maths.layout import Layout
from tracer.writers.metrics import maths_width

# In ems: what a phone has room for, and the pieces that a longer formula is cut into.
_PHONE_WIDTH, _PIECE_WIDTH = 17, 9
_DISPLAY = Layout(lambda row: maths_width(row) <= _PHONE_WIDTH, stacks=True)
_INLINE = Layout(lambda row: maths_width(row) <= _PIECE_WIDTH)
_BRACKET_HEIGHTS = ("", "1.2em", "2.2em", "3em")
_THIN_SPACE = "<mspace width=.17em></mspace>"
_HALF = "<mfrac displaystyle=false><mn>1</mn><mn>2</mn></mfrac>"
_ACCENTS = {"\u0302": "ˆ", "\u0303": "˜", "\u0304": "¯", "\u0305": "¯"}


def inline_maths(expression: Expression) -> str:
    if isinstance(expression, Numeral):
        return escape(expression.text.replace("-", "−"))
    return _pieces(_INLINE.row(expression))


def display_maths(equation: Equation) -> str:
    """The sides wrap as wholes where they can, so that = signs fall under one another."""
    rows = sides(equation, _DISPLAY)
    result = ""
    if equation.result is not None:
        # Whether the sign is = or ≈ is part of the answer.
        sign, *value = rows.pop()
        result = f"<span class=answer>{_pieces((sign,))}{_pieces(tuple(value))}</span>"
    working = "".join(f"<span>{_pieces(row)}</span>" for row in rows)
    name = _pieces(_DISPLAY.row(equation.name))
    return f"<div class=equation><div>{name}</div><div>{working}{result}</div></div>"


def _pieces(row: AtomRow) -> str:
    fits = maths_width(row) <= _PHONE_WIDTH
    pieces = [row] if fits else break_row(row, maths_width, _PIECE_WIDTH)
    return "<wbr>".join(f"<math>{_row(piece)}</math>" for piece in pieces)


def _row(row: AtomRow) -> str:
    markup = []
    for position, atom in enumerate(row):
        # Unlike TeX, MathML leaves no space around the name of a function.
        neighbours = row[max(0, position - 1) : position + 2]
        if atom == GAP and "function" in map(kind_of, neighbours):
            markup.append(_THIN_SPACE)
        elif kind_of(atom) == "operator" and position in (0, len(row) - 1):
            # At the end of a piece, a browser would take it for a sign and drop its spaces.
            markup.append(_atom(atom).replace("<mo>", "<mo form=infix>"))
        else:
            markup.append(_atom(atom))
    return "".join(markup).replace(f"{_token(MINUS)}<mn>", "<mn>−")


def _group(row: AtomRow) -> str:
    return _row(row) if len(row) == 1 else f"<mrow>{_row(row)}</mrow>"


def _script(row: AtomRow) -> str:
    return _group(row).replace("<mo>", "<mo lspace=0 rspace=0>")


def _atom(atom: Atom) -> str:
    match atom:
        case Token():
            return _token(atom)
        case Scripted(base, below, above):
            tag = "msubsup" if below and above else "msup" if above else "msub"
            tag = "munder" if base.kind == "sum" else tag
            scripts = "".join(_script(script) for script in (below, above) if script)
            return f"<{tag}>{_token(base)}{scripts}</{tag}>"
        case Stack(top, bottom, is_small):
            small = " displaystyle=false" if is_small else ""
            return f"<mfrac{small}>{_group(top)}{_group(bottom)}</mfrac>"
        case Root(inner):
            return f"<msqrt>{_row(inner)}</msqrt>"
        case Choice(condition, then, otherwise):
            when, other = atom.labels()
            test = (_words(part) if isinstance(part, str) else _row(condition) for part in when)
            cases = ((_row(then), "".join(test)), (_row(otherwise), _words(other)))
            rows = "".join(f"<mtr><mtd>{a}</mtd><mtd>{b}</mtd></mtr>" for a, b in cases)
            return f"<mrow><mo>{{</mo><mtable>{rows}</mtable></mrow>"


def _token(token: Token) -> str:
    text = escape(token.text)
    match token.kind:
        case "digits":
            return _HALF if text == "½" else f"<mn>{text}</mn>"
        case "letter":
            return _letter(token.text)
        case "name" | "function":
            return f"<mi>{text}</mi>"
        case "words":
            return _words(token.text)
        case "sum":
            return "<mo>∑</mo>"
        case "mark":
            return f"<mo lspace=0 rspace=0>{text}</mo>"
        case "operator" | "comma":
            return f"<mo>{text}</mo>"
        case "open" | "close":
            height = _BRACKET_HEIGHTS[token.size]
            size = f"minsize={height} maxsize={height}" if height else "stretchy=false"
            spacing = " form=prefix" if text == "|" else ""
            return f"<mo {size}{spacing}>{text}</mo>"
        case "gap" | "seam":
            return ""


def _words(text: str) -> str:
    return "<mtext>" + escape(text).replace(" ", "\u00a0") + "</mtext>"


def _letter(letter: str) -> str:
    base, *marks = list(normalize("NFD", letter))
    if not all(mark in _ACCENTS for mark in marks):
        return f"<mi>{escape(letter)}</mi>"
    upright = " mathvariant=normal" if "Α" <= base <= "Ω" else ""
    markup = f"<mi{upright}>{escape(base)}</mi>"
    for mark in marks:
        markup = f"<mover accent=true>{markup}<mo stretchy=false>{_ACCENTS[mark]}</mo></mover>"
    return markup
