"""The `tracer` command. However it ends, a user sees at most a line or two, never a traceback."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from tracer.basics.errors import TracerError

_OBJECTS_BETWEEN_SEARCHES = 200_000
_REFUSED = 2
# What a shell reports of a program that these signals end.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    # Starting numpy's threads can take a fifth of a short run, and trees have no use for them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Searching all that was imported for garbage, on the way and at exit, takes another sixth.
    gc.set_threshold(_OBJECTS_BETWEEN_SEARCHES)
    atexit.register(gc.freeze)
    status, complaint = _outcome(sys.argv[1:] if arguments is None else arguments)
    # Only now that the error is let go has an unfinished count of rounds been wiped.
    if complaint:
        _report(f"Error: {complaint}")
    sys.exit(status)


def _report(message: str) -> None:
    from tracer.cli.console import report

    report(message)


def _outcome(arguments: Sequence[str]) -> tuple[int, str]:
    try:
        # Imported here, so that Ctrl-C is quiet during the imports too.
        from tracer.basics.warning import warnings_sent_to
        from tracer.cli.commands import run

        with warnings_sent_to(lambda message: _report(f"Warning: {message}")):
            run(arguments)
    except TracerError as error:
        return _REFUSED, str(error)
    except MemoryError:
        return _REFUSED, "There is not enough memory. Use fewer rows or trees, or show less."
    except KeyboardInterrupt:
        return _INTERRUPTED, ""
    except BrokenPipeError:
        _discard_output()
        return _PIPE_CLOSED, ""
    except OSError as error:
        _discard_output()
        return _REFUSED, f"Cannot write the output: {(error.strerror or str(error)).lower()}."
    return 0, ""


def _discard_output() -> None:
    """Or Python would try again to write what is left as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
