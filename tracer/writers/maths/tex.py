"""A row of atoms in TeX's notation, which LaTeX and Markdown share."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeAlias
from unicodedata import normalize

from msgspec import Struct

from tracer.document.blocks import Equation
from tracer.writers.caching import cached
from tracer.writers.maths.atoms import Atom, AtomRow, Choice, Root, Scripted, Stack, Token
from tracer.writers.maths.breaking import Line, equation_lines
from tracer.writers.maths.layout import FLAT, Layout
from tracer.writers.maths.symbols import ACCENTS, SYMBOLS
from tracer.writers.metrics import maths_width

_BRACKET_SIZES = ("", r"\big", r"\bigg", r"\Bigg")
_BUILT_IN_FUNCTIONS = ("ln", "log", "exp", "min", "max")
_LAST_COMMAND = re.compile(r"\\[a-zA-Z]+\Z")
# In ems: before a line that continues a side, and between equations that share a line.
_INDENT, _BETWEEN = 2, 3

# Rows, each of one line or of several short equations.
Display: TypeAlias = list[list[Line]]


class TexMaths(Struct, frozen=True):
    """`escape` makes words safe inside \\text, and `function` sets a name such as "sign"."""

    escape: Callable[[str], str]
    function: str = r"\operatorname{%s}"

    def row(self, row: AtomRow) -> str:
        source = ""
        for atom in map(self._atom, row):
            if atom[:1].isalnum() and _LAST_COMMAND.search(source[-20:]):
                source += " "
            source += atom
        return source.strip()

    def grid(self, rows: Display) -> str:
        """The inside of an alignment, with a line of source for each row of the display."""
        sources = (r" &\qquad".join(map(self._line, row)) for row in rows)
        return " \\\\\n".join(sources)

    def _line(self, line: Line) -> str:
        indent = r"\qquad {}" if line.continues else ""
        return f"  {self.row(line.lead)} &{indent}{self.row(line.body)}"

    @cached(4096)
    def _atom(self, atom: Atom) -> str:
        match atom:
            case Token():
                return self._token(atom)
            case Scripted(base, below, above):
                return self._token(base) + self._script("_", below) + self._script("^", above)
            case Stack(top, bottom, is_small):
                command = r"\tfrac" if is_small else r"\frac"
                return f"{command}{{{self.row(top)}}}{{{self.row(bottom)}}}"
            case Root(inner):
                return rf"\sqrt{{{self.row(inner)}}}"
            case Choice(condition, then, otherwise):
                when, other = atom.labels()
                test = (self._words(p) if isinstance(p, str) else self.row(condition) for p in when)
                first = f"{self.row(then)} & {' '.join(test)}"
                second = f"{self.row(otherwise)} & {self._words(other)}"
                return rf"\begin{{cases}} {first} \\ {second} \end{{cases}}"

    def _words(self, text: str) -> str:
        return rf"\text{{{self.escape(text)}}}"

    def _script(self, sign: str, row: AtomRow) -> str:
        script = self.row(row)
        return script and (sign + script if len(script) == 1 else f"{sign}{{{script}}}")

    def _token(self, token: Token) -> str:
        text = token.text
        match token.kind:
            case "letter" if letter := maths_character(text):
                return letter
            case "letter" | "name" | "words":
                return self._words(text)
            case "function":
                return "\\" + text if text in _BUILT_IN_FUNCTIONS else self.function % text
            case "sum":
                return r"\sum"
            case "operator":
                return f" {SYMBOLS.get(text, text)} "
            case "comma":
                return ", "
            case "gap":
                return " "
            case "open" | "close":
                return _bracket(token)
        return SYMBOLS.get(text, text)


def typeset_lines(equation: Equation, width: float) -> list[Line]:
    """The lines of a display that is `width` ems wide."""
    # A fraction can't break, so it must fit beside the name, a sign and some brackets.
    room = width - min(maths_width(FLAT.row(equation.name)), width / 3) - 4
    return equation_lines(equation, _stacking_within(room), maths_width, width)


# The same layout each time, so that it knows the symbols that it has set before.
@lru_cache(256)
def _stacking_within(room: float) -> Layout:
    return Layout(lambda row: maths_width(row) <= room, stacks=True)


def display_width(lines: Sequence[Line]) -> float:
    lead = max(maths_width(line.lead) for line in lines)
    return lead + max(maths_width(line.body) + _INDENT * line.continues for line in lines)


def shared_lines(equations: Sequence[Equation], width: float) -> Display:
    """Several equations to a row, or nothing if they aren't short enough."""
    lines = [line for equation in equations for line in typeset_lines(equation, width)]
    if len(lines) == len(equations):
        for rows in range(1, len(lines)):
            abreast = -(-len(lines) // rows)
            columns = (display_width(lines[n::abreast]) + _BETWEEN for n in range(abreast))
            if sum(columns) - _BETWEEN <= width:
                return [lines[n : n + abreast] for n in range(0, len(lines), abreast)]
    return []


def maths_character(character: str) -> str | None:
    """A letter or a symbol with its accents, if TeX's maths fonts have it."""
    if character in SYMBOLS:
        return SYMBOLS[character]
    base, *marks = list(normalize("NFD", character))
    source = base if base.isascii() and base.isalpha() else SYMBOLS.get(base)
    if source is None or any(mark not in ACCENTS for mark in marks):
        return None
    for mark in marks:
        source = f"{ACCENTS[mark]}{{{source}}}"
    return source


def _bracket(token: Token) -> str:
    # Sizes are spelt out because a line can't break between \left and \right.
    side = "l" if token.kind == "open" else "r"
    shape = rf"\{side}vert" if token.text == "|" else token.text
    return _BRACKET_SIZES[token.size] + side + shape if token.size else shape
