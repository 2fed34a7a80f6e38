"""What a formula is made of once its brackets are chosen.

A row is flat: a bracket is an atom like any other, so a line can break inside a pair of them.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, TypeAlias

from msgspec import Struct, field

from tracer.basics.sentences import catalogue, pgettext

Kind: TypeAlias = Literal[
    "digits",
    "letter",  # italic: F, γ
    "name",  # upright: MSE
    "words",  # upright, and perhaps a user's
    "function",  # ln, median
    "sum",  # Σ
    "mark",  # set close to its neighbours: the − of −3, ∂, the / of ∂L/∂F
    "operator",  # set with space around it: +, ×, =
    "comma",
    "gap",  # between factors that stand side by side
    "seam",  # nothing, but a place where long words may break
    "open",
    "close",
]


class Token(Struct, frozen=True):
    """For a bracket, `size` is the `height` of what it holds."""

    kind: Kind
    text: str = ""
    size: int = 0


class Scripted(Struct, frozen=True):
    base: Token
    below: "AtomRow" = ()
    above: "AtomRow" = ()


class Stack(Struct, frozen=True):
    """A fraction with a bar. A small one is a single number, such as 3/6."""

    top: "AtomRow"
    bottom: "AtomRow"
    is_small: bool = False


class Root(Struct, frozen=True):
    inner: "AtomRow"


class Choice(Struct, frozen=True):
    """Two lines behind a brace. With its `language`, an atom holds all that its size depends on."""

    condition: "AtomRow"
    then: "AtomRow"
    otherwise: "AtomRow"
    language: object = field(default_factory=catalogue.get)

    def labels(self) -> tuple[list["str | Choice"], str]:
        """What follows each value. In the first, the choice itself stands for its condition."""
        first = pgettext("cases", "if {condition}", condition=self)
        return first.parts(), str(pgettext("cases", "otherwise"))


Atom: TypeAlias = Token | Scripted | Stack | Root | Choice
AtomRow: TypeAlias = tuple[Atom, ...]

MINUS = Token("mark", "−")
GAP = Token("gap")


def kind_of(atom: Atom) -> Kind | None:
    """The kind of a token, with or without scripts."""
    base = atom.base if isinstance(atom, Scripted) else atom
    return base.kind if isinstance(base, Token) else None


def tokens(row: AtomRow) -> Iterator[Token]:
    """Every token in the row, however deep."""
    for atom in row:
        match atom:
            case Token():
                yield atom
            case Scripted(base, below, above):
                yield from tokens((base, *below, *above))
            case Stack(top, bottom):
                yield from tokens(top + bottom)
            case Root(inner):
                yield from tokens(inner)
            case Choice(condition, then, otherwise):
                yield from tokens(condition + then + otherwise)


def height(row: AtomRow) -> int:
    """0 for ordinary type, 1 with a small fraction or Σ, 2 with a fraction, 3 when taller still."""
    return max(map(_height, row), default=0)


@lru_cache(4096)
def _height(atom: Atom) -> int:
    match atom:
        case Token(kind, _, size):
            return 1 if kind == "sum" else size
        case Scripted(base, below):
            return 2 if base.kind == "sum" and below else _height(base)
        case Stack(top, bottom, is_small):
            if is_small:
                return 1
            return 3 if height(top + bottom) > 1 else 2
        case Root(inner):
            return height(inner)
        case Choice():
            return 3
