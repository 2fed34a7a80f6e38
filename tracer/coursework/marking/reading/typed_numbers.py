"""A number as a student types it: with a name before it, a unit after it, or as a sum."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from tracer.coursework.marking.reading.calculator import worked_out
from tracer.coursework.marking.reading.vocabulary import NO_UNIT
from tracer.data.numerals import MARKS, is_number, plain_text

_LONGEST_NUMBER, _LARGEST_EXPONENT, _LONGEST_UNIT = 2500, 100, 30
# A colon does as well after a name, though not in a ratio such as 3:2.
_EQUALS = re.compile(r"(?<![<>!])[=≈~](?![<>])|(?:(?<=[^\W\d])|(?<=[^\W\d]\d)): ")
_ONE_SIGN_FRACTION = re.compile("[¼-¾⅐-⅞]")
_MIXED = re.compile(r"([-+−–]?)(\d{1,9}) ([1-9]\d{0,8}) ?/ ?(\d{1,9})", re.ASCII)
_GOES_ON = re.compile(r"(.*\d) ?(?:\.\.\.?|…)")
_RECURRING = re.compile(r"([-+−–]?\d+[.,]\d*?)(?:\((\d{1,9})\)|((?:\d[\u0305\u0307]){1,9}))")
_FULL_STOP = re.compile(r"(?<=[\d)%])\.$")
_CURRENCIES = "€$£¥₹"
_WORD = r"[^\W\d_²³]+(?:[2²³]|\^[23])?\.?"
_UNIT = re.compile(
    rf"(?<=[\d).…]) ?(\(?(?:[{_CURRENCIES}°]|{_WORD})(?:[ /]?{_WORD})?(?:/{_WORD})?\)?)"
)
# These change the number before them, or hedge it.
_NO_UNIT = r"\b(?:[ekx]|pi|π|ln|log|exp|sqrt)\b"


class Typed(NamedTuple):
    """A number, and the decimal places that it was written to. A fraction or a sum has none."""

    value: Fraction
    places: int | None

    @property
    def digits(self) -> int:
        """How many significant digits a decimal has."""
        return len(str(abs(self.value) * 10 ** (self.places or 0)))


def label_of(text: str) -> str:
    """What comes before the first equals sign, if there is one."""
    first, *others = _EQUALS.split(text, maxsplit=1)
    return first.strip() if others else ""


def read_numbers(text: str) -> tuple[Typed, ...]:
    """Every reading of what follows the last equals sign. With none, raises ValueError."""
    if len(text) > _LONGEST_NUMBER:
        raise ValueError
    if readings := _decimals(text):
        return readings
    text = _ONE_SIGN_FRACTION.sub(_with_slash, _EQUALS.split(text)[-1]).replace("⁄", "/")
    text = re.sub(r"^([-−–+]) ", r"\1", _FULL_STOP.sub("", " ".join(text.split())))
    text = _without_unit(re.sub(rf"^([-−–]?)[{_CURRENCIES}] ?", r"\1", text))
    if text.endswith("%"):
        return tuple(
            Typed(value / 100, None if places is None else places + 2)
            for value, places in _bare(text[:-1].strip())
        )
    return _bare(text)


def _with_slash(found: re.Match[str]) -> str:
    return " " + unicodedata.normalize("NFKC", found[0])


def _without_unit(text: str) -> str:
    for start in range(max(1, len(text) - _LONGEST_UNIT), len(text)):
        if found := _UNIT.fullmatch(text, start):
            is_unit = not re.search(f"(?i){_NO_UNIT}|{NO_UNIT.pattern}", found[1])
            return text[:start] if is_unit else text
    return text


def _bare(text: str) -> tuple[Typed, ...]:
    if readings := _decimals(text):
        return readings
    if (found := _GOES_ON.fullmatch(text)) and (readings := _decimals(digits := found[1])):
        recurs = re.search(r"[.,]\d*(\d)\1$", digits)
        return readings + (_decimals(digits + digits[-1] * 9) if recurs else ())
    if found := _RECURRING.fullmatch(text):
        period = re.sub(r"\D", "", found[2] or found[3])
        # 0.1(6) may as well be a product.
        return _decimals(found[1] + period * 12) + (_sums(text) if found[2] else ())
    if (found := _MIXED.fullmatch(text)) and int(found[3]) < int(found[4]):
        size = int(found[2]) + Fraction(int(found[3]), int(found[4]))
        return (Typed(size if found[1] in ("", "+") else -size, None),)
    top, _slash, bottom = (_decimals(part.strip()) for part in text.partition("/"))
    if top and bottom and bottom[0].value:
        return (Typed(top[0].value / bottom[0].value, None),)
    return _sums(text)


def _sums(text: str) -> tuple[Typed, ...]:
    return tuple(Typed(value, None) for value in worked_out(text))


def _decimals(text: str) -> tuple[Typed, ...]:
    # A point is always a decimal point, or 1.234 might pass for a thousand times as much.
    marks = [m for m in MARKS[::-1] if (m == "point" or "," in text) and is_number(text, m)]
    readings = []
    for plain in (plain_text(text, mark).lower() for mark in marks):
        digits, _e, exponent = plain.partition("e")
        if abs(int(exponent or 0)) > _LARGEST_EXPONENT or abs(float(plain)) > 1e200:
            raise ValueError
        places = len(digits.partition(".")[2]) - int(exponent or 0)
        readings.append(Typed(Fraction(plain), max(0, places)))
    return tuple(readings)
