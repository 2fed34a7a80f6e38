"""Modules that few runs need, and so that are imported only once something in them is used."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any


class _Deferred(ModuleType):
    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self.__name__), name)


def defer(package: str, *modules: str) -> None:
    """For a package's `__init__`. `from package import module` then gives a stand-in for it.

    `from package.module import name` still imports the module at once.
    """
    for module in modules:
        setattr(sys.modules[package], module, _Deferred(f"{package}.{module}"))
