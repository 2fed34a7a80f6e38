"""Prose and formulas as a line of characters, using only those that an encoding has."""

import re
import unicodedata

from msgspec import Struct

from tracer.document.blocks import Blank, Code, Inline, Styled, Tex, Text
from tracer.writers.caching import cached
from tracer.writers.characters import escape_code, visible
from tracer.writers.maths.atoms import Atom, AtomRow, Scripted, Token, kind_of, tokens
from tracer.writers.maths.breaking import outermost_runs
from tracer.writers.maths.layout import FLAT
from tracer.writers.wrapping import GLUE, with_lists_glued

_BELOW = dict(
    zip("0123456789+−=(),aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎,ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)
_ABOVE = dict(zip("0123456789+−()bijkmnst", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵇⁱʲᵏᵐⁿˢᵗ", strict=True))
_IN_ASCII = {
    "−": "-", "–": "-", "—": "--", "×": "*", "·": "*", "÷": "/", "±": "+/-", "½": "(1/2)",
    "≤": "<=", "≥": ">=", "≠": "!=", "≈": "~=", "∈": "in", "∉": "not in", "∞": "infinity",
    "Σ": "sum", "∑": "sum", "∂": "d", "√": "sqrt", "→": "->", "←": "<-", "λ": "lambda",
    "‘": "'", "’": "'", "“": '"', "”": '"', "′": "'", "•": "*", "▶": ">", "✓": "ok", "✗": "x",
    "─": "-", "═": "=", "│": "|", "├": "|-", "└": "`-", "\u2044": "/",
    "\u0302": "hat", "\u0304": "bar", "\u0303": "tilde", "ŷ": "yhat", "ȳ": "ybar",
}  # fmt: skip
_SCRIPT_RUN = "([₀-₎ₐ-ₜᵢ-ᵥⱼ]+)|[⁰¹²³⁴-⁾]+"
# A Greek letter is a sign when it stands alone.
_SIGN = f"(?<![Ά-ώ])[{''.join(_IN_ASCII)}Α-ω](?![Ά-ώ])"
_SHORT_FORMULA = 30


class Spelling(Struct, frozen=True):
    """With `signs_only`, the words of every language stay as they are."""

    encoding: str = "utf-8"
    signs_only: bool = False

    def text(self, text: Text) -> str:
        """A line for `wrap`, with `GLUE` at the spaces where a formula shouldn't break."""
        return "".join(map(self._inline, text))

    @cached(4096)
    def words(self, text: str) -> str:
        text = visible(text)
        if self.has(text):
            return text
        text = re.sub(_SCRIPT_RUN, self._script_run, text)
        if self.signs_only:
            return re.sub(_SIGN, lambda found: self._character(found[0]), text)
        return "".join(map(self._character, text))

    def maths(self, row: AtomRow) -> str:
        spelt = [self._atom(atom) for atom in row]
        for position in range(1, len(row) - 1):
            # p(1 − p) is set close, but w_i(1 - p) would look like a longer subscript.
            if kind_of(row[position]) == "gap" and kind_of(row[position + 1]) == "open":
                spelt[position] = " " if re.search("[_^]", spelt[position - 1]) else ""
        return "".join(spelt)

    def has(self, text: str) -> bool:
        return text.encode(self.encoding, "replace").decode(self.encoding) == text

    @cached(4096)
    def _inline(self, inline: Inline) -> str:
        if isinstance(inline, str):
            return with_lists_glued(self.words(inline), GLUE)
        if isinstance(inline, Code):
            return self.words(inline.text).replace(" ", GLUE)
        if isinstance(inline, Styled):
            return self._inline(inline.text)
        if isinstance(inline, Tex):
            return self.words(f"${inline.source(lambda figure: figure.text)}$")
        if isinstance(inline, Blank):
            return "__" * inline.width
        row = FLAT.row(inline)
        whole = self.maths(row)
        if len(whole) <= _SHORT_FORMULA:
            return whole.replace(" ", GLUE)
        runs = outermost_runs(row, lambda run: len(self.maths(run)), _SHORT_FORMULA)
        return "".join(re.sub(r"(?<=.) (?=.)", GLUE, self.maths(run)) for run in runs)

    @cached(4096)
    def _atom(self, atom: Atom) -> str:
        match atom:
            case Token("operator", sign):
                return f" {self.words(sign)} "
            case Token("comma"):
                return ", "
            case Token("gap"):
                return " "
            case Token(_, text):
                return self.words(text)
            case Scripted(base, below, above):
                scripts = self._script(below, _BELOW, "_") + self._script(above, _ABOVE, "^")
                return self._atom(base) + scripts
        raise TypeError(f"A {type(atom).__name__} doesn't go on one line.")

    def _script(self, row: AtomRow, small: dict[str, str], sign: str) -> str:
        if not row:
            return ""
        if all(isinstance(atom, Token) and atom.kind not in ("name", "words") for atom in row):
            characters = "".join(token.text for token in tokens(row))
            if all(character in small for character in characters):
                script = "".join(small[character] for character in characters)
                if self.has(script):
                    return script
        spelt = self.maths(row)
        if not any(token.kind in ("words", "gap") for token in tokens(row)):
            spelt = spelt.replace(" ", "")
        is_bracketed = re.fullmatch(r"\([^()]*\)", spelt)
        return sign + (spelt if spelt.isalnum() or is_bracketed else f"({spelt})")

    def _script_run(self, run: re.Match[str]) -> str:
        if self.has(run[0]):
            return run[0]
        return ("_" if run[1] else "^") + unicodedata.normalize("NFKC", run[0])

    def _character(self, character: str) -> str:
        if self.has(character):
            return character
        if character in _IN_ASCII:
            return _IN_ASCII[character]
        greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, ""))
        if greek:
            return greek[2].lower() if greek[1] == "SMALL" else greek[2].capitalize()
        parts = unicodedata.normalize("NFKD", character)
        if parts == character:
            return escape_code(character)
        return "".join(self._character(part) for part in parts if not unicodedata.combining(part))
