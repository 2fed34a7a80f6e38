"""An expression as a row of atoms, with the brackets and × signs that keep its meaning.

The rule throughout: typed into a calculator, the row gives the value of the expression.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from unicodedata import combining

from msgspec import Struct

from tracer.basics import expressions as ex
from tracer.basics.sentences import _
from tracer.writers.caching import cached
from tracer.writers.maths.atoms import (
    GAP,
    MINUS,
    Atom,
    AtomRow,
    Choice,
    Kind,
    Root,
    Scripted,
    Stack,
    Token,
    height,
    kind_of,
    tokens,
)

# How tightly an expression holds together. One that is looser than its place needs brackets.
_RELATION, _SUM, _PRODUCT, _POWER, _ATOM = range(5)
_UNBROKEN_WORDS = re.compile(r".{1,20}(?:[ _]|\Z)|.{1,20}", re.DOTALL)


class Layout(Struct, frozen=True):
    """`fits` says whether a row may go where no line can break, as above a bar or under a root.

    Only a layout that `stacks` writes fractions with a bar. The others use a slash, and so does a
    number such as 3/10 that `is_in_stack` already.
    """

    fits: Callable[[AtomRow], bool]
    stacks: bool = False
    is_in_stack: bool = False

    def row(self, expression: ex.Expression, *, followed: bool = False) -> AtomRow:
        """`followed` means that a factor or a divisor comes next and mustn't be swallowed."""
        match expression:
            case ex.Numeral(text):
                return self._numeral(text)
            case ex.Words(text):
                parts = [(Token("words", part),) for part in _UNBROKEN_WORDS.findall(text)]
                return _joined(parts, Token("seam")) or (Token("words"),)
            case ex.Symbol():
                return self._symbol(expression)
            case ex.Applied(function, arguments):
                return self.row(function) + self._arguments(arguments)
            case ex.Group(inner):
                return _bracketed(self.row(inner))
            case ex.Negative(operand):
                return (MINUS, *self._unsigned(operand, followed=followed))
            case ex.Sum(terms):
                return self._sum(terms)
            case ex.Product():
                return self._product(list(_factors(expression)), followed)
            case ex.Quotient(numerator, denominator):
                return self._quotient(numerator, denominator, followed)
            case ex.Power(base, exponent):
                return _raised(self._operand(base, _ATOM), self._script(exponent))
            case ex.Call():
                return self._call(expression, followed)
            case ex.Summation(body, index):
                sign = Token("sum", "Σ")
                head = Scripted(sign, self._script(index)) if index else sign
                return _bracketed_if(followed, (head, GAP, *self._unsigned(body)))
            case ex.Derivative():
                return self._derivative(expression, followed)
            case ex.Relation(left, comparison, right):
                return (*self.row(left), Token("operator", comparison), *self.row(right))
            case ex.Cases():
                return self._cases(expression)
        raise TypeError(f"No writer can set a {type(expression).__name__}.")

    def _operand(self, operand: ex.Expression, place: int, *, followed: bool = False) -> AtomRow:
        if _tightness(operand) < place:
            return _bracketed(self.row(operand))
        return self.row(operand, followed=followed)

    def _unsigned(self, operand: ex.Expression, *, followed: bool = False) -> AtomRow:
        """An operand that comes after a sign, so that it can't start with one: 5 − (−3)."""
        row = self._operand(operand, _PRODUCT, followed=followed)
        return _bracketed(self.row(operand)) if row[0] == MINUS else row

    def _script(self, expression: ex.Expression) -> AtomRow:
        return Layout(self.fits).row(expression)

    def _arguments(self, arguments: Iterable[ex.Expression]) -> AtomRow:
        return _bracketed(_joined(map(self.row, arguments), Token("comma", ",")))

    def _numeral(self, text: str) -> AtomRow:
        if text.startswith("-"):
            return (MINUS, *self._numeral(text[1:]))
        top, slash, bottom = text.partition("/")
        if slash and self.stacks and not self.is_in_stack:
            return (Stack(self._numeral(top), self._numeral(bottom), is_small=True),)
        return (Token("digits", text),)

    @cached(1024)
    def _symbol(self, symbol: ex.Symbol) -> AtomRow:
        letters = sum(not combining(character) for character in symbol.name)
        base = Token("letter" if letters == 1 else "name", symbol.name)
        below, above = self._indices(symbol.subscript), self._indices(symbol.superscript)
        after = self._arguments(symbol.arguments) if symbol.arguments else ()
        return (Scripted(base, below, above) if below or above else base, *after)

    def _indices(self, indices: tuple[ex.Expression, ...]) -> AtomRow:
        rows = [self._script(index) for index in indices]
        # γⱼₘ is clear, but γ₁₂ would be read as the twelfth.
        if all(len(row) == 1 and kind_of(row[0]) == "letter" for row in rows):
            return tuple(row[0] for row in rows)
        return _joined(rows, Token("mark", ","))

    def _sum(self, terms: tuple[ex.Expression, ...]) -> AtomRow:
        row = list(self._operand(terms[0], _SUM))
        for term in terms[1:]:
            if isinstance(term, ex.Negative):
                row += (Token("operator", "−"), *self._unsigned(term.operand))
            else:
                row += (Token("operator", "+"), *self._unsigned(term))
        return tuple(row)

    def _product(self, factors: list[ex.Expression], followed: bool) -> AtomRow:
        row = self._operand(factors[0], _PRODUCT, followed=followed or len(factors) > 1)
        for position, factor in enumerate(factors[1:], start=2):
            following = self._unsigned(factor, followed=followed or position < len(factors))
            half = (Token("digits", "½"),)
            if row == (Token("digits", "1/2"),) and not _needs_times(half, following):
                row = half
            row += (Token("operator", "×") if _needs_times(row, following) else GAP, *following)
        return row

    def _quotient(self, top: ex.Expression, bottom: ex.Expression, followed: bool) -> AtomRow:
        if self.stacks:
            inner = Layout(self.fits, stacks=True, is_in_stack=True)
            stack = Stack(inner.row(top), inner.row(bottom))
            if self.fits((stack,)):
                return (stack,)
        if _is_fraction(top):
            dividend = _bracketed(self.row(top))
        else:
            dividend = self._operand(top, _PRODUCT, followed=True)
        divisor = self._operand(bottom, _POWER, followed=True)
        return _bracketed_if(followed, (*dividend, Token("operator", "/"), *divisor))

    def _call(self, call: ex.Call, followed: bool) -> AtomRow:
        if call.function in ("abs", "sqrt"):
            inner = self.row(call.arguments[0])
            if call.function == "abs":
                return _bracketed(inner, "||")
            root = (Root(inner),)
            return root if self.fits(root) else (Token("mark", "√"), *_bracketed(inner))
        name = Token("function", call.function)
        head = Scripted(name, self._script(call.base)) if call.base else name
        if call.function in ("ln", "log") and not followed:
            argument = self.row(call.arguments[0])
            if _stands_alone(argument):
                return (head, GAP, *argument)
        return (head, *self._arguments(call.arguments))

    def _derivative(self, derivative: ex.Derivative, followed: bool) -> AtomRow:
        partial: AtomRow = (Token("mark", "∂"),)
        top, bottom = partial, partial + self._operand(derivative.by, _ATOM)
        if derivative.order > 1:
            order = self._numeral(str(derivative.order))
            top, bottom = _raised(top, order), _raised(bottom, order)
        top += self._operand(derivative.of, _ATOM)
        if self.stacks and self.fits((Stack(top, bottom),)):
            return (Stack(top, bottom),)
        return _bracketed_if(followed, (*top, Token("mark", "/"), *bottom))

    def _cases(self, cases: ex.Cases) -> AtomRow:
        condition = self.row(cases.condition)
        then, otherwise = self._operand(cases.then, _SUM), self._operand(cases.otherwise, _SUM)
        choice = (Choice(condition, then, otherwise),)
        if self.stacks and self.fits(choice):
            return choice
        sentence = _(
            "{then} if {condition}, else {otherwise}",
            then=then,
            condition=condition,
            otherwise=otherwise,
        )
        return tuple(atom for part in sentence.parts() for atom in _as_atoms(part))


def _as_atoms(part: str | Atom) -> AtomRow:
    """Part of a sentence. A line may break after its commas."""
    if not isinstance(part, str):
        return (part,)
    runs = [(Token("words", words),) if words else () for words in part.split(", ")]
    return _joined(runs, Token("comma", ","))


def _tightness(expression: ex.Expression) -> int:
    match expression:
        case ex.Numeral(text):
            return _PRODUCT if "/" in text or text.startswith("-") else _ATOM
        case ex.Relation() | ex.Cases():
            return _RELATION
        case ex.Sum():
            return _SUM
        case ex.Negative() | ex.Product() | ex.Quotient() | ex.Summation() | ex.Derivative():
            return _PRODUCT
        case ex.Power() | ex.Call("ln" | "log" | "exp" | "sqrt"):
            return _POWER
    return _ATOM


def _factors(expression: ex.Expression) -> Iterator[ex.Expression]:
    if isinstance(expression, ex.Product):
        for factor in expression.factors:
            yield from _factors(factor)
    else:
        yield expression


def _is_fraction(expression: ex.Expression) -> bool:
    return isinstance(expression, ex.Numeral) and "/" in expression.text


def _stands_alone(argument: AtomRow) -> bool:
    """Whether a logarithm can take this without brackets, as in ln 4 and log₂ pₖ."""
    match argument:
        case (Token("digits" | "letter", text),):
            return "/" not in text
        case (Scripted(Token("letter"), above=()),) | (Stack(),):
            return True
    return False


def _needs_times(left: AtomRow, right: AtomRow) -> bool:
    """Whether two factors would be misread side by side."""
    last, first = left[-1], right[0]
    named: set[Kind] = {"name", "words"}
    if isinstance(last, Stack) and not last.is_small and kind_of(first) == "name":
        return False
    if kind_of(last) in named or kind_of(first) in {"digits", *named} or isinstance(first, Stack):
        return True
    if isinstance(last, Token) and last.kind == "digits" and not last.text.isnumeric():
        return "/" in last.text or kind_of(first) != "letter"
    if isinstance(first, Token) and first.kind == "open":
        return first.text == "|" or not any(token.kind == "letter" for token in tokens(right))
    return False


def _raised(row: AtomRow, exponent: AtomRow) -> AtomRow:
    """The exponent hangs on the last atom, which is the closing bracket of a longer base."""
    match row[-1]:
        case Token() as last:
            return (*row[:-1], Scripted(last, above=exponent))
        case Scripted(base, below, ()):
            return (*row[:-1], Scripted(base, below, exponent))
    return _raised(_bracketed(row), exponent)


def _bracketed(row: AtomRow, pair: str = "()") -> AtomRow:
    size = height(row)
    return (Token("open", pair[0], size), *row, Token("close", pair[1], size))


def _bracketed_if(needed: bool, row: AtomRow) -> AtomRow:
    return _bracketed(row) if needed else row


def _joined(rows: Iterable[AtomRow], separator: Token) -> AtomRow:
    return tuple(atom for row in rows for atom in (separator, *row))[1:]


# Everything on one line, as a terminal needs.
FLAT = Layout(fits=lambda row: False)
