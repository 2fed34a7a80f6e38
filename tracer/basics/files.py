"""Reading files within the size limit, and writing them whole or not at all."""

import math
import os
import re
import stat
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from typing import TYPE_CHECKING, TypeAlias

from tracer.basics import limits
from tracer.basics.errors import TracerError

if TYPE_CHECKING:
    from pathlib import Path

FilePath: TypeAlias = str | os.PathLike[str]

STANDARD_INPUT = "-"
GUESSED_ENCODING = "cp1252"
_ENCODINGS = ["utf_8", "utf_16", GUESSED_ENCODING]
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
        raise TracerError(f"Cannot read {name_of(path)}: {reason_for(error)}.") from None
    if size > limits.FILE_BYTES:
        raise TracerError(
            f"Cannot read {name_of(path)}: it is past the limit of {limits.FILE_BYTES / 1e6:g} MB."
        )
    return bytes(content)


def read_text(path: FilePath) -> str:
    content = read_bytes(path)
    return decode(content, name_of(path), encoding_of(content))


def encoding_of(content: bytes) -> str | None:
    """UTF-8, UTF-16 or else cp1252, if one of them fits. Others can't be told in a short file."""
    from charset_normalizer import from_bytes

    # Tables look like noise to a reader of prose, so its scores are set aside: they would rule
    # out short cp1252 files, and rank "â‰¤5" above "≤5".
    matches = from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    return min((match.encoding for match in matches), key=_ENCODINGS.index, default=None)


def decode(content: bytes, name: str, encoding: str | None) -> str:
    """The text of a file, with \\n ending its lines."""
    try:
        text = content.decode(encoding or "utf_8")
    except LookupError:
        raise TracerError(
            f'There is no encoding "{encoding}". Use a name such as gbk, shift_jis or cp1251.'
        ) from None
    except ValueError:
        text = "\0"
    if "\0" in text:
        what = "text" if encoding in (None, *_ENCODINGS) else f"text in {encoding}"
        raise TracerError(
            f"Cannot read {name}: it is not {what}. Save it as UTF-8, or if it is a table of data, "
            "name its encoding with --encoding."
        )
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def write_file(path: FilePath, content: str | bytes, *, inputs: Iterable[FilePath] = ()) -> None:
    """Write text as UTF-8. After any failure the path holds what it held before."""
    from pathlib import Path

    check_destination(path, inputs)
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
        raise TracerError(f"Cannot write {path}: {reason or reason_for(error)}.") from None


def check_destination(path: FilePath, inputs: Iterable[FilePath]) -> None:
    if any(_is_same_file(path, source) for source in inputs):
        raise TracerError(f"Cannot write {path}: it is an input of this run. Choose another name.")
    if not os.path.basename(path) or os.path.isdir(path):
        raise TracerError(f"Cannot write {path}: it names a folder, not a file.")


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


def _replace(path: "Path", content: bytes) -> None:
    draft = draft_beside(path)
    try:
        write_draft(draft, path, content)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def draft_beside(path: "Path") -> "Path":
    return path.with_name(f".tracer-{os.urandom(8).hex()}")


def write_draft(draft: "Path", path: "Path", content: bytes) -> None:
    """A file that is ready to take the place of `path`."""
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError("it is read-only")
    with open(draft, "xb") as stream:
        if path.exists():
            os.chmod(draft, os.stat(path).st_mode)
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())


def reason_for(error: Exception) -> str:
    reason = getattr(error, "strerror", None) or str(error)
    return reason[:1].lower() + reason[1:]
