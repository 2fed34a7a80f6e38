"""Choices where there is no drop-down list: a name is typed, and a split has a letter."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count, product
from string import ascii_uppercase

from tracer.basics.sentences import _, alternatives
from tracer.coursework.online.forms import QuizPart
from tracer.coursework.online.gaps import ChoiceGap
from tracer.document.blocks import Block, Bullets, Code, Styled
from tracer.document.plain import paragraph
from tracer.writers.characters import visible

_ON_A_KEYBOARD = str.maketrans({"−": "-", "≤": "<=", "≥": ">=", "≠": "!=", "∈": "in"})


def letters_for(part: QuizPart) -> dict[str, str]:
    """One list serves the whole part."""
    gaps = filter(_needs_letters, _choice_gaps(part))
    texts = dict.fromkeys(choice.text for gap in gaps for choice in gap.choices)
    letters = ("".join(k) for size in count(1) for k in product(ascii_uppercase, repeat=size))
    return dict(zip(texts, letters, strict=False))


def key_to_choices(part: QuizPart) -> Iterator[Block]:
    if letters := letters_for(part):
        yield paragraph(_("Where the answer is one of these, type its letter:"))
        yield Bullets(tuple((Styled(k, is_bold=True), ": ", text) for text, k in letters.items()))
    typed = (gap for gap in _choice_gaps(part) if not _needs_letters(gap))
    lists = {tuple(choice.text for choice in gap.choices): gap.is_for_class for gap in typed}
    for names, is_for_class in lists.items():
        said = _("Type a class as {names}.") if is_for_class else _("The choices are {names}.")
        listed = alternatives(Code(_spellings(name)[0]) for name in names)
        yield paragraph(said.filled(names=listed))


def right_picks(gap: ChoiceGap, letters: Mapping[str, str]) -> list[str]:
    """A lettered choice may be typed out too, unless that could mean another."""
    right = [choice.text for choice in gap.choices if choice.is_right]
    spelt = [spelling for text in right for spelling in _spellings(text)]
    if not _needs_letters(gap):
        return spelt
    meanings = _meanings(gap) + Counter(map(str.casefold, letters.values()))
    clear = (spelling for spelling in spelt if meanings[spelling.casefold()] == 1)
    return [*(letters[text] for text in right), *clear]


def _choice_gaps(part: QuizPart) -> list[ChoiceGap]:
    return [asked.gap for asked in part.asked.values() if isinstance(asked.gap, ChoiceGap)]


def _needs_letters(gap: ChoiceGap) -> bool:
    """Nobody should have to type a test to the very space, and capitals tell no names apart."""
    has_tests = not gap.is_for_class and any(" " in choice.text for choice in gap.choices)
    return has_tests or max(_meanings(gap).values()) > 1


def _meanings(gap: ChoiceGap) -> Counter[str]:
    return Counter(text.casefold() for choice in gap.choices for text in _spellings(choice.text))


def _spellings(text: str) -> list[str]:
    """The class +1 may be typed as 1."""
    spellings = text.translate(_ON_A_KEYBOARD), text, "1" if text == "+1" else text
    return list(dict.fromkeys(map(visible, spellings)))
