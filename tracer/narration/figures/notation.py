"""The letters of the formulas. A course renames them with the `notation` setting."""

import unicodedata
from typing import NamedTuple

from msgspec import structs

from tracer.basics.expressions import Expression, Group, Operand, Symbol, Words
from tracer.basics.sentences import Sentence, pgettext
from tracer.scoring.criteria import Criterion
from tracer.settings.declared import Settings
from tracer.settings.symbols import ROW, Form, read_notation

X, I, J, K, N = map(Symbol, "xijkn")  # noqa: E741

_USUAL = {
    "model": "F", "learner": "h", "rate": "ν", "round": "m", "residual": "r", "leaf": "γ",
    "loss": "L", "gain": "Δ", "target": "y", "probability": "p", "weight": "w", "error": "ε",
    "alpha": "α",
}  # fmt: skip
_NO_FORM = Form("")
_ISLR = {"model": "f̂", "learner": "f", "rate": "λ", "round": "b"}


class Placed(Symbol, frozen=True):
    """A symbol whose round and row go where the course puts them. One not yet known is left out.

    Its first index is its row if it has one, and otherwise its round, as with a plain symbol.
    """

    form: Form = _NO_FORM
    round: Expression | None = None
    row: Expression | None = None

    def __getitem__(self, index: Operand | tuple[Operand, ...]) -> Symbol:
        first, *rest = Symbol("")[index].subscript
        if ROW in self.form.indices and self.row is None:
            placed = self.placed(self.round, first)
        elif ROW not in self.form.indices and self.round is None and not isinstance(first, Words):
            placed = self.placed(first, None)
        else:
            return super().__getitem__(index)
        return placed[tuple(rest)] if rest else placed

    def placed(self, round_: Expression | None, row: Expression | None) -> "Placed":
        def filled(letters: str) -> tuple[Expression, ...]:
            return tuple(filter(None, (row if letter == ROW else round_ for letter in letters)))

        form, above = self.form, filled(self.form.above)
        above = tuple(map(Group, above)) if form.is_above_bracketed else above
        return Placed(self.name, filled(form.below), above, filled(form.after), form, round_, row)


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
    impurity: Symbol | None = None

    def of_criterion(self, criterion: Criterion) -> Symbol:
        return self.impurity or word_symbol(criterion.letters)

    def in_round(self, round_: Operand) -> "Notation":
        """A row's weight and residual show their round only where the course has a place for it."""
        (index,) = Symbol("")[round_].subscript
        weight, residual = (
            symbol.placed(index, None) if isinstance(symbol, Placed) else symbol
            for symbol in (self.weight, self.residual)
        )
        return self._replace(weight=weight, residual=residual)


def notation_of(settings: Settings) -> Notation:
    own = settings.algorithm.letters
    # An algorithm that names its learners as its own paper does takes no letters from a book.
    is_islr = settings.preset == "islr" and "learner" not in own
    letters = {**_USUAL, **own, **(_ISLR if is_islr else {})}
    if settings.criterion in ("entropy", "gain_ratio"):
        letters["gain"] = pgettext("symbol", "Gain")
    symbols = {role: Symbol(str(letter)) for role, letter in letters.items()}
    for role, form in read_notation(settings.notation or {}).items():
        symbols[role] = Placed(form.name, form=form) if form.indices else Symbol(form.name)
    return Notation(**symbols)


def word_symbol(word: Sentence) -> Symbol:
    """A symbol that is a word, and so is translated."""
    return Symbol(str(word))


def accented(symbol: Symbol, accent: str) -> Symbol:
    return structs.replace(symbol, name=unicodedata.normalize("NFC", symbol.name + accent))


def barred(symbol: Symbol) -> Symbol:
    return accented(symbol, "\u0304")


def hatted(symbol: Symbol) -> Symbol:
    return accented(symbol, "\u0302")
