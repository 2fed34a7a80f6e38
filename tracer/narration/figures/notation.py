"""The letters of the formulas. A course renames them with the `notation` setting."""

import re
import unicodedata
from typing import NamedTuple

from tracer.basics.expressions import Symbol
from tracer.basics.sentences import Sentence, pgettext
from tracer.settings.declared import Settings

X, I, J, K, N = map(Symbol, "xijkn")  # noqa: E741

_USUAL = {
    "model": "F", "learner": "h", "rate": "ν", "round": "m", "residual": "r", "leaf": "γ",
    "loss": "L", "gain": "Δ", "target": "y", "probability": "p", "weight": "w", "error": "ε",
    "alpha": "α",
}  # fmt: skip
_ISLR = {"model": "f̂", "learner": "f", "rate": "λ", "round": "b"}
_WITHOUT_ACCENTS = re.compile(r"\\?(.+?)([_ -]?hat)?")


class Notation(NamedTuple):
    model: Symbol
    learner: Symbol
    rate: Symbol
    round: Symbol
    residual: Symbol
    leaf: Symbol
    loss: Symbol
    gain: Symbol
    target: Symbol
    probability: Symbol
    weight: Symbol
    error: Symbol
    alpha: Symbol


def notation_of(settings: Settings) -> Notation:
    own = settings.algorithm.letters
    # An algorithm that names its learners as its own paper does takes no letters from a book.
    is_islr = settings.preset == "islr" and "learner" not in own
    letters = {**_USUAL, **own, **(_ISLR if is_islr else {})}
    if settings.criterion in ("entropy", "gain_ratio"):
        letters["gain"] = str(pgettext("symbol", "Gain"))
    letters |= {role: _letter(text) for role, text in (settings.notation or {}).items()}
    return Notation(**{role: Symbol(letter) for role, letter in letters.items()})


def word_symbol(word: Sentence) -> Symbol:
    """A symbol that is a word, and so is translated."""
    return Symbol(str(word))


def accented(symbol: Symbol, accent: str) -> Symbol:
    return Symbol(unicodedata.normalize("NFC", symbol.name + accent))


def barred(symbol: Symbol) -> Symbol:
    return accented(symbol, "\u0304")


def hatted(symbol: Symbol) -> Symbol:
    return accented(symbol, "\u0302")


def _letter(text: str) -> str:
    """Takes lambda for λ, Delta for Δ and fhat for f̂, which are hard to type."""
    parts = _WITHOUT_ACCENTS.fullmatch(text)
    assert parts
    name, case = parts[1], "CAPITAL" if parts[1][0].isupper() else "SMALL"
    try:
        name = unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")
    except KeyError:
        name = parts[1]
    return name + "\u0302" if parts[2] else name
