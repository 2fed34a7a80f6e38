"""Counts, row numbers and other terms that many sentences share."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tracer.basics.addresses import Address
from tracer.basics.sentences import Sentence, _, ngettext, pgettext, separated

LONGEST_ROW_LIST = 30


def signed(text: str) -> str:
    """A number in prose, with a true minus sign."""
    return "−" + text[1:] if text[:1] == "-" and text[1:2].isdigit() else text


def quoted(text: str) -> Sentence:
    return _('"{text}"', text=text)


def full_list(items: Sentence, *, is_whole: bool) -> Sentence:
    """Ends a sentence whose last words are a list, which may have been cut short."""
    return _("{items}.", items=items) if is_whole else _("{items}, …", items=items)


def ranges(numbers: Sequence[int]) -> list[str]:
    """Ascending numbers. Unless any repeats, runs of four or more become ranges: 1–4, 6, 7."""
    runs: list[list[int]] = []
    are_distinct = len(set(numbers)) == len(numbers)
    for number in numbers:
        if are_distinct and runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    parts = ([f"{run[0]}–{run[-1]}"] if len(run) > 3 else list(map(str, run)) for run in runs)
    return [text for part in parts for text in part]


def row_list(numbers: Sequence[int], separator: str = "") -> str:
    separator = separator or str(separated(["", ""]))
    return separator.join(ranges(numbers)) or str(pgettext("empty list", "none"))


def row_at(address: Address) -> Sentence:
    """The row whose prediction has this address."""
    return rows_phrase([address.row]) if address.row else _("the new row")


def rows_phrase(numbers: Sequence[int]) -> Sentence:
    """The rows by number, or only how many there are if that would be a long list."""
    if not numbers:
        return _("no rows")
    if len(numbers) > LONGEST_ROW_LIST:
        return count_rows(len(numbers))
    return ngettext("row {numbers}", "rows {numbers}", len(numbers), numbers=row_list(numbers))


def new_rows_phrase(numbers: Sequence[int]) -> Sentence:
    count = len(numbers)
    if count > LONGEST_ROW_LIST:
        return ngettext("{count} new row", "{count} new rows", count)
    return ngettext("new row {numbers}", "new rows {numbers}", count, numbers=row_list(numbers))


def count_rows(count: int) -> Sentence:
    return ngettext("{count} row", "{count} rows", count)


def count_examples(count: int) -> Sentence:
    return ngettext("{count} example", "{count} examples", count)


def count_draws(count: int) -> Sentence:
    return ngettext("{count} draw", "{count} draws", count)


def count_more(count: int) -> Sentence:
    """The last item of a list that was cut short."""
    return ngettext("{count} more", "{count} more", count)


def showing_rows(count: int) -> Sentence:
    return ngettext("Showing {shown} of {count} row", "Showing {shown} of {count} rows", count)


def showing_trees(count: int) -> Sentence:
    return ngettext("Showing {shown} of {count} tree", "Showing {shown} of {count} trees", count)


def showing_splits(count: int) -> Sentence:
    return ngettext("Showing {shown} of {count} split", "Showing {shown} of {count} splits", count)


def showing_leaves(count: int) -> Sentence:
    return ngettext("Showing {shown} of {count} leaf", "Showing {shown} of {count} leaves", count)


def showing_nodes(count: int) -> Sentence:
    return ngettext("Showing {shown} of {count} node", "Showing {shown} of {count} nodes", count)


def showing_learners(count: int) -> Sentence:
    return ngettext(
        "Showing {shown} of {count} learner", "Showing {shown} of {count} learners", count
    )


def showing_features(count: int) -> Sentence:
    return ngettext(
        "Showing {shown} of {count} feature", "Showing {shown} of {count} features", count
    )


class RoundWords(NamedTuple):
    """All that depends on what a family calls one round. The functions take a count."""

    header: Sentence
    heading: Sentence
    title: Sentence
    each: Sentence
    axis: Sentence
    chart_title: Sentence
    after: Callable[[int], Sentence]
    showing: Callable[[int], Sentence]
    worked: Callable[[int], Sentence]


ROUNDS = RoundWords(
    header=_("Round"),
    heading=_("The rounds"),
    title=_("Round {number} of {count}"),
    each=_("In each round {letter}"),
    axis=_("Rounds"),
    chart_title=_("{score} by round"),
    after=lambda count: ngettext("After {count} round", "After {count} rounds", count),
    showing=lambda count: ngettext(
        "Showing {shown} of {count} round", "Showing {shown} of {count} rounds", count
    ),
    worked=lambda count: ngettext(
        "The working above is for round {numbers} only.",
        "The working above is for rounds {numbers} only.",
        count,
    ),
)
TREES = RoundWords(
    header=_("Tree"),
    heading=_("The trees"),
    title=_("Tree {number} of {count}"),
    each=_("For each tree {letter}"),
    axis=_("Trees"),
    chart_title=_("{score} by tree"),
    after=lambda count: ngettext("After {count} tree", "After {count} trees", count),
    showing=showing_trees,
    worked=lambda count: ngettext(
        "The working above is for tree {numbers} only.",
        "The working above is for trees {numbers} only.",
        count,
    ),
)
