"""Arithmetic that a student typed. It is parsed, never run, and every step is bounded in size."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import TypeAlias

LONGEST_SUM, LARGEST_POWER, MOST_DIGITS = 200, 100, 200

Functions: TypeAlias = Mapping[str, Callable[[float], float]]

_TOO_LARGE = 10**MOST_DIGITS
_FUNCTIONS: Functions = {
    "ln": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "exp": math.exp,
    "sqrt": math.sqrt,
}
_OPERATORS: dict[type, Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_SPELLINGS = str.maketrans(
    {"−": "-", "–": "-", "÷": "/", "^": "**", "²": "**2", "³": "**3", "√": "sqrt", "₂": "2"}
    | {",": ".", "[": "(", "]": ")"}
    | dict.fromkeys("×·⋅x", "*")
)
_TOKEN = re.compile(
    r"(?P<number>(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d\d?(?!\d))?)"
    r"|(?P<function>ln|log(?:10|2)(?![\d.])(?= ?[\d.(])|log|exp|sqrt)"
    r"|(?P<sign>\*\*|[-+*/()e])|(?P<other>\S)",
    re.ASCII,
)


def worked_out(text: str) -> list[Fraction]:
    """The sum's value, or ValueError. A bare log has one for each base that the books use."""
    if len(text) > LONGEST_SUM:
        raise ValueError
    numbers: dict[str, Fraction] = {"e": Fraction(math.e)}
    # An x means times, but not the one in exp.
    plain = "exp".join(part.translate(_SPELLINGS) for part in text.lower().split("exp"))
    source = " ".join(_as_python(plain, numbers))
    logarithms = (math.log, math.log2) if "log" in source.split() else (math.log,)
    try:
        tree = ast.parse(source, mode="eval").body
        return [_value(tree, numbers, {**_FUNCTIONS, "log": log}) for log in logarithms]
    except (SyntaxError, ArithmeticError, RecursionError, MemoryError):
        raise ValueError from None


def _as_python(text: str, numbers: dict[str, Fraction]) -> Iterator[str]:
    """Numbers go into `numbers` under names, to stay exact. 2 ln 7 becomes 2 * ln(7)."""
    ends_a_value = is_argument = False
    for found in _TOKEN.finditer(text):
        token, sort = found[0], found.lastgroup
        is_unbracketed = is_argument and sort != "number" and token != "("
        if sort == "other" or is_unbracketed or (ends_a_value and sort == "number"):
            raise ValueError
        if ends_a_value and (sort == "function" or token in ("(", "e")):
            # 2e999 is a number past the limit, and 2e no number at all.
            if token == "e" and not text[found.end() :].lstrip().startswith("**"):
                raise ValueError
            yield "*"
        if sort == "number":
            numbers[name := f"n{len(numbers)}"] = Fraction(token)
            token = f"({name})" if is_argument else name
        yield token
        ends_a_value, is_argument = sort == "number" or token in (")", "e"), sort == "function"


def _value(node: ast.expr, numbers: Mapping[str, Fraction], functions: Functions) -> Fraction:
    def of(part: ast.expr) -> Fraction:
        return _value(part, numbers, functions)

    match node:
        case ast.Name(name) if name in numbers:
            value = numbers[name]
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            value = -of(operand) if isinstance(sign, ast.USub) else of(operand)
        case ast.BinOp(left, ast.Pow(), right):
            value = _power(of(left), of(right))
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            value = _OPERATORS[type(sign)](of(left), of(right))
        case ast.Call(ast.Name(name), [argument], []) if name in functions:
            value = Fraction(repr(functions[name](float(of(argument)))))
        case _:
            raise ValueError
    if abs(value) > _TOO_LARGE:
        raise ValueError
    return value if value.denominator <= _TOO_LARGE else Fraction(repr(float(value)))


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if abs(exponent) > LARGEST_POWER:
        raise ValueError
    if exponent.denominator == 1:
        return base**exponent.numerator
    return Fraction(repr(math.pow(base, exponent)))
