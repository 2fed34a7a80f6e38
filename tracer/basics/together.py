"""Changing several files at once: all of them, or none."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tracer.basics import files
from tracer.basics.errors import TracerError

_WRITERS = 8


def write_together(
    contents: Mapping[Path, bytes | None], inputs: Iterable[files.FilePath] = ()
) -> None:
    """None removes a file. After a failure or Ctrl-C, every file and folder is as it was.

    All the writing goes into drafts, which then take their places by renaming alone.
    """
    sources = list(inputs)
    for path in contents:
        files.check_destination(path, sources)
    # A link is written through, but it is the link that is removed.
    places = {
        path: path.absolute() if content is None else Path(os.path.realpath(path))
        for path, content in contents.items()
    }
    drafts = {path: files.draft_beside(place) for path, place in places.items()}
    former = {path: files.draft_beside(place) for path, place in places.items()}

    def prepare(path: Path) -> None:
        if (content := contents[path]) is not None:
            with _failure_named(path):
                files.write_draft(drafts[path], places[path], content)

    folders = {place.parent for place in places.values()}
    with ExitStack() as undo:
        # Each undoing is noted before its deed, since Ctrl-C may fall between the two.
        for folder in sorted({f for own in folders for f in (own, *own.parents)}):
            with _failure_named(folder):
                if not folder.is_dir():
                    undo.callback(_remove_if_empty, folder)
                    folder.mkdir()
        undo.callback(_remove, drafts.values())
        # Each file waits for the disk, and they may as well wait together.
        pool = ThreadPoolExecutor(_WRITERS)
        undo.callback(pool.shutdown, cancel_futures=True)
        list(pool.map(prepare, contents))
        pool.shutdown()
        for path, place in places.items():
            with _failure_named(path):
                if place.exists():
                    undo.callback(_put_back, former[path], place)
                    os.replace(place, former[path])
                else:
                    undo.callback(_remove, [place])
                if contents[path] is not None:
                    os.replace(drafts[path], place)
        undo.pop_all()
    _remove(former.values())
    for folder in {place.parent for path, place in places.items() if contents[path] is None}:
        _remove_if_empty(folder)


@contextmanager
def _failure_named(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        reason = files.reason_for(error)
        raise TracerError(f"Cannot write {path}: {reason}. Nothing was changed.") from None


def _put_back(former: Path, place: Path) -> None:
    if former.exists():
        shutil.move(former, place)


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
