"""The words of a rule or a tree, matched to a table's own."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

from tracer.basics.sentences import pgettext
from tracer.data.table import likeness
from tracer.settings.kinds import read_number

_TRUTHS = {
    **dict.fromkeys(("yes", "y", "true", "t", "1", "+1", "+", "ja", "是"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0", "-1", "-", "nein", "否"), False),
}
_SPELLINGS = {"≤": "<=", "≥": ">=", "==": "=", "≠": "!=", "<>": "!=", "∈": "in", "∉": "not in"}
SIGN = re.compile(r"\s*(<=|>=|==|!=|<>|[<>=≤≥≠∈∉]|(?<=\s)(?:not )?in(?= ?[{\[]))\s*")
# The words of rules and formulas, as students read and type them.
LOGIC = {
    said.template: said
    for said in (
        *(pgettext("logic", "not"), pgettext("logic", "and"), pgettext("logic", "or")),
        *(pgettext("logic", "xor"), pgettext("logic", "nand"), pgettext("logic", "nor")),
        *(pgettext("logic", "implies"), pgettext("logic", "iff")),
        *(pgettext("logic", "true"), pgettext("logic", "false")),
    )
}
OPPOSITES = {"<=": ">", ">": "<=", "<": ">=", ">=": "<"}


def plain_sign(sign: str) -> str:
    return _SPELLINGS.get(sign, sign)


def truth_of(word: str) -> bool | None:
    return _TRUTHS.get(_folded(word))


def first_if_positive(classes: Sequence[str]) -> dict[str, str]:
    """The last class is the positive one, but + sorts before - and ja before nein."""
    is_reversed = [truth_of(name) for name in classes] == [True, False]
    return {"positive_class": classes[0]} if is_reversed else {}


def number_in(word: str) -> float | None:
    try:
        return float(read_number(word))
    except (ValueError, OverflowError):
        return None


def index_of(word: str, known: Sequence[str]) -> int | None:
    """As typed, in quotes, in other capitals, as the same number, or as another word for yes."""
    words = (word, word[1:-1]) if re.fullmatch(r"""(["']).*\1""", word) else (word,)
    are_truths = len(known) <= 2 and all(truth_of(name) is not None for name in known)
    meanings: list[Callable[[str], object]] = [str, _folded, number_in]
    for meaning in [*meanings, truth_of] if are_truths else meanings:
        meant = set(map(meaning, words)) - {None}
        for index, name in enumerate(known):
            if meaning(name) in meant:
                return index
    return None


def leading_names(text: str, names: Iterable[str]) -> list[str]:
    """Those that the text starts with: the longest first, and then those in the same capitals."""
    found = (name for name in names if text[: len(name)].casefold() == name.casefold())
    return sorted(found, key=lambda name: (-len(name), not text.startswith(name)))


def members_of(text: str, known: Collection[str]) -> tuple[str, ...]:
    """The categories in {a, b}. A known one may hold commas."""
    pieces, members = re.sub(r"^[{\[]|[}\]]$", "", text).split(","), []
    most = 1 + max((name.count(",") for name in known), default=0)
    while pieces:
        sizes = (size for size in range(most, 1, -1) if ",".join(pieces[:size]).strip() in known)
        size = next(sizes, 1)
        members.append(",".join(pieces[:size]).strip())
        del pieces[:size]
    return tuple(members)


def _folded(word: str) -> str:
    return likeness(word).replace("−", "-")
