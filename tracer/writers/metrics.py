"""How wide type will be, in ems of Latin Modern, erring on the wide side.

Lines, columns and trees are laid out before any typesetter sees them, so this stands in for one.
"""

from functools import cache, lru_cache
from unicodedata import normalize

from tracer.writers.characters import display_width
from tracer.writers.maths.atoms import Atom, AtomRow, Choice, Root, Scripted, Stack, Token
from tracer.writers.wrapping import GLUE

_WIDTHS = {
    character: width
    for width, characters in {
        0.29: "il.,:;![]|'`‘’",
        0.34: "fj- \u00a0" + GLUE,
        0.40: "Irst()",
        0.45: "cez₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ²³",
        0.51: '0123456789ago?*$/\\{}"“”–',
        0.57: "bdhknpquvxyJS~^γε",
        0.69: "EFLPZ",
        0.80: "ABCDGHKNOQRTUVXYw_+−×=<>≤≥≠≈&@",
        0.92: "mM%#",
    }.items()
    for character in characters
}
# Without serifs. A font for Japanese draws many of the same characters otherwise.
CHINESE_FONTS = (
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "PingFang SC",
    "Microsoft YaHei",
    "SimHei",
)
_WIDEST = 1.05
_SCRIPT = 0.82


def text_width(text: str) -> float:
    return sum(map(_character_width, text))


def maths_width(row: AtomRow) -> float:
    return sum(map(_atom_width, row))


@cache
def _character_width(character: str) -> float:
    if not display_width(character):
        return 0
    return _WIDTHS.get(normalize("NFD", character)[0], _WIDEST)


@lru_cache(4096)
def _atom_width(atom: Atom) -> float:
    match atom:
        case Token():
            return _token_width(atom)
        case Scripted(base, below, above):
            return _token_width(base) + _SCRIPT * max(maths_width(below), maths_width(above)) + 0.05
        case Stack(top, bottom, is_small):
            return (_SCRIPT if is_small else 1) * max(maths_width(top), maths_width(bottom)) + 0.25
        case Root(inner):
            return maths_width(inner) + 1.05
        case Choice(condition, then, otherwise):
            value = max(maths_width(then), maths_width(otherwise))
            when, other = atom.labels()
            words = max(1, text_width("".join(part for part in when if isinstance(part, str))))
            return value + max(maths_width(condition) + words, text_width(other)) + 2.2


def _token_width(token: Token) -> float:
    width = text_width(token.text)
    match token.kind:
        case "letter":
            return max(width + 0.15, 0.6)
        case "operator":
            return width + (0.45 if token.text in "+−×" else 0.56)
        case "function" | "comma":
            return width + 0.34
        case "sum":
            return 1.8
        case "open" | "close":
            return width + 0.15 * token.size
    return width
