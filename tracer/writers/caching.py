"""A cache for what is set again and again, such as the tables that a class's sheets share."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from tracer.basics.sentences import catalogue

_Function = TypeVar("_Function", bound=Callable[..., Any])


def cached(size: int) -> Callable[[_Function], _Function]:
    """Like `lru_cache`, but for each language: a formula may hold words of ours, such as "if"."""

    def decorate(function: _Function) -> _Function:
        @lru_cache(maxsize=size)
        def in_language(_: object, arguments: tuple[Hashable, ...]) -> Any:
            return function(*arguments)

        @wraps(function)
        def call(*arguments: Hashable) -> Any:
            return in_language(catalogue.get(), arguments)

        return cast(_Function, call)

    return decorate
