"""Errors that may end up in a student's feedback, and so are marked for translation."""

from collections.abc import Iterable

from tracer.basics.errors import TracerError
from tracer.basics.sentences import Sentence, _, in_english, separated

_NAMES_LISTED = 12


class WordedError(TracerError):
    """Its message is English, like that of any error. `for_student` has it in their language.

    `advice` is for the teacher alone.
    """

    def __init__(self, said: Sentence | str, advice: str = "") -> None:
        super().__init__(f"{in_english(said)} {advice}".rstrip())
        self.said = said


def for_student(error: TracerError) -> str:
    return str(error.said if isinstance(error, WordedError) else error)


def suggestion(word: str, known: Iterable[str]) -> Sentence:
    """Offers the closest known name, or else lists the first few."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    if closest := get_close_matches(word.casefold(), by_folded, n=1):
        return _('Did you mean "{name}"?', name=by_folded[closest[0]])
    names = list(by_folded.values())
    said = _("Choose from: {names}, ...") if names[_NAMES_LISTED:] else _("Choose from: {names}.")
    return said.filled(names=separated(names[:_NAMES_LISTED]) if names else "")
