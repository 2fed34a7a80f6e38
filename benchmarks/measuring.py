"""Timing and weighing a piece of work."""

import gc
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

Work: TypeAlias = Callable[[], object]
# Does the work once, and gives the seconds that it took.
Timer: TypeAlias = Callable[[], float]

_ROOT = Path(__file__).parent.parent


def in_process(work: Work) -> Timer:
    """Processor time, which other programs on the machine disturb least."""

    def seconds() -> float:
        gc.collect()
        start = time.process_time()
        work()
        return time.process_time() - start

    return seconds


def in_new_python(*arguments: str) -> Timer:
    return in_new_process(sys.executable, *arguments)


def in_new_process(*command: str) -> Timer:
    """Time by the clock, from starting the program to its exit."""

    def seconds() -> float:
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, cwd=_ROOT)
        return time.perf_counter() - start

    return seconds


def best_of(repeats: int, *timers: Timer) -> list[float]:
    """Each one's least time. They take turns, so that a slow spell falls on all alike."""
    turns = [[timer() for timer in timers] for _ in range(repeats)]
    return [min(times) for times in zip(*turns, strict=True)]


def megabytes_held(work: Work) -> float:
    """The memory that the work's result keeps in use."""
    gc.collect()
    tracemalloc.start()
    result = work()
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del result
    return held / 1e6
