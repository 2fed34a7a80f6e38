"""Orange's tables, which have a line of types and a line of roles under the header."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from tracer.data.readers.layout import declared_table
from tracer.data.table import Declared, Kind, Record, Role, Table

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("continuous", "c", "numeric"), "numbers"),
    **dict.fromkeys(("discrete", "d", "categorical"), "categories"),
    **dict.fromkeys(("string", "s", "text", "time", "t"), "text"),
}
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("class", "c"), "target"),
    **dict.fromkeys(("weight", "w"), "weights"),
    **dict.fromkeys(("meta", "m", "ignore", "i"), "aside"),
}
_UNKNOWN = ("?", "~")
_SPACE = re.compile(r"(?<!\\) ")
_FLAGGED = re.compile(r"(?=[^#])([cmiw]?)([CDST]?)#(\S.*)")


def with_flags_unfolded(records: list[Record], name: str) -> list[Record]:
    """Orange may put the role and the type in the header instead, as in cD#play."""
    if not records or not name.lower().endswith(".tab") or is_orange(records, name):
        return records
    cells = records[0].cells
    flags = [_FLAGGED.fullmatch(cell) for cell in cells]
    if not any(flags):
        return records
    heads = (
        (found[3], found[2].lower(), found[1]) if found else (cell, "", "")
        for found, cell in zip(flags, cells, strict=True)
    )
    lines = enumerate(zip(*heads, strict=True), start=1)
    return [*(Record(line, list(head)) for line, head in lines), *records[1:]]


def is_orange(records: Sequence[Record], name: str) -> bool:
    """Single letters could as well be two rows of data, so they count only in a .tab file."""
    if [record.line for record in records[:3]] != [1, 2, 3] or not any(records[0].cells):
        return False
    kinds = [cell for cell in records[1].cells if cell and " " not in cell]
    roles = [word for cell in records[2].cells for word in _words(cell) if "=" not in word]
    if not _KINDS.keys() >= set(kinds) or not _ROLES.keys() >= set(roles):
        return False
    return any(len(word) > 1 or name.lower().endswith(".tab") for word in (*kinds, *roles))


def read_orange(records: Sequence[Record], name: str) -> Table:
    heads = zip_longest(*(record.cells for record in records[:3]), fillvalue="")
    columns = [_declared(*head) for head in heads]
    while not columns[-1].name:
        columns.pop()
    body = [
        Record(line, ["" if cell in _UNKNOWN else cell for cell in cells])
        for line, cells in records[3:]
        if any(cells)
    ]
    return declared_table(columns, body, name)


def _declared(name: str, kind: str, flags: str) -> Declared:
    roles = [_ROLES[word] for word in _words(flags) if word in _ROLES]
    if " " in kind:
        return Declared(name, "categories", tuple(dict.fromkeys(_words(kind))), *roles[:1])
    # Orange learns from no column of free text.
    role = roles[0] if roles else "aside" if kind in ("string", "s", "text") else None
    return Declared(name, _KINDS.get(kind), (), role)


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in _SPACE.split(cell) if word]
