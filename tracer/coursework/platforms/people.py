"""Telling whether a roster, a gradebook and a download speak of the same person."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field
from functools import cached_property

from tracer.basics.frozen import Frozen
from tracer.data.table import likeness

# The kinds of ID, with those that a student knows best first. `number` is any that a teacher
# keeps, and Moodle's `participant` changes from one assignment to the next.
ID_KINDS = ("number", "username", "canvas", "email", "participant")
_LASTING = ("canvas", "username", "email")


class Person(Frozen):
    name: str
    ids: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def spellings(self) -> frozenset[str]:
        """Run together as Canvas does, starting from each word, since a surname may come first."""
        words = words_of(self.name)
        return frozenset("".join(words[at:] + words[:at]) for at in range(len(words)))

    @cached_property
    def known_as(self) -> frozenset[str]:
        """The IDs that another list may have under another heading."""
        ids = {value.casefold() for kind, value in self.ids.items() if kind != "participant"}
        return frozenset(ids | {value.partition("@")[0] for value in ids})

    @property
    def described(self) -> str:
        """With an ID, if there is one."""
        known = (f"{self.name} ({self.ids[kind]})" for kind in ID_KINDS if kind in self.ids)
        return next(known, self.name)

    def agrees_on(self, other: "Person", kind: str) -> bool | None:
        """None if either lacks that kind of ID."""
        if kind not in self.ids or kind not in other.ids:
            return None
        return self.ids[kind].casefold() == other.ids[kind].casefold()

    def is_surely(self, other: "Person") -> bool:
        return any(self.agrees_on(other, kind) for kind in _LASTING) and not self.is_not(other)

    def is_not(self, other: "Person") -> bool:
        return any(self.agrees_on(other, kind) is False for kind in _LASTING)


def candidates(person: Person, people: Sequence[Person]) -> list[int]:
    """The positions of those who may be this person. More than one means that nobody can tell."""
    named = [at for at, other in enumerate(people) if person.spellings & other.spellings]
    for kind in (*_LASTING, "participant"):
        if found := [at for at, other in enumerate(people) if person.agrees_on(other, kind)]:
            if kind in _LASTING or not named:
                return found
            # Under another's name, a participant's number is that of some other assignment.
            return [at for at in found if at in named] or [*found, *named]
    possible = [at for at, other in enumerate(people) if not person.is_not(other)]
    numbered = [at for at in possible if person.known_as & people[at].known_as]
    named = [at for at in named if at in possible]
    if numbered:
        return [at for at in numbered if at in named] or [*numbered, *named]
    return [at for at in named if likeness(people[at].name) == likeness(person.name)] or named


def named_in(text: str, names: Sequence[Iterable[str]]) -> list[int]:
    """The positions of those with a name whose words are all in the text, in any order."""
    words = words_of(text)
    counted, joined = Counter(words), f" {' '.join(words)} "
    held = [
        (at, own)
        for at, spellings in enumerate(names)
        for own in map(words_of, spellings)
        if own and own[0] in counted and Counter(own) <= counted
    ]
    fullest = [(at, own) for at, own in held if not any(Counter(own) < Counter(o) for _, o in held)]
    in_order = [(at, own) for at, own in fullest if f" {' '.join(own)} " in joined]
    return sorted({at for at, _ in in_order or fullest})


def words_of(text: str) -> list[str]:
    """Latin letters lose their marks. Other scripts stay, as two names may be romanised alike."""
    if not text.isascii():
        from anyascii import anyascii

        letters = unicodedata.normalize("NFKC", text)
        text = "".join(anyascii(char) if _is_latin(char) else char for char in letters)
    return "".join(char if _is_of_a_word(char) else " " for char in text.casefold()).split()


def plain_words(text: str) -> str:
    """In small ASCII letters and digits, with hyphens between the words."""
    from anyascii import anyascii

    return "-".join(re.findall(r"[a-z0-9]+", anyascii(" ".join(words_of(text))).lower()))


def _is_latin(char: str) -> bool:
    return unicodedata.name(char, "").startswith(("LATIN", "COMBINING"))


def _is_of_a_word(char: str) -> bool:
    return unicodedata.category(char)[0] in "LMN"
