"""The command that gives the same solution."""

import shlex
from collections.abc import Iterator

from tracer.registry import ALGORITHMS
from tracer.settings.declared import DECLARATIONS
from tracer.settings.kinds import NAMES
from web.playground.solving import Job


def command_of(job: Job) -> str:
    return shlex.join(["tracer", job.algorithm, *_words(job)])


def _words(job: Job) -> Iterator[str]:
    values = {"data": job.data, "target": job.target, **job.flags}
    given = {name: _texts(name, value) for name, value in values.items() if value is not None}
    arguments = given.pop(ALGORITHMS[job.algorithm].argument, [])
    is_like_a_flag = any(argument.startswith("-") for argument in arguments)
    yield from () if is_like_a_flag else arguments
    for name, texts in given.items():
        for text in texts:
            yield from ("--" + name.replace("_", "-"), text)
    yield from ("--", *arguments) if is_like_a_flag else ()


def _texts(name: str, value: str | tuple[str, ...]) -> list[str]:
    if isinstance(value, str):
        return [value]
    can_join = DECLARATIONS[name].kind is NAMES and not any("," in text for text in value)
    return [",".join(value)] if can_join else list(value)
