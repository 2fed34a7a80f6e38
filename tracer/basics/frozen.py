"""Frozen dataclasses that are quick to define."""

from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from typing import Any, ClassVar, NoReturn, dataclass_transform


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
class Frozen:
    """A subclass is as if marked `@dataclass(frozen=True, eq=False)`, so `replace` copies it.

    That decorator compiles methods for each class, which would take a tenth of a short run. These
    are shared. A plain record is a `Struct`: this is for one that caches, or that is extended.
    """

    _by_position: ClassVar[tuple[str, ...]]
    _names: ClassVar[frozenset[str]]
    _defaults: ClassVar[dict[str, Any]]
    _factories: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        # With no docstring, a dataclass makes one from its signature, slowly.
        cls.__doc__ = cls.__doc__ or cls.__name__
        own = fields(dataclass(init=False, repr=False, eq=False)(cls))  # type: ignore[arg-type]
        cls._by_position = tuple(each.name for each in own if not each.kw_only)
        cls._names = frozenset(each.name for each in own)
        cls._defaults = {each.name: each.default for each in own if each.default is not MISSING}
        cls._factories = {
            each.name: each.default_factory for each in own if each.default_factory is not MISSING
        }

    def __init__(self, *values: Any, **named: Any) -> None:
        state = vars(self)
        state.update(self._defaults)
        for name, make in self._factories.items():
            state[name] = make()
        state.update(zip(self._by_position[: len(values)], values, strict=True), **named)
        if state.keys() != self._names:
            wrong = ", ".join(sorted(state.keys() ^ self._names))
            raise TypeError(f"{type(self).__name__} has missing or unknown fields: {wrong}")

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")
