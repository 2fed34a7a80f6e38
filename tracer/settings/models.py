"""Models that are settings of another: the members of a stack, and its meta-learner.

A model is a table with an `algorithm` and that algorithm's settings, or the same as text:
tree:max_depth=1,features=a,b. Its settings are kept as written, and read when it is fitted.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from tracer.basics import limits
from tracer.basics.errors import TracerError, did_you_mean
from tracer.registry import ALGORITHMS
from tracer.settings.kinds import Kind, list_of, whole

LINEAR = "linear"
LEARNERS = tuple(name for name, algorithm in ALGORITHMS.items() if algorithm.grows_trees)
# A value may hold commas and semicolons, so only what follows one shows that it ends there.
_NEXT_SETTING = re.compile(r"[\s,:]+(?=[a-z_-]+=)")
_NEXT_MODEL = re.compile(rf";\s*(?=(?:{'|'.join(LEARNERS)})\b)")
_COUNTS = list_of(whole(1, limits.MEMBERS), f"whole numbers from 1 to {limits.MEMBERS:,}")
_EXAMPLE = '"tree:max_depth=1"'


def read_model(value: Any) -> dict[str, Any]:
    if isinstance(value, str):
        name, *pairs = _NEXT_SETTING.split(value.strip())
        parts = (pair.partition("=") for pair in pairs)
        value = {"algorithm": name} | {key.replace("-", "_"): text for key, _, text in parts}
    if not isinstance(value, Mapping):
        raise TypeError
    if (name := str(value.get("algorithm", ""))) not in LEARNERS:
        raise TracerError(
            f'A model starts with its algorithm, as in {_EXAMPLE} or algorithm = "tree", and '
            f'"{name[:60]}" is none that can be stacked. {did_you_mean(name, LEARNERS)}'
        )
    return dict(value)


def _members(value: Any) -> tuple[Any, ...]:
    is_list = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    items = list(value) if is_list else [value]
    if not any(isinstance(item, Mapping) or str(item).strip()[:1].isalpha() for item in items):
        return tuple(_COUNTS.read(items))
    lists = (_NEXT_MODEL.split(item) if isinstance(item, str) else [item] for item in items)
    return tuple(read_model(model) for models in lists for model in models)


def _meta(value: Any) -> Any:
    return LINEAR if value in (LINEAR, {"algorithm": LINEAR}) else read_model(value)


MEMBERS = Kind(f"models such as {_EXAMPLE}, or {_COUNTS.expects}", "MODEL|N,N", _members, True)
META = Kind(f"linear, or a model such as {_EXAMPLE}", "linear|MODEL", _meta)
