"""Plain text into lines, without ever cutting a number."""

import re
from collections.abc import Callable, Iterator

from tracer.writers.characters import display_width

# A space that holds a short formula together. `visible` keeps users' text from containing it.
GLUE = "\0"

# Ever more desperate ways to cut a word: at glue, after punctuation, anywhere outside a number.
_CUTS = (
    re.compile(f"[^{GLUE}]+{GLUE}*|{GLUE}+"),
    re.compile(r"[^,_]+[,_]*|[,_]+"),
    re.compile(r"[-−]?\d{1,20}(?:[./]\d{1,20})?|."),
)
# Chinese and Japanese may break between any two characters, but for their punctuation.
_FIRST_WIDE = "\u2e80"
_WIDE = f"[{_FIRST_WIDE}-\u9fff\uff01-\uff60]"
_OPENS, _CLOSES = f"(\\[{{（【《「『“‘ {GLUE}", f")\\]}}）】》」』”’，。、；：？！…—,.;:?!% {GLUE}"
# Slow to compile, so that waits for the first such character.
_BETWEEN_WIDE = f"(?:(?<={_WIDE})|(?={_WIDE}))(?<=[^{_OPENS}])(?=[^{_CLOSES}])"
_SHORT_LIST = re.compile(r"\[[\d.,/ ]{1,16}\]")


def with_lists_glued(text: str, glue: str) -> str:
    """Keeps a line from breaking inside a short list of figures, such as [3, 2]."""
    return _SHORT_LIST.sub(lambda found: found[0].replace(" ", glue), text)


def wrap(text: str, width: float, measure: Callable[[str], float] = display_width) -> list[str]:
    """At least one line. Only a number longer than the width can stick out."""
    if measure(text) <= width:
        return [text.replace(GLUE, " ")]
    lines = [""]
    for word in words_of(text):
        for part in word_parts(word, width, measure):
            if lines[-1] and measure((lines[-1] + part).rstrip(" " + GLUE)) > width:
                lines.append("")
            lines[-1] += part
    return [line.replace(GLUE, " ").rstrip() for line in lines]


def words_of(text: str) -> list[str]:
    """What a line may break between, each with the spaces that follow it."""
    return [word for run in re.findall(r"[^ ]+ *", text) for word in unspaced_words(run)]


def unspaced_words(run: str) -> list[str]:
    return [run] if max(run, default="") < _FIRST_WIDE else re.split(_BETWEEN_WIDE, run)


def word_parts(
    word: str, width: float, measure: Callable[[str], float], cut: int = 0
) -> Iterator[str]:
    """The word itself if it fits, or else the pieces that a line may break between."""
    if cut == len(_CUTS) or measure(word.rstrip(" " + GLUE)) <= width:
        yield word
    else:
        for part in _CUTS[cut].findall(word):
            yield from word_parts(part, width, measure, cut + 1)
