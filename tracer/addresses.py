"""Names of figures, such as round1.class2.root.1.value.

An address is a path of places, from the widest in, and ends with the kind of figure. Rounds,
classes, rows, children, candidates and features all count from 1.
"""

import re
from functools import lru_cache

_PLACES = r"(round\d+\.)?(class\d+\.)?(root\.(\d+\.)*(candidate\d+\.)?|(row|new|feature)\d+\.)?"
_ADDRESS = re.compile(_PLACES + r"[a-z][a-z_2]*", re.ASCII)


def tidy(address: str) -> str:
    """The address as Tracer spells it: capitals and spaces don't count."""
    return "".join(address.lower().split())


def is_address(text: str) -> bool:
    return _ADDRESS.fullmatch(text) is not None


def kind_of(address: str) -> str:
    return address.rpartition(".")[2]


def place_of(address: str) -> str:
    return address.rpartition(".")[0]


def in_round(number: int) -> str:
    return f"round{number}."


def in_class(prefix: str, index: int, scores: int) -> str:
    """A model with a single score needs no class in its addresses."""
    return f"{prefix}class{index + 1}." if scores > 1 else prefix


def of_row(prefix: str, number: int, kind: str) -> str:
    return f"{prefix}row{number}.{kind}"


def of_candidate(node: str, number: int, kind: str) -> str:
    return f"{node}.candidate{number}.{kind}"


@lru_cache(maxsize=4096)
def number_in(address: str, place: str) -> int | None:
    """The number of the round, class, row or other place that the address names, if it does."""
    found = re.search(rf"(?:^|\.){place}(\d+)\.", address)
    return int(found[1]) if found else None
