"""Reading files within the size limit, and writing them whole or not at all."""

import math
import os
import re
import shutil
import stat
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import TypeAlias

from tracer.basics import limits
from tracer.basics.errors import TracerError

FilePath: TypeAlias = str | os.PathLike[str]

STANDARD_INPUT = "-"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_OPEN_STREAM = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/\w+/fd/\d+")
_CHUNK_BYTES = 1 << 20


def name_of(path: FilePath) -> str:
    """What messages call a file."""
    return "standard input" if path == STANDARD_INPUT else os.fspath(path)


def read_bytes(path: FilePath) -> bytes:
    """All of a file, or of standard input for "-"."""
    is_piped = path == STANDARD_INPUT
    content = bytearray()
    try:
        with nullcontext(sys.stdin.buffer) if is_piped else open(path, "rb") as stream:
            size = 0 if is_piped else os.path.getsize(path)
            # A pipe has no size to ask for, and may never end.
            while size <= limits.FILE_BYTES and (chunk := stream.read(_CHUNK_BYTES)):
                content += chunk
                size = max(size, len(content))
    except (OSError, ValueError) as error:
        raise TracerError(f"Cannot read {name_of(path)}: {_reason(error)}.") from None
    if size > limits.FILE_BYTES:
        raise TracerError(
            f"Cannot read {name_of(path)}: it is past the limit of {limits.FILE_BYTES / 1e6:g} MB."
        )
    return bytes(content)


def read_text(path: FilePath) -> str:
    return decode(read_bytes(path), name_of(path))


def decode(content: bytes, name: str) -> str:
    """The text of a file in UTF-8, UTF-16 or cp1252, with \\n ending its lines."""
    from charset_normalizer import from_bytes

    # Tables look like noise to a reader of prose, so its scores are set aside: they would rule
    # out short cp1252 files, and rank "â‰¤5" above "≤5".
    matches = from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        raise TracerError(f"Cannot read {name}: it is not text. Save it as UTF-8.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


def write_file(path: FilePath, content: str | bytes, *, inputs: Iterable[FilePath] = ()) -> None:
    """Write text as UTF-8. After any failure the path holds what it held before."""
    if any(_is_same_file(path, source) for source in inputs):
        raise TracerError(f"Cannot write {path}: it is an input of this run. Choose another name.")
    if not os.path.basename(path) or os.path.isdir(path):
        raise TracerError(f"Cannot write {path}: it names a folder, not a file.")
    try:
        encoded = content.encode() if isinstance(content, str) else content
        if _is_stream(path):
            with open(path, "ab") as stream:
                stream.write(encoded)
        else:
            _replace(Path(os.path.realpath(path)), encoded)
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. That is no fault to report.
        raise
    except (OSError, ValueError) as error:
        reason = "its folder does not exist" if isinstance(error, FileNotFoundError) else None
        raise TracerError(f"Cannot write {path}: {reason or _reason(error)}.") from None


def _is_same_file(path: FilePath, source: FilePath) -> bool:
    try:
        read = os.fstat(sys.stdin.fileno()) if source == STANDARD_INPUT else os.stat(source)
        # A terminal may be both read and written.
        is_file = stat.S_ISREG(read.st_mode)
        return is_file and os.path.samestat(read, os.stat(os.path.realpath(path)))
    except (OSError, ValueError):
        return False


def _is_stream(path: FilePath) -> bool:
    """A device, a pipe, or a file that the shell holds open: these can't be replaced."""
    is_special = os.path.exists(path) and not os.path.isfile(path)
    return is_special or bool(_OPEN_STREAM.fullmatch(os.path.abspath(path)))


def _replace(path: Path, content: bytes) -> None:
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError("it is read-only")
    draft = path.with_name(f".tracer-{os.urandom(8).hex()}")
    try:
        with open(draft, "xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _reason(error: Exception) -> str:
    reason = getattr(error, "strerror", None) or str(error)
    return reason[:1].lower() + reason[1:]
