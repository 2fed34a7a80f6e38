"""Formulas as small trees, which writers typeset and a calculator can redo.

Python's operators build them: `(y - F) ** 2 / 2`. A writer adds the brackets that precedence
needs, so `Group` is only for brackets that help the reader.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeAlias

from msgspec import Struct, structs

from tracer.basics.arithmetic import Number

Function: TypeAlias = Literal["ln", "log", "exp", "sqrt", "abs", "sign", "median", "min", "max"]
Comparison: TypeAlias = Literal["=", "≈", "≠", "<", "≤", ">", "≥"]


class Expression(Struct, frozen=True, cache_hash=True):
    def __add__(self, other: "Operand") -> "Sum":
        return Sum((*_terms(self), _expression(other)))

    def __radd__(self, other: int) -> "Sum":
        return _expression(other) + self

    def __sub__(self, other: "Operand") -> "Sum":
        return self + Negative(_expression(other))

    def __rsub__(self, other: int) -> "Sum":
        return _expression(other) - self

    def __neg__(self) -> "Negative":
        return Negative(self)

    def __mul__(self, other: "Operand") -> "Product":
        factors = self.factors if isinstance(self, Product) else (self,)
        return Product((*factors, _expression(other)))

    def __rmul__(self, other: int) -> "Product":
        return _expression(other) * self

    def __truediv__(self, other: "Operand") -> "Quotient":
        return Quotient(self, _expression(other))

    def __rtruediv__(self, other: int) -> "Quotient":
        return _expression(other) / self

    def __pow__(self, other: "Operand") -> "Power":
        return Power(self, _expression(other))


Operand: TypeAlias = Expression | int


class Numeral(Expression, frozen=True):
    """A number as it is printed, in ASCII: "161.67", "-0.50" or "485/3"."""

    text: str


class Quantity(Expression, frozen=True):
    """A figure at full precision. Narration turns it into a `Numeral`; writers never see one."""

    value: Number
    places: int


class Words(Expression, frozen=True):
    """Upright text in a formula. It may be a user's, so writers escape it."""

    text: str


class Symbol(Expression, frozen=True):
    """A letter such as F, γ or f̂ (with a combining accent), or an upright name such as MSE.

    A course may put an index above it, or in brackets after it as `arguments`.
    """

    name: str
    subscript: tuple[Expression, ...] = ()
    superscript: tuple[Expression, ...] = ()
    arguments: tuple[Expression, ...] = ()

    def __getitem__(self, index: "Operand | tuple[Operand, ...]") -> "Symbol":
        indices = index if isinstance(index, tuple) else (index,)
        return structs.replace(self, subscript=self.subscript + tuple(map(_expression, indices)))

    def __call__(self, *arguments: Expression) -> "Applied":
        return Applied(self, arguments)


class Applied(Expression, frozen=True):
    """A named function at a point: F₀(x₃)."""

    function: Symbol
    arguments: tuple[Expression, ...]


class Negative(Expression, frozen=True):
    operand: Expression


class Sum(Expression, frozen=True):
    """Terms added up. A `Negative` term is written as a subtraction."""

    terms: tuple[Expression, ...]


class Product(Expression, frozen=True):
    """Written with × where a number follows, and side by side between letters and brackets."""

    factors: tuple[Expression, ...]


class Quotient(Expression, frozen=True):
    numerator: Expression
    denominator: Expression


class Power(Expression, frozen=True):
    base: Expression
    exponent: Expression


class Call(Expression, frozen=True):
    """A function that a calculator has. `base` belongs to "log"."""

    function: Function
    arguments: tuple[Expression, ...]
    base: Expression | None = None


class Group(Expression, frozen=True):
    inner: Expression


class Summation(Expression, frozen=True):
    """Σ body, with an optional index beneath."""

    body: Expression
    index: Expression | None = None


class Derivative(Expression, frozen=True):
    """∂of/∂by, or the second derivative."""

    of: Expression
    by: Expression
    order: int = 1


class Relation(Expression, frozen=True):
    left: Expression
    comparison: Comparison
    right: Expression


class Cases(Expression, frozen=True):
    """`then` if the condition holds, else `otherwise`."""

    condition: Relation
    then: Expression
    otherwise: Expression


ZERO, HALF = Numeral("0"), Numeral("1/2")
_WITHOUT_PARTS = frozenset({Numeral, Quantity, Words})


def call(function: Function, *arguments: Expression) -> Call:
    return Call(function, arguments)


def total(terms: Iterable[Expression]) -> Expression:
    """The sum of any number of terms."""
    listed = tuple(terms)
    if len(listed) > 1:
        return Sum(listed)
    return listed[0] if listed else ZERO


def rewrite(
    expression: Expression, replace: Callable[[Expression], Expression | None]
) -> Expression:
    """A copy with each part swapped for what `replace` offers, from the outside in."""
    rewritten: Expression = _rewritten(expression, replace)
    return rewritten


def _rewritten(part: Any, replace: Callable[[Expression], Expression | None]) -> Any:
    kind = type(part)
    if kind in _WITHOUT_PARTS:
        return replace(part) or part
    if kind is tuple:
        return part and tuple([_rewritten(item, replace) for item in part])
    if not isinstance(part, Expression):
        return part
    return replace(part) or kind(*[_rewritten(field, replace) for field in structs.astuple(part)])


def substitute(expression: Expression, values: Mapping[Symbol, Expression]) -> Expression:
    return rewrite(expression, lambda part: values.get(part) if isinstance(part, Symbol) else None)


def _expression(operand: Operand) -> Expression:
    return operand if isinstance(operand, Expression) else Numeral(str(operand))


def _terms(expression: Expression) -> tuple[Expression, ...]:
    return expression.terms if isinstance(expression, Sum) else (expression,)
