"""A Boolean formula into its truth table. It is parsed here, and never run as Python."""

import re
from collections.abc import Callable, Mapping
from contextvars import Context
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tracer.basics import limits
from tracer.basics.arithmetic import Array
from tracer.basics.errors import TracerError
from tracer.data.frames import table_of
from tracer.data.table import Table, quoted, tidy, unused_name
from tracer.data.words import LOGIC

# From the loosest to the tightest, which is the order in which the parser descends.
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "iff": np.equal,
    "implies": np.less_equal,
    "or": np.logical_or,
    "nor": lambda a, b: ~(a | b),
    "xor": np.logical_xor,
    "and": np.logical_and,
    "nand": lambda a, b: ~(a & b),
}
# Books differ on what a chain of the others means.
_CHAINED = ("or", "xor", "and")
_SPELLINGS = {
    "iff": "<-> <=> ↔ ⇔ ≡ xnor",
    "implies": "-> => → ⇒",
    "or": "|| | ∨ +",
    "nor": "↓",
    "xor": "⊕ ⊻",
    "and": "&& & ∧ * ·",
    "nand": "↑",
    "not": "! ~ ¬",
    "true": "1 ⊤",
    "false": "0 ⊥",
    "(": "[",
    ")": "]",
}
_WORDS = {other: word for word, others in _SPELLINGS.items() for other in (word, *others.split())}
_TOKEN = re.compile(r"\w+|<->|<=>|->|=>|&&|\|\||\S")
_CONSTANTS = ("false", "true")


class Operation(NamedTuple):
    """true and false are operations with no operands."""

    word: str
    operands: tuple["Formula", ...] = ()


# Text is the name of a variable.
Formula: TypeAlias = Operation | str


def truth_table(text: str) -> Table:
    """The variables in sorted order, and the formula's value last. The formula names the table."""
    formula = read_formula(text)
    names = variables_of(formula)
    rows = np.arange(2 ** len(names))
    columns = {name: (rows >> place) % 2 == 1 for place, name in enumerate(reversed(names))}
    columns = dict(reversed(columns.items()))
    columns[unused_name("f", names)] = _value(formula, columns) | (rows < 0)
    cells = {name: [_CONSTANTS[v] for v in values.tolist()] for name, values in columns.items()}
    return replace(table_of(cells), name=Context().run(write_formula, formula))


def read_formula(text: str) -> Formula:
    if len(text) > limits.FORMULA_CHARACTERS:
        raise TracerError(f"A formula may have up to {limits.FORMULA_CHARACTERS:,} characters.")
    formula = _Parser(tidy(text)).whole()
    names = variables_of(formula)
    if not 1 <= len(names) <= limits.FORMULA_VARIABLES:
        raise TracerError(
            f"A formula needs from 1 to {limits.FORMULA_VARIABLES} variables, and this has "
            f"{len(names)}."
        )
    seen: dict[str, str] = {}
    for name in names:
        if (other := seen.setdefault(name.casefold(), name)) != name:
            raise TracerError(f"The formula has both {quoted(other)} and {quoted(name)}. Mend one.")
    return formula


def variables_of(formula: Formula) -> list[str]:
    """Sorted, with x2 before x10."""
    if isinstance(formula, str):
        return [formula]
    names = {name for operand in formula.operands for name in variables_of(operand)}
    return sorted(names, key=lambda name: (re.sub(r"\d+", lambda n: n[0].zfill(9), name), name))


def write_formula(formula: Formula) -> str:
    """With every bracket that a reader needs who knows only that `not` binds tightest."""
    if isinstance(formula, str):
        return formula
    parts = [
        f"({write_formula(part)})"
        if isinstance(part, Operation) and len(part.operands) > 1
        else write_formula(part)
        for part in formula.operands
    ]
    word = str(LOGIC[formula.word])
    return f" {word} ".join(parts) if len(parts) > 1 else " ".join([word, *parts])


def _value(formula: Formula, columns: Mapping[str, Array]) -> Any:
    if isinstance(formula, str):
        return columns[formula]
    if formula.word in _CONSTANTS:
        return np.bool_(formula.word == "true")
    values = [_value(operand, columns) for operand in formula.operands]
    return ~values[0] if formula.word == "not" else reduce(_OPERATORS[formula.word], values)


class _Parser:
    """By recursive descent. `depth` counts the brackets and `not`s around what is being read."""

    def __init__(self, text: str) -> None:
        self._tokens, self._at = list(_TOKEN.finditer(text)), 0

    def whole(self) -> Formula:
        formula = self._operation(0, depth=0)
        if self._at < len(self._tokens):
            raise self._fault("and, or, xor or the end")
        return formula

    def _operation(self, level: int, depth: int) -> Formula:
        if level == len(_OPERATORS):
            return self._operand(depth)
        word, operands = list(_OPERATORS)[level], [self._operation(level + 1, depth)]
        while self._takes(word):
            operands.append(self._operation(level + 1, depth))
        if len(operands) > 2 and word not in _CHAINED:
            raise TracerError(
                f'The formula has a chain of "{word}". Add brackets to say its order.'
            )
        return Operation(word, tuple(operands)) if len(operands) > 1 else operands[0]

    def _operand(self, depth: int) -> Formula:
        if depth > limits.FORMULA_DEPTH:
            raise TracerError(f"A formula may be nested up to {limits.FORMULA_DEPTH} deep.")
        if self._takes("not"):
            return Operation("not", (self._operand(depth + 1),))
        if self._takes("("):
            inner = self._operation(0, depth + 1)
            if not self._takes(")"):
                raise self._fault('and, or, xor or ")"')
            return inner
        if constant := next(filter(self._takes, _CONSTANTS), None):
            return Operation(constant)
        name = self._next()
        if not name[:1].isalpha() or name.lower() in _WORDS:
            raise self._fault('a variable, not or "("')
        self._at += 1
        return name

    def _next(self) -> str:
        return self._tokens[self._at][0] if self._at < len(self._tokens) else ""

    def _takes(self, word: str) -> bool:
        is_next = _WORDS.get(self._next().lower()) == word
        self._at += is_next
        return is_next

    def _fault(self, wanted: str) -> TracerError:
        if not self._next():
            return TracerError(f"The formula ends where it needs {wanted}.")
        return TracerError(
            f"The formula has {quoted(self._next())} at character "
            f"{self._tokens[self._at].start() + 1}, where it needs {wanted}."
        )
