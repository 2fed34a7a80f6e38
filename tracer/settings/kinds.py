"""The kinds of value that settings take, each read from Python, TOML or a flag's text."""

import math
import numbers
import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from tracer.basics import limits
from tracer.basics.arithmetic import QUANTITIES
from tracer.basics.errors import require_known
from tracer.settings.symbols import read_notation

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?|[+-]?\d+/0*[1-9]\d*", re.ASCII)
_OUTSIDE_BRACES = re.compile(r",(?![^{]*\})")


class Kind(NamedTuple):
    """`read` raises ValueError or TypeError unless the value is what `expects` says.

    A repeatable kind's flag may be given many times, and `read` then gets a list of texts.
    `choices` are all the values that it takes, where those are few.
    """

    expects: str
    metavar: str
    read: Callable[[Any], Any]
    is_repeatable: bool = False
    choices: tuple[str, ...] = ()


def read_number(value: Any) -> Fraction:
    """A number exactly as written: 0.1, "1e-3" or "2/3"."""
    text = str(value).strip().replace("−", "-")
    _require(isinstance(value, numbers.Number | str) and _NUMBER.fullmatch(text))
    _require(math.isfinite(float(text.partition("/")[0])))
    return Fraction(text)


def whole(least: int, most: int | None = None) -> Kind:
    def read(value: Any) -> int:
        number = read_number(value)
        _require(number.denominator == 1 and least <= number <= (most or number))
        return int(number)

    span = f"from {least} to {most:,}" if most else f"of {least} or more"
    return Kind(f"a whole number {span}", "N", read)


def real(expects: str, holds: Callable[[Fraction], bool]) -> Kind:
    def read(value: Any) -> float | Fraction:
        number = read_number(value)
        _require(holds(number))
        return _plain(number)

    return Kind(expects, "X", read)


def count_or_share(least: int) -> Kind:
    """As in scikit-learn, 1 is a count and 1.0 is a share: all."""

    def read(value: Any) -> int | float:
        number = read_number(value)
        if str(value).strip().isdigit() or number > 1:
            return int(whole(least).read(value))
        _require(number > 0)
        return float(number)

    return Kind(f"a whole number of {least} or more, or a share such as 0.25", "N|SHARE", read)


def choice(*names: str) -> Kind:
    def read(value: Any) -> str:
        # Books write ID3 and J48.
        name = str(value) if str(value) in names else str(value).lower()
        _require(name in names)
        return name

    return Kind("one of " + ", ".join(names), "|".join(names), read, choices=names)


def either(first: Kind, second: Kind) -> Kind:
    def read(value: Any) -> Any:
        try:
            return first.read(value)
        except (TypeError, ValueError):
            return second.read(value)

    expects = f"{first.expects}, or {second.expects}"
    return Kind(expects, f"{first.metavar}|{second.metavar}", read)


def list_of(kind: Kind, expects: str) -> Kind:
    def read(value: Any) -> tuple[Any, ...]:
        items = tuple(map(kind.read, _pieces(value, ",")))
        _require(items)
        return items

    return Kind(expects, f"{kind.metavar},{kind.metavar}", read, is_repeatable=True)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _plain(number: Fraction) -> float | Fraction:
    """A float, unless that would lose what was typed (2/3)."""
    return float(number) if Fraction(repr(float(number))) == number else number


def _items(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _pieces(value: Any, separator: str) -> list[Any]:
    """The items of a list, with those that are text cut at the separator."""
    return [
        piece
        for item in _items(value)
        for piece in (item.split(separator) if isinstance(item, str) else [item])
    ]


def _name(value: Any) -> str:
    _require(not isinstance(value, Iterable) or isinstance(value, str))
    return str(value)


def _switch(value: Any) -> bool:
    _require(str(value).lower() in ("true", "false"))
    return str(value).lower() == "true"


def _pairs(value: Any) -> dict[str, Any]:
    """A table, or texts of the form key=value. Dotted TOML keys arrive nested, and are joined."""
    if not isinstance(value, Mapping):
        parts = [_name(item).partition("=") for item in _items(value)]
        _require(all(sign for _, sign, _ in parts))
        return {key.strip(): text.strip() for key, _, text in parts}
    flat: dict[str, Any] = {}
    for key, item in value.items():
        if isinstance(item, Mapping):
            flat |= {f"{key}.{inner}": leaf for inner, leaf in _pairs(item).items()}
        else:
            flat[str(key)] = item
    return flat


def _digits(value: Any) -> dict[str, int]:
    places = whole(0, limits.DIGITS).read
    if not isinstance(value, Mapping):
        value = [item if "=" in str(item) else f"default={item}" for item in _pieces(value, ",")]
    digits = {quantity: places(count) for quantity, count in _pairs(value).items()}
    for quantity in digits:
        require_known("digits", "quantity", quantity, ("default", *QUANTITIES))
    return digits


def _row_list(value: Any) -> tuple[int, ...]:
    text_free = value.replace(",", " ").split() if isinstance(value, str) else value
    rows = tuple(whole(1).read(row) for row in text_free)
    _require(rows)
    return rows


def _samples(value: Any) -> tuple[tuple[int, ...], ...]:
    samples = tuple(_row_list(sample) for sample in _pieces(value, ";"))
    _require(samples)
    return samples


def _rounds(value: Any) -> str | tuple[int, ...]:
    if isinstance(value, str) and value == "all":
        return value
    return tuple(sorted(set(_numbers(value, limits.TREES))))


class RowNumbers(tuple[int, ...]):
    """Rows of the table itself, where a file could stand instead."""


def _numbers(value: Any, most: int) -> list[int]:
    """Such as 4,5,8-13."""
    numbers: list[int] = []
    for piece in _pieces(value, ","):
        first, dash, last = str(piece).replace("–", "-").partition("-")
        start, stop = (whole(1, most).read(end) for end in (first, last if dash else first))
        _require(start <= stop)
        numbers += range(start, stop + 1)
    _require(numbers)
    return numbers


def _rows_or_source(value: Any) -> Any:
    is_text = isinstance(value, str) and re.fullmatch(r"[\d\s,–-]*", value)
    is_list = isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) == 1
    if (
        is_text
        or isinstance(value, int)
        or (is_list and all(isinstance(n, numbers.Real) for n in value))
    ):
        text_free = re.sub(r"(?<=\d)\s+(?=\d)", ",", value) if is_text else value
        return RowNumbers(sorted(set(_numbers(text_free, limits.ROWS))))
    return value


def _folds(value: Any) -> int | tuple[int, ...]:
    pieces = _pieces(value.replace(",", " ").split() if isinstance(value, str) else value, ",")
    if len(pieces) == 1:
        return int(whole(2).read(pieces[0]))
    folds = tuple(whole(0).read(piece) for piece in pieces)
    _require(len(set(folds)) > 1)
    return folds


def _names(value: Any) -> tuple[str, ...]:
    return tuple(map(_name, _items(value)))


def _classes(value: Any) -> tuple[str, ...]:
    """In a list of several, a name may hold a comma."""
    items = _items(value)
    names = tuple(_name(name).strip() for name in (items if items[1:] else _pieces(items, ",")))
    _require(all(names) and 2 <= len(set(names)) == len(names))
    return names


def _probabilities(value: Any) -> tuple[tuple[Any, ...], ...]:
    """For each member, its probability of the positive class, or of each class."""
    members = tuple(CHANCES.read(member) for member in _pieces(value, ";"))
    _require(members)
    return members if members[1:] else tuple((chance,) for chance in members[0])


def _counted_splits(value: Any) -> tuple[str, ...]:
    """As text. Python may also give a node or a split as lists of counts, and name it in a dict."""

    def typed(counts: Any) -> str:
        if isinstance(counts, str):
            return counts
        if isinstance(counts, Mapping):
            return "|".join(f"{branch}:{typed(own)}" for branch, own in counts.items())
        parts = list(counts)
        if all(isinstance(part, numbers.Number) for part in parts):
            return ",".join(map(str, parts))
        return "|".join(",".join(map(_name, _items(part))) for part in parts)

    if isinstance(value, Mapping):
        return tuple(f"{name}={typed(counts)}" for name, counts in value.items())
    items = _items(value)
    _require(items)
    # Counts alone are one node, and a list of lists of counts is one split.
    is_one = not isinstance(items[0], str | Mapping) and np.ndim(items[0]) < 2
    return tuple(map(typed, [items] if is_one else items))


def _symbols(value: Any) -> dict[str, str]:
    if not isinstance(value, Mapping):
        value = [pair for item in _items(value) for pair in _OUTSIDE_BRACES.split(item)]
    symbols = {role: _name(symbol) for role, symbol in _pairs(value).items()}
    read_notation(symbols)
    return symbols


POSITIVE = real("a number above 0", lambda number: number > 0)
NOT_NEGATIVE = real("a number of 0 or more", lambda number: number >= 0)
SHARE = real("a number above 0 and at most 1", lambda number: 0 < number <= 1)
PROPER_SHARE = real("a number between 0 and 1", lambda number: 0 < number < 1)
NUMBER = real("a number", lambda number: True)
NUMBERS = Kind(
    "a probability for each class",
    "P,P,P",
    lambda value: tuple(PROPER_SHARE.read(piece) for piece in _pieces(value, ",")),
)
CHANCES = list_of(real("", lambda number: 0 <= number <= 1), "a list of numbers from 0 to 1")
WEIGHTS = list_of(real("", lambda number: abs(number) < limits.LARGEST_TARGET), "a list of numbers")
PROBABILITIES = Kind("a list of numbers from 0 to 1", "P,P", _probabilities, is_repeatable=True)
CLASSES = Kind("two or more names that differ", "NAMES", _classes, is_repeatable=True)
COUNTED_SPLITS = Kind('class counts such as "A=3,1|1,3"', "COUNTS", _counted_splits, True)
SIGN = Kind("0, -1 or 1", "0|-1|1", lambda value: whole(-1, 1).read(value))
SWITCH = Kind("true or false", "true|false", _switch, choices=("true", "false"))
NAME = Kind("a name", "NAME", _name)
NAMES = Kind("a list of column names", "NAMES", _names, is_repeatable=True)
CELLS = Kind("a list of cells", "CELLS", _names, is_repeatable=True)
SPLITS = Kind('a list of splits such as "x < 2"', "SPLIT", _names, is_repeatable=True)
ROW_LIST = Kind("a list of row numbers, counting from 1", "ROWS", _row_list)
SAMPLES = Kind("a list of row numbers, counting from 1, for each tree", "ROWS", _samples, True)
ROUNDS = Kind("rounds such as 1-3,100, or all", "ROUNDS", _rounds)
DIGITS = Kind(f"a number of places up to {limits.DIGITS}, or pairs such as leaf=2", "N", _digits)
GIVEN = Kind("pairs of the form address=value", "ADDRESS=VALUE", _pairs, is_repeatable=True)
SYMBOLS = Kind("pairs such as rate=λ", "ROLE=SYMBOL", _symbols, is_repeatable=True)
FOLDS = Kind("a number of folds, 2 or more, or each row's fold", "N|FOLDS", _folds)
ROWS_OR_FILE = Kind(
    "a labelled file, or row numbers such as 4,5,8-13", "FILE|ROWS", _rows_or_source
)
# These are checked by the layer that knows the table or the losses.
COLUMN_OR_VALUES = Kind("a column name", "NAME", lambda value: value)
NAME_OR_OBJECT = Kind("a name", "NAME", lambda value: value)
NEW_ROWS = Kind("rows to predict", "ROW|FILE", lambda value: value, is_repeatable=True)
