"""The one error that users can cause, and help in wording it."""

from collections.abc import Iterable


class TracerError(ValueError):
    """Something in the data, the settings or a file is wrong. The message says how to mend it."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the closest known name, or else lists the first few."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    closest = get_close_matches(word.casefold(), by_folded, n=1)
    if closest:
        return f'Did you mean "{by_folded[closest[0]]}"?'
    names = list(by_folded.values())
    return f"Choose from: {', '.join(names[:12])}{', ...' if len(names) > 12 else '.'}"


def require_known(owner: str, noun: str, name: object, known: Iterable[str]) -> None:
    if name not in (names := list(known)):
        raise TracerError(f'{owner} has no {noun} "{name}". {did_you_mean(str(name), names)}')
