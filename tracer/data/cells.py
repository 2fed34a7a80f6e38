"""Whether a column holds numbers or categories, and which of its cells hold nothing."""

import re
from collections import Counter

import numpy as np

from tracer.basics.arithmetic import Array
from tracer.data.numerals import is_number
from tracer.data.table import Column, likeness

# Excel's errors in any language (#N/A, #DIV/0!, #NAME?, #WERT!), and LibreOffice's (Err:502).
_ERROR_CELL = r"#(N/[AD]|NV|[¡¿]?[A-ZÀ-Я][A-ZÀ-Я/0]+[!?]|#{2,})|Err:\d{3}"
# Among numbers these mean "no value". Among categories they are categories.
_PLACEHOLDER = re.compile(r"n[/.]?a\.?|nan|<na>|null|none|nil|missing|[-–—.?]{1,3}", re.IGNORECASE)

_QUANTITY = (
    r"[-−(]?(?P<before>[$€£¥₹]|R\$|US\$|USD|EUR|GBP|CHF)? ?[-+−]?\d[\d.,' ]*+"
    r"(?P<after>[^\d\s+)-][^\d]{0,11}[23]?)?[-)]?"
)
_UNITS = """% ‰ $ € £ ¥ ₹ " ° °c °f r$ us$ usd eur gbp chf kr k m mm cm km m2 mm2 cm2 km2 m² mm²
    cm² km² in ft sqft mi g mg kg lb lbs oz l ml s ms sec min h hrs km/h mph mpg g/km hp kw kwh
    cc""".split()  # noqa: SIM905
# "2 Door" and "4 Door" are categories. So many amounts of one thing are measurements.
_MANY_AMOUNTS = 6
_PADDED_CODE = re.compile(r"0\d+")


def holds_numbers(column: Column) -> bool:
    """Whether the column is meant as numbers, even if some cells fail to be."""
    if column.is_categorical or not column.is_text:
        return not column.is_categorical
    if column.plain is not None or (column.declared and column.declared.kind == "numbers"):
        return True
    if column.marks:
        return not _are_codes(column.cells)
    counts = Counter(cell for cell in column.texts() if cell and not stands_for_nothing(cell))
    numbers = [cell for cell in counts if is_number(cell)]
    if _are_codes(numbers):
        return False
    units = {cell: unit for cell in counts.keys() - numbers if (unit := _unit(cell)) is not None}
    if not numbers and not _are_measurements(list(units.values())):
        return False
    amounts = [*numbers, *units]
    is_half_of_rows = 2 * sum(counts[cell] for cell in amounts) >= counts.total()
    return is_half_of_rows or 2 * len(amounts) > len(counts)


def missing_cells(column: Column, is_numeric: bool) -> Array:
    """True for each cell that is empty, an error, or a placeholder among numbers."""
    if not column.is_text:
        return np.asarray(np.isnan(column.cells))
    if column.plain is not None:
        return np.zeros(len(column.cells), dtype=bool)
    if column.marks:
        return np.asarray(column.cells == "")
    cells = column.texts()
    is_missing = stands_for_nothing if is_numeric else _is_error
    missing = {"", *filter(is_missing, set(cells))}
    return np.array([cell in missing for cell in cells], dtype=bool)


def stands_for_nothing(cell: str) -> bool:
    return _is_error(cell) or bool(_PLACEHOLDER.fullmatch(cell))


def _is_error(cell: str) -> bool:
    return cell.startswith(("#", "Err:")) and bool(re.fullmatch(_ERROR_CELL, cell))


def _are_codes(numbers: list[str] | Array) -> bool:
    """Rooms 01, 1 and 007 are three rooms."""
    return all(map(str.isdigit, filter(None, numbers))) and any(
        map(_PADDED_CODE.fullmatch, numbers)
    )


def _unit(cell: str) -> str | None:
    """The unit of a cell such as 12 kg or $5. An accountant's (5) or a wide ５ has an empty one."""
    if is_number(likeness(cell).strip("()-")):
        return ""
    match = None if cell.isalpha() else re.fullmatch(_QUANTITY, cell)
    unit = match and (match["before"] or match["after"])
    return unit.lower() if unit else None


def _are_measurements(units: list[str]) -> bool:
    """`units` has one entry for each different cell."""
    is_one_unit = len(set(units)) == 1 and len(units) >= _MANY_AMOUNTS
    return is_one_unit or (bool(units) and all(u in _UNITS for u in units if u))
