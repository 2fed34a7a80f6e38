"""Trees as C4.5, Weka and scikit-learn print them: a line for each branch, with a bar per level."""

import re
from collections.abc import Sequence

from tracer.basics import limits
from tracer.data.table import quoted, tidy
from tracer.data.trees.line import Line
from tracer.data.words import SIGN

_BARS = re.compile(r"((?:\|\s+)*)(?:\|--- )?(.*)")
# Such as (3.0/1.0): the leaf's weight, and its mistakes.
_WEIGHTS = re.compile(r"\s*\([\d./]+\)$")
_LEAF_LINE = re.compile(r"class: (.+)|value: \[([^,]+)\]")


def is_listing(texts: Sequence[str]) -> bool:
    """It has no line for its root, and so two of the lines at its margin test one column."""
    tops = [found[2] for text in texts if (found := _BARS.fullmatch(text)) and not found[1]]
    return len(tops) > 1 and len(set(map(_column_of, tops))) == 1 and bool(_column_of(tops[0]))


def read_listing(numbered: Sequence[tuple[int, str]]) -> Line:
    path = [Line(numbered[0][0], "", "")]
    for number, text in numbered:
        found = _BARS.fullmatch(text)
        assert found
        depth, rest = found[1].count("|"), tidy(found[2])
        branch, _, leaf = rest.partition(": ")
        line = Line(number, branch.strip(), _WEIGHTS.sub("", leaf))
        if depth >= min(len(path), limits.WRITTEN_DEPTH):
            raise line.fault(f"{quoted(rest)} has too many bars before it.")
        del path[depth + 1 :]
        above, column = path[-1], _column_of(branch)
        if (value := _LEAF_LINE.fullmatch(rest)) and not above.text:
            above.text = value[1] or value[2]
        elif column and above.text == (column if above.below else ""):
            above.text = column
            above.below.append(line)
            path.append(line)
        else:
            raise line.fault(f"{quoted(rest)} is no branch of the test above it.")
    for line in path[0].walk():
        if not line.text:
            raise line.fault(f"{quoted(line.branch)} leads to no test and no leaf.")
    return path[0]


def _column_of(branch: str) -> str:
    sign = SIGN.search(branch.partition(": ")[0])
    return branch[: sign.start()] if sign else ""
