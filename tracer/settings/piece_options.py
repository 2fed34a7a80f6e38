"""The options of a piece, and the settings that name pieces."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from tracer.basics.errors import TracerError, blaming, require_known
from tracer.settings import kinds
from tracer.settings.kinds import Kind


class Options(NamedTuple):
    """A column is its header, or its place counting from 1. `blank` may list columns."""

    columns: tuple[str | int, ...] | None = None
    rows: tuple[int, ...] | None = None
    top: int | None = None
    after: int | None = None
    blank: tuple[str | int, ...] | bool = False
    digits: Mapping[str, int] | None = None


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _columns(value: Any) -> tuple[str | int, ...]:
    columns = tuple(c if isinstance(c, str) else kinds.whole(1).read(c) for c in _listed(value))
    if not columns:
        raise ValueError
    return columns


_COLUMNS = Kind("a list of headers, or of column numbers counting from 1", "", _columns)
_KINDS = {
    "columns": _COLUMNS,
    "rows": kinds.ROW_LIST._replace(
        read=lambda value: kinds.ROW_LIST.read(value if isinstance(value, str) else _listed(value))
    ),
    "top": kinds.whole(1),
    "after": kinds.whole(0),
    "blank": kinds.either(kinds.SWITCH, _COLUMNS),
    "digits": kinds.DIGITS,
}


def read_options(written: Mapping[str, Any]) -> Options:
    options = {}
    for name, value in written.items():
        require_known("A piece", "option", name, _KINDS)
        try:
            if value is not None:
                options[name] = _KINDS[name].read(value)
        except (TypeError, ValueError) as error:
            if isinstance(error, TracerError):
                raise
            raise TracerError(f"{name} must be {_KINDS[name].expects}, not {value!r}.") from None
    return Options(**options)


def _named_pieces(value: Any) -> dict[str, dict[str, Any]]:
    """A table of names. A flag gives one line of it."""
    if not isinstance(value, Mapping):
        import tomllib

        value = tomllib.loads("\n".join(_listed(value)))
    return {str(name): _named_piece(str(name), entry) for name, entry in value.items()}


def _named_piece(name: str, entry: Any) -> dict[str, Any]:
    if not name or name != name.strip() or set(name) & set(",*"):
        raise TracerError(f'A piece can\'t be named "{name}". Use no comma, * or outer space.')
    options = {"piece": entry} if isinstance(entry, str) else entry
    if not isinstance(options, Mapping) or not isinstance(options.get("piece"), str):
        raise TracerError(
            f'Under pieces, "{name}" must say which piece it is, as in '
            '{ piece = "root.candidates", top = 3 }. Put a name that has a dot in quotes.'
        )
    with blaming(f'Under pieces, "{name}":'):
        read = read_options({key: value for key, value in options.items() if key != "piece"})
    chosen = {key: value for key, value in read._asdict().items() if key in options}
    return {"piece": options["piece"], **{k: v for k, v in chosen.items() if v is not None}}


def _patterns(value: Any) -> tuple[str, ...]:
    names = tuple(n.strip() for item in _listed(value) for n in kinds.NAME.read(item).split(","))
    if not (names and all(names)):
        raise ValueError
    return names


NAMED_PIECES = Kind(
    'names for pieces, such as best = { piece = "root.candidates", top = 3 }',
    "NAME={...}",
    _named_pieces,
    is_repeatable=True,
)
PATTERNS = Kind("names of pieces, such as data,round*.tree", "PIECES", _patterns, True)
