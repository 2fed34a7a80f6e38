"""Counts, lists and row numbers in plain English."""

from collections.abc import Iterable, Sequence

LONGEST_ROW_LIST = 30


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], last: str = "and") -> str:
    *others, final = [*items] or ["none"]
    return f"{', '.join(others)} {last} {final}" if others else final


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def signed(text: str) -> str:
    """A number in prose, with a true minus sign."""
    return "−" + text[1:] if text[:1] == "-" and text[1:2].isdigit() else text


def row_list(numbers: Sequence[int], separator: str = ", ") -> str:
    """Ascending numbers. Unless any repeats, runs of four or more become ranges: 1–4, 6, 7."""
    runs: list[list[int]] = []
    are_distinct = len(set(numbers)) == len(numbers)
    for number in numbers:
        if are_distinct and runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    parts = [
        f"{run[0]}–{run[-1]}" if len(run) > 3 else separator.join(map(str, run)) for run in runs
    ]
    return separator.join(parts) or "none"


def rows_phrase(numbers: Sequence[int], noun: str = "row") -> str:
    """The rows by number, or only how many there are if that would be a long list."""
    if not numbers:
        return f"no {noun}s"
    if len(numbers) > LONGEST_ROW_LIST:
        return counted(len(numbers), noun)
    return f"{noun if len(numbers) == 1 else noun + 's'} {row_list(numbers)}"
