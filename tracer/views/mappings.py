"""The settings and the figures of a run, to read."""

from collections.abc import Iterator, Mapping
from copy import copy
from typing import Any

from tracer.basics.addresses import read_address
from tracer.settings.declared import DECLARATIONS, Settings
from tracer.settings.resolve import applies
from tracer.steps.figures import Figures


class SettingsView(Mapping[str, Any]):
    """The settings that apply to the algorithm, as keys and as attributes."""

    __slots__ = ("_values",)

    def __init__(self, settings: Settings) -> None:
        names = (name for name in DECLARATIONS if applies(name, settings.algorithm.name))
        self._values = {name: getattr(settings, name) for name in names}

    def __getitem__(self, name: str) -> Any:
        value = self._values[name]
        return copy(value) if isinstance(value, dict | list) else value

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __getattr__(self, name: str) -> Any:
        if name not in DECLARATIONS or name not in self:
            raise AttributeError(f'This run has no setting "{name}".')
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        return repr(self._values)


class FiguresView(Mapping[str, Any]):
    """Every figure by its address, with none of the engine's other ways in."""

    def __init__(self, figures: Figures) -> None:
        self._figures = figures

    def __getitem__(self, address: str) -> Any:
        typed = read_address(address) if isinstance(address, str) else None
        if typed is None or str(typed) != address or typed not in self._figures:
            raise KeyError(address)
        return self._figures.as_typed(typed)

    def __iter__(self) -> Iterator[str]:
        return map(str, self._figures)

    def __len__(self) -> int:
        return len(self._figures)

    def __repr__(self) -> str:
        return repr(self._figures)
