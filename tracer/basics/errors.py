"""The one error that users can cause, and help in wording it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class TracerError(ValueError):
    """Something in the data, the settings or a file is wrong. The message says how to mend it."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    # Imported late, so that this module, which the command needs first, costs nothing.
    from tracer.basics.sentences import in_english
    from tracer.basics.student_errors import suggestion

    return in_english(suggestion(word, known))


def counted(count: int, one: str, many: str = "") -> str:
    """For an error, a warning or a repr, which are English whatever the language of the working."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def require_known(owner: str, noun: str, name: object, known: Iterable[str]) -> None:
    if name not in (names := list(known)):
        raise TracerError(f'{owner} has no {noun} "{name}". {did_you_mean(str(name), names)}')


@contextmanager
def blaming(opening: str) -> Iterator[None]:
    """Meanwhile, any error opens with these words, which say where it arose."""
    try:
        yield
    except TracerError as error:
        raise TracerError(f"{opening} {error}") from None
