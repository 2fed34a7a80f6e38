"""A short run of every algorithm, from the examples in its own help."""

import re
import shlex
from functools import cache
from unittest.mock import patch

from tracer.cli import tracing
from tracer.cli.commands import run
from tracer.registry import ALGORITHMS
from tracer.views.trace import Trace

_FILE = re.compile(r"\w\.[a-z]{2,4}\b")
_WITHOUT_FILES = {
    "apply": ["Outlook\n  Sunny: No\n  Overcast: Yes\n  Rain: ?\n", "--data", "weather"]
}


def one_of_each_kind(names):
    """The first round's, node's or row's stands for the others."""
    kinds = {}
    for name in names:
        kinds.setdefault(re.sub(r"\.?\d+", "", name), name)
    return list(kinds.values())


@cache
def example_trace(name):
    """From its first example that needs no file, so that a new algorithm is covered unasked."""
    algorithm = ALGORITHMS[name]
    examples = (shlex.split(one) for one in algorithm.examples if not _FILE.search(one))
    words = _WITHOUT_FILES.get(name) or next(examples)
    with patch.object(tracing, "_print") as printing:
        run([name, *words, *(["--show-rounds", "1"] if algorithm.takes("show_rounds") else [])])
    return Trace(printing.call_args.args[0])
