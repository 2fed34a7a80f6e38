"""What each line of a written tree means: a test of a column, or a leaf."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from tracer.basics import limits
from tracer.basics.errors import TracerError, did_you_mean
from tracer.data.table import quoted
from tracer.data.trees.line import Line
from tracer.data.trees.lines import read_lines
from tracer.data.words import (
    OPPOSITES,
    SIGN,
    index_of,
    leading_names,
    members_of,
    number_in,
    plain_sign,
    truth_of,
)

# Each column's categories, or None if it holds numbers. Without a table there are none.
Columns: TypeAlias = Mapping[str, Collection[str] | None]
OPEN_LEAF = "?"


class Outline(NamedTuple):
    """A leaf has no `feature`. `sign` compares with a number, or is "in" or "each" of categories.

    The first child of a test is where it holds.
    """

    line: Line
    feature: str = ""
    sign: str = ""
    operands: tuple[str, ...] = ()
    children: tuple["Outline", ...] = ()

    def walk(self, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], "Outline"]]:
        yield path, self
        for branch, child in enumerate(self.children, start=1):
            yield from child.walk((*path, branch))


def read_outlines(text: str, columns: Columns) -> list[Outline]:
    roots = read_lines(text)
    if len(roots) > limits.TREES:
        raise TracerError(f"There are {len(roots):,} trees, past the limit of {limits.TREES:,}.")
    return [_outline(root, columns, 0) for root in roots]


def _outline(line: Line, columns: Columns, depth: int) -> Outline:
    if not line.below:
        _check_leaf(line, columns)
        return Outline(line)
    if depth == limits.WRITTEN_DEPTH:
        raise line.fault(f"the tree is past the limit of {limits.WRITTEN_DEPTH} levels.")
    name, sign, operand = _parts(line, columns)
    if sign:
        below = _yes_and_no(line)[:: -1 if sign in ("!=", "not in") else 1]
        is_set = sign.endswith("in")
        operands = members_of(operand, columns.get(name) or ()) if is_set else (operand,)
        sign = sign if sign in OPPOSITES else "in"
    else:
        below = line.below
        sign, operands = _of_branches(line, name, columns)
    if sign in OPPOSITES and number_in(operands[0]) is None:
        raise line.fault(f"{quoted(operands[0])} is no number, so {sign} can't compare with it.")
    if not all(operands):
        raise line.fault(f"{quoted(line.text)} lacks a category.")
    children = tuple([_outline(child, columns, depth + 1) for child in below])
    return Outline(line, name, sign, operands, children)


def _check_leaf(line: Line, columns: Columns) -> None:
    text = line.text
    if text.startswith(("…", "...")):
        raise line.fault("this branch was left out of the drawing. Print it with --detail full.")
    sign = SIGN.search(text)
    is_test = sign and sign.start() and (not columns or text[: sign.start()] in columns)
    if is_test or (text.endswith("?") and text != OPEN_LEAF):
        raise line.fault(f"the test {quoted(text)} has no branches. Indent them under it.")


def _parts(line: Line, columns: Columns) -> tuple[str, str, str]:
    """The column, and any sign and operand. A column's name may hold signs of its own."""
    text = line.text.removesuffix(":")
    if "(missing: " in text:
        raise line.fault("a given tree has no branch for missing cells. Take that part out.")
    sign = SIGN.search(text)
    guess = text[: sign.start()] if sign else text.removesuffix("?")
    for name in leading_names(text, columns or [guess]):
        rest = text[len(name) :].removesuffix("?").rstrip()
        if name and not rest:
            return name, "", ""
        if name and (sign := SIGN.match(rest)):
            return name, plain_sign(sign[1]), rest[sign.end() :]
    if not guess:
        raise line.fault(f"{quoted(text)} names no column.")
    raise line.fault(
        f"{quoted(text)} has branches under it, but names no column. "
        + did_you_mean(guess, columns)
    )


def _yes_and_no(line: Line) -> list[Line]:
    found: dict[bool, Line] = {}
    for child in line.below:
        side = truth_of(child.branch)
        if side is None:
            raise child.fault(
                f"the branches of {quoted(line.text)} are yes and no, not {quoted(child.branch)}."
            )
        if found.setdefault(side, child) is not child:
            raise child.fault(f"{quoted(line.text)} has the branch {quoted(child.branch)} twice.")
    if len(found) < 2:
        lacking = "no" if True in found else "yes"
        raise line.fault(f'{quoted(line.text)} lacks its "{lacking}" branch.')
    return [found[True], found[False]]


def _of_branches(line: Line, name: str, columns: Columns) -> tuple[str, tuple[str, ...]]:
    """Under a bare name come its categories, or the two sides of a threshold: <= 75 and > 75."""
    if len(line.below) < 2:
        raise line.fault(
            f"{quoted(line.text)} has only the branch {quoted(line.below[0].branch)}. Add the "
            "others, or if this is a leaf, mend the indent of the next line."
        )
    known = columns.get(name) or ()
    labels = [_label(child.branch, name, known) for child in line.below]
    cuts = [(plain_sign(s[1]), label[s.end() :]) for label in labels if (s := SIGN.match(label))]
    if len(cuts) == len(labels) == 2 and not known:
        (sign, value), (other_sign, other) = cuts
        if OPPOSITES.get(sign) == other_sign and number_in(value) == number_in(other):
            return sign, (value,)
    if cuts and name in columns and not known:
        raise line.fault(
            f"{name} holds numbers, so it needs two branches that meet, such as <= 5 and > 5."
        )
    if len(labels) == 2 and cuts == [("!=", labels[0])]:
        return "in", (labels[0],)
    groups = [_group(label, known) for label in labels]
    if all(len(group) == 1 for group in groups):
        return "each", tuple(word for (word,) in groups)
    _check_groups(line, name, groups, known)
    return "in", groups[0]


def _group(label: str, known: Collection[str]) -> tuple[str, ...]:
    """A branch may take several categories: Single, Divorced."""
    is_braced = label.startswith("{") and label.endswith("}")
    if label in known or not (is_braced or ("," if known else ", ") in label):
        return (label,)
    return members_of(label, known)


def _check_groups(
    line: Line, name: str, groups: list[tuple[str, ...]], known: Collection[str]
) -> None:
    if len(groups) > 2:
        raise line.fault(
            f"{name} has a branch for several categories, so it must have just two branches. "
            "Or give each category its own."
        )
    for category in sorted(known) or groups[1]:
        sides = sum(index_of(category, group) is not None for group in groups)
        if sides != 1:
            raise line.fault(f"{name} has {sides} branches for {quoted(category)}, and needs one.")


def _label(branch: str, name: str, known: Collection[str]) -> str:
    """A branch may repeat the column's name, as in A = 0."""
    if branch in known:
        return branch
    rest = branch.removeprefix(name)
    sign = SIGN.match(rest)
    if not sign:
        return branch
    return rest[sign.end() :] if plain_sign(sign[1]) == "=" else rest.strip()
