"""A calculator that reads printed lines, as a student would. It shares no code with Tracer."""

import math
import re
from fractions import Fraction

_TOKEN = re.compile(r"\s*([0-9]+\.?[0-9]*|[⁻⁰¹²³⁴-⁹]+|log[₀-₉]+|log_\(?[\d.]+\)?|[a-z]+|\S)")
_SCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "01234567890123456789-")


def _median(*values):
    ranked = sorted(values)
    return (ranked[len(ranked) // 2] + ranked[(len(ranked) - 1) // 2]) / 2


_FUNCTIONS = {
    "ln": math.log,
    "exp": math.exp,
    "√": math.sqrt,
    "sign": lambda value: (value > 0) - (value < 0),
    "median": _median,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
}


class HasLetters(Exception):
    """The side is a formula, not a sum to do."""


class _Keys:
    def __init__(self, text):
        self.keys = [*_TOKEN.findall(text), ""]

    def take(self, *wanted):
        return self.keys.pop(0) if self.keys[0] in wanted else None

    def need(self, key):
        if not self.take(key):
            raise HasLetters

    def sum(self):
        value = self.product()
        while sign := self.take("+", "−"):
            value += self.product() if sign == "+" else -self.product()
        return value

    def product(self):
        value = self.signed()
        while True:
            if self.take("/"):
                value /= self.signed()
            elif self.take("×") or self.keys[0] in ("(", *_FUNCTIONS) or self.keys[0][:3] == "log":
                value *= self.signed()
            else:
                return value

    def signed(self):
        if self.take("−"):
            return -self.signed()
        value = self.atom()
        if self.take("^"):
            return float(value) ** float(self.atom())
        is_raised = self.keys[0] and self.keys[0][0] in "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
        return value ** int(self.keys.pop(0).translate(_SCRIPTS)) if is_raised else value

    def atom(self):
        key = self.keys.pop(0)
        if key[:1].isascii() and key[:1].isdigit():
            return Fraction(key)
        if key == "½":
            return Fraction(1, 2)
        if key in ("(", "|"):
            value = self.sum()
            self.need(")" if key == "(" else "|")
            return value if key == "(" else abs(value)
        if key[:3] == "log" and key[3:]:
            return math.log(*self.arguments(), float(key[3:].translate(_SCRIPTS).strip("_()")))
        if key in _FUNCTIONS:
            return _FUNCTIONS[key](*self.arguments())
        raise HasLetters

    def arguments(self):
        if not self.take("("):
            return [self.atom()]
        values = [self.sum()]
        while self.take(","):
            values.append(self.sum())
        self.need(")")
        return values


def calculate(text):
    keys = _Keys(text)
    value = keys.sum()
    if keys.keys != [""]:
        raise HasLetters
    return value


def last_place(printed):
    """The size of a printed number's last digit. A fraction has none."""
    digits, _, power = printed.partition(" × ")
    unit = Fraction(1, 10 ** len(digits.partition(".")[2]))
    return 0 if "/" in printed else unit * (calculate(power) if power else 1)


def rounds_to(value, printed):
    """Whether the value, rounded half away from zero to the printed places, is what is printed."""
    wanted, unit = calculate(printed), last_place(printed)
    if not unit:
        return math.isclose(value, wanted, rel_tol=1e-11)
    # A calculator's own last digits are noise, as when √2.25 comes to 1.4999999999999998.
    size = abs(Fraction(f"{value:.13g}" if isinstance(value, float) else value))
    return math.floor(size / unit + Fraction(1, 2)) * unit == abs(wanted) and value * wanted >= 0


def _equations(text):
    """Each indented line, and each part of a line that has several things side by side."""
    for line in text.splitlines():
        parts = re.split(r"(?<=\S) {4,}", line)
        yield from (part if not at else "    " + part for at, part in enumerate(parts))


def redo(text):
    """Each printed sum as (line, whether it says ≈, the calculator's value, the printed result)."""
    for line in (line.removesuffix(".") for line in _equations(text)):
        if not re.fullmatch(r" {4}(\S+ )+[=≈] −?[0-9./]+( × 10[⁻⁰¹²³⁴-⁹]+)?", line):
            continue
        _, *sides, printed = re.split(" [=≈] ", line)
        for side in sides:
            try:
                yield line, f"≈ {printed}" in line, calculate(side), printed
            except HasLetters:
                # Only a formula may be passed over, never a sum that this can't read.
                assert not re.search(r"\d\.\d", side) or re.search("[ᵢₖεℓ]", side), line


def wrong_lines(text):
    """A line with = must give its result, and one with ≈ come within its last place."""
    wrong = []
    for line, is_approximate, value, printed in redo(text):
        leeway = max(1.5 * (last_place(printed) or 0.01), 1e-9 * abs(value))
        is_near = is_approximate and abs(value - calculate(printed)) <= leeway
        if not (is_near or rounds_to(value, printed)):
            wrong.append(f"{line.strip()}   [a calculator gives {float(value)}]")
    return wrong
