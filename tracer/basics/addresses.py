"""Names of figures, such as round1.class2.root.1.value.

An address is a path of places, from the widest in, and ends with the kind of figure. Without a
kind it names the place itself: a round, a tree, a node or a row. It is text only where a user types
it and in stored files. Everything in it counts from 1, and 0 stands for no such place.
"""

import re
from functools import lru_cache
from typing import Self

from msgspec import Struct, structs

from tracer.basics.kinds import Kind

_NUMBER = r"[1-9][0-9]{0,8}"
# The places of which an address names at most one, outside a tree.
_INNER = ("row", "new", "validation", "feature", "subtree")
# Places that only some families have, as in member2.alpha.
PARTS = (
    *("criterion", "node", "split", "branch", "size", "case", "wrong"),
    *("learner", "actual", "predicted", "from", "to", "with"),
)
# These come first, and name one of a run's own models. There is one meta, which has no number.
_MODELS = ("member", "fold", "meta")
# Only typed addresses need these two, so they are not compiled at every start.
_PART = rf"({'|'.join((*PARTS, *_MODELS))})({_NUMBER})?\."
_PLACE = (
    rf"(?P<model>meta\.|member{_NUMBER}\.(?:fold{_NUMBER}\.)?)?"
    rf"(?:round(?P<round>{_NUMBER})\.)?(?:class(?P<score>{_NUMBER})\.)?"
    rf"(?P<parts>(?:(?:{'|'.join(PARTS)}){_NUMBER}\.)*)"
    rf"(?:root(?P<path>(?:\.{_NUMBER})*)\."
    rf"(?:candidate(?P<candidate>{_NUMBER})\.(?P<branch>branch{_NUMBER}\.)?)?"
    + "".join(rf"|{name}(?P<{name}>{_NUMBER})\." for name in _INNER)
    + ")?"
)
_KINDS = {kind.word: kind for kind in Kind if kind is not Kind.PRUNING_ALPHA}
_KINDS_IN_TREE = _KINDS | {Kind.PRUNING_ALPHA.word: Kind.PRUNING_ALPHA}


class Address(Struct, frozen=True, gc=False):
    """`score` is the class whose tree is meant, where each class has its own.

    `path` has the branches from the root, and is None outside a tree. `new` is a row to predict,
    `validation` one that validates, and `subtree` one of the pruning sequence. `parts` are a
    family's own places, each as its word and its number.
    """

    round: int = 0
    score: int = 0
    path: tuple[int, ...] | None = None
    candidate: int = 0
    row: int = 0
    new: int = 0
    feature: int = 0
    validation: int = 0
    subtree: int = 0
    kind: Kind | None = None
    parts: tuple[tuple[str, int], ...] = ()

    def __str__(self) -> str:
        return self.named(self.kind.word if self.kind else "")

    def named(self, word: str) -> str:
        """The name of something at this place, such as the piece round1.tree."""
        return _name(self, word)

    def of(self, kind: Kind | None) -> Self:
        """The figure of this kind at the same place."""
        return structs.replace(self, kind=kind)

    def of_row(self, number: int, kind: Kind) -> Self:
        return structs.replace(self, row=number, kind=kind)

    def of_candidate(self, number: int, kind: Kind) -> Self:
        return structs.replace(self, candidate=number, kind=kind)

    def within(self, word: str, number: int) -> Self:
        """One of the `PARTS` of this place."""
        return structs.replace(self, parts=(*self.parts, (word, number)))

    def part(self, word: str) -> int:
        return dict(self.parts).get(word, 0)

    def under(self, model: "Address") -> Self:
        """The same place in this model. Under `RUN`, it is what that model itself calls it."""
        return structs.replace(self, parts=(*model.parts, *self.parts[len(self.model.parts) :]))

    def in_class(self, index: int, scores: int) -> Self:
        """`index` counts from 0. A model with a single score needs no class in its addresses."""
        return structs.replace(self, score=index + 1) if scores > 1 else self

    def at(self, path: tuple[int, ...]) -> "Address":
        """A node of the same tree."""
        return Address(self.round, self.score, path)

    def child(self, number: int) -> "Address":
        return self.at((*(self.path or ()), number))

    @property
    def place(self) -> Self:
        return self.of(None)

    @property
    def tree(self) -> "Address":
        return Address(self.round, self.score)

    @property
    def root(self) -> "Address":
        return self.at(())

    @property
    def node(self) -> "Address":
        """The node that a figure or a candidate belongs to."""
        return Address(self.round, self.score, self.path)

    @property
    def parent(self) -> "Address | None":
        return self.at(self.path[:-1]) if self.path else None

    @property
    def model(self) -> "Address":
        """The member or the meta-learner that the address is of, or else `RUN`."""
        return Address(parts=tuple(part for part in self.parts if part[0] in _MODELS))

    @property
    def is_in_model(self) -> bool:
        """Whether it is a step in the fitting of that model."""
        is_a_step = self.round or self.is_in_tree or self.kind is Kind.INIT
        return bool(self.parts and is_a_step and self.model.parts)

    @property
    def is_in_tree(self) -> bool:
        return self.path is not None

    @property
    def is_node(self) -> bool:
        return self.is_in_tree and not (self.candidate or self.kind)


# The place of what belongs to no round: the start, a single tree, and the finished model.
RUN = Address()


@lru_cache(4096)
def _name(place: Address, word: str) -> str:
    model = place.model.parts
    # A candidate's branch follows it. Other parts come before a tree.
    own = place.parts[len(model) :]
    before, after = ((), own) if place.candidate else (own, ())
    outer = *model, ("round", place.round), ("class", place.score), *before
    inner = *((name, getattr(place, name)) for name in ("candidate", *_INNER)), *after
    parts = [
        *(name if name == "meta" else f"{name}{number}" for name, number in outer if number),
        *(() if place.path is None else ("root", *map(str, place.path))),
        *(f"{name}{number}" for name, number in inner if number),
        word,
    ]
    return ".".join(filter(None, parts))


def read_place(text: str) -> tuple[Address, str]:
    """The place that a typed name begins with, and the rest. Capitals and spaces don't count.

    Figures, pieces and questions are all named in this way: round1.alpha, round1.tree.
    """
    tidied = "".join(text.lower().split())
    found = re.match(_PLACE, tidied + ".")
    assert found
    numbers = {name: int(n) for name, n in found.groupdict().items() if n and n.isdigit()}
    named = re.findall(_PART, (found["model"] or "") + found["parts"] + (found["branch"] or ""))
    parts = tuple((word, int(number or 1)) for word, number in named)
    path = None if found["path"] is None else tuple(map(int, found["path"].split(".")[1:]))
    return Address(path=path, kind=None, parts=parts, **numbers), tidied[found.end() :]


def read_address(text: str) -> Address | None:
    """The figure or the node that the text names, or None if it has the form of neither."""
    place, word = read_place(text)
    if place.is_node and not word:
        return place
    kind = (_KINDS_IN_TREE if place.is_in_tree else _KINDS).get(word)
    return place.of(kind) if kind else None
