"""A spreadsheet takes 2/7 or 2.7 for a date. These are the numbers that a date may have been."""

import datetime
import re
from fractions import Fraction

_NAMES = "jan feb mar|mär|mrz apr may|mai jun jul aug sep oct|okt nov dec|dez"
_MONTHS = {name: n for n, names in enumerate(_NAMES.split(), 1) for name in names.split("|")}
_MONTH = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_STORED = re.compile(r"((?:19|20)\d\d)-(\d\d)-(\d\d)(?:[ t]00:00(?::00)?)?")
_IN_FIGURES = re.compile(r"(\d\d?)([./])(\d\d?)\2((?:19|20)?\d\d)")
_IN_WORDS = (
    re.compile(rf"(?P<number>\d\d?)\.?[- ]?{_MONTH}(?:[- ]\d\d(?:\d\d)?)?"),
    re.compile(rf"{_MONTH}[- ]?(?P<number>\d\d?)"),
)
_LONGEST_DATE = 30
# A date takes the year in which it is typed, so any other year was typed too, as in 3/14.
_FIRST_YEAR = 2025


def before_it_was_a_date(text: str) -> set[Fraction]:
    """Nothing, unless the text is a date. Countries differ on whether its day comes first."""
    text = text.lower() if len(text) <= _LONGEST_DATE else ""
    if found := _STORED.fullmatch(text):
        year, month, day = map(int, found.groups())
        if day == 1 and not _FIRST_YEAR <= year <= datetime.date.today().year:
            return _typed_as(month, year % 100)
        return _typed_as(month, day) | _typed_as(day, month)
    if found := _IN_FIGURES.fullmatch(text):
        first, second = int(found[1]), int(found[3])
        is_padded = found[2] == "." or len(found[4]) == 4 or len(found[1] + found[3]) == 4
        if not (is_padded and min(first, second) <= 12 and max(first, second) <= 31):
            return set()
        # It is shown in the order in which it was typed, unless its day was filled in.
        year = int(found[4][-2:])
        if 1 in (first, second) and not _FIRST_YEAR <= 2000 + year <= datetime.date.today().year:
            return _typed_as(first * second, year)
        return _typed_as(first, second, has_points=found[2] == ".")
    if found := next(filter(None, (form.fullmatch(text) for form in _IN_WORDS)), None):
        month, number = _MONTHS[found["name"]], int(found["number"])
        return _typed_as(month, number) | _typed_as(number, month)
    return set()


def _typed_as(first: int, second: int, *, has_points: bool = True) -> set[Fraction]:
    if not (first and second):
        return set()
    return {Fraction(first, second), *([Fraction(f"{first}.{second}")] if has_points else [])}
