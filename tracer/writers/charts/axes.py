"""The range of an axis, and round numbers to mark along it."""

from collections.abc import Sequence
from math import ceil, floor, log10

from msgspec import Struct

from tracer.writers.characters import visible
from tracer.writers.metrics import text_width

# The least width, in ems, that any writer gives to the plotting area.
_LEAST_WIDTH = 17
_MARGIN = 0.04
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Axis(Struct, frozen=True):
    """`start` is at the left or the bottom. Names that are listed downwards start high."""

    title: str
    start: float
    end: float
    ticks: dict[float, str]

    def share(self, value: float) -> float:
        """How far along the axis the value lies, from 0 to 1."""
        return (value - self.start) / (self.end - self.start)


def number_axis(
    title: str,
    values: Sequence[float],
    limits: tuple[float, float] | None,
    *,
    from_zero: bool = False,
    runs_across: bool = False,
) -> Axis:
    low, high = limits if limits and limits[0] < limits[1] else _range(values, from_zero)
    are_whole = bool(values) and high - low > 1 and all(value == int(value) for value in values)
    for most in (7, 5, 3, 2):
        ticks = _ticks(low, high, most, are_whole)
        if not runs_across or fit_across(list(ticks.values())):
            break
    return Axis(title, low, high, ticks)


def name_axis(title: str, names: Sequence[str], *, runs_across: bool) -> Axis:
    """Across the page, only as many of the names as there is room for."""
    names = [visible(name) for name in names]
    if not runs_across:
        return Axis(title, len(names) - 0.4, -0.6, dict(enumerate(names)))
    every = next(n for n in range(1, len(names) + 1) if fit_across(names[::n]) or n == len(names))
    return Axis(title, -0.6, len(names) - 0.4, dict(list(enumerate(names))[::every]))


def fit_across(labels: Sequence[str]) -> bool:
    return len(labels) * (max(map(text_width, labels), default=0) + 0.6) <= _LEAST_WIDTH


def _range(values: Sequence[float], from_zero: bool) -> tuple[float, float]:
    values = [*values, 0] if from_zero or not values else values
    low, high = min(values), max(values)
    size = max(abs(low), abs(high))
    margin = _MARGIN * (high - low) if high - low > 1e-13 * size else (size / 10 or 1)
    # Bars stand on the axis.
    return (0 if from_zero and low == 0 else low - margin), high + margin


def _ticks(low: float, high: float, most: int, are_whole: bool) -> dict[float, str]:
    """Multiples of 1, 2 or 5 times a power of ten, with at most `most` gaps between them."""
    least_step = max((high - low) / most, 1 if are_whole else 0)
    power = floor(log10(least_step))
    factor = next(factor for factor in (1, 2, 5, 10) if factor * 10.0**power >= least_step * 0.999)
    if factor == 10:
        factor, power = 1, power + 1
    step = factor * 10.0**power
    counts = range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)
    return {float(f"{n * factor}e{power}"): _label(n * factor, power) for n in counts}


def _label(digits: int, power: int) -> str:
    if -5 <= power <= 5:
        label = f"{digits * 10.0**power:.{max(0, -power)}f}"
    else:
        label = f"{digits}×10{str(power).translate(_SUPERSCRIPT)}" if digits else "0"
    return label.replace("-", "−")
