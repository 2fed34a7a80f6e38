"""Whether a column holds numbers or categories, and which of its cells hold nothing."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from tracer.arithmetic import Array
from tracer.data.numerals import MARKS, are_numbers, is_number
from tracer.data.table import Column

ERROR_CELLS = frozenset(
    "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #NV #WERT! #BEZUG! #ZAHL! "
    "#VALEUR! #NOM? #N/D #¡DIV/0! #¡VALOR! #¡REF!".split()
)
# Among numbers these mean "no value". Among categories they are categories.
_PLACEHOLDERS = frozenset("na n/a n.a. nan <na> null none nil missing ? - – — . ..".split())

_QUANTITY = re.compile(
    r"[-−(]?(?P<before>[$€£¥₹]|R\$|US\$|USD|EUR|GBP|CHF)? ?[-+−]?\d[\d.,' ]*+"
    r"(?P<after>[^\d\s+)-][^\d]{0,11}[23]?)?[-)]?"
)
_UNITS = frozenset(
    "% ‰ ° °c °f $ € £ ¥ ₹ usd eur gbp chf kr k m mm cm km in ft mi mg g kg lb lbs oz ml l ms s "
    'sec min h hrs km/h mph mpg g/km m2 m² sqft hp kw kwh cc kb mb gb " '.split()
)
# "2 Door" and "4 Door" are categories. So many amounts of one thing are measurements.
_MANY_AMOUNTS = 6
_PADDED_CODE = re.compile(r"0\d+")


def holds_numbers(column: Column) -> bool:
    """Whether the column is meant as numbers, even if some cells fail to be."""
    if column.is_categorical or not column.is_text:
        return not column.is_categorical
    cells = [cell for cell in column.texts() if cell]
    if any(are_numbers(cells, mark) for mark in MARKS):
        return not _are_codes(cells)
    counts = Counter(cell for cell in cells if not _stands_for_nothing(cell))
    numbers = [cell for cell in counts if is_number(cell)]
    if _are_codes(numbers):
        return False
    units = {cell: unit for cell in counts.keys() - numbers if (unit := _unit(cell))}
    if not numbers and not _are_measurements(list(units.values())):
        return False
    return 2 * sum(counts[cell] for cell in (*numbers, *units)) >= counts.total()


def missing_cells(column: Column, is_numeric: bool) -> Array:
    """True for each cell that is empty, an error, or a placeholder among numbers."""
    if not column.is_text:
        return np.asarray(np.isnan(column.cells))
    cells = column.texts()
    if is_numeric and are_numbers(cells, "point"):
        return np.zeros(len(cells), dtype=bool)
    missing = {"", *ERROR_CELLS}
    if is_numeric:
        missing.update(filter(_stands_for_nothing, cells))
    return np.array([cell in missing for cell in cells], dtype=bool)


def _stands_for_nothing(cell: str) -> bool:
    return cell in ERROR_CELLS or cell.lower() in _PLACEHOLDERS


def _are_codes(numbers: Iterable[str]) -> bool:
    """Rooms 01, 1 and 007 are three rooms."""
    return all(map(str.isdigit, numbers)) and any(map(_PADDED_CODE.fullmatch, numbers))


def _unit(cell: str) -> str | None:
    """The unit of a cell such as 12 kg or $5."""
    match = _QUANTITY.fullmatch(cell)
    return match and (match["before"] or match["after"] or "").lower()


def _are_measurements(units: list[str]) -> bool:
    """`units` has one entry for each different cell."""
    is_one_unit = len(set(units)) == 1 and len(units) >= _MANY_AMOUNTS
    return is_one_unit or (bool(units) and _UNITS.issuperset(units))
