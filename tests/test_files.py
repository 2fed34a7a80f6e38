import errno
import os
import stat
import subprocess
import sys

import pytest

from tracer.basics import limits
from tracer.basics.errors import TracerError
from tracer.basics.files import read_bytes, read_text, write_file

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and /dev")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "notes.tex"
    path.write_text("old")
    return path


def test_text_is_written_as_utf8_and_bytes_as_they_are(tmp_path):
    write_file(tmp_path / "a", "≤\n")
    write_file(str(tmp_path / "b"), b"\xff")
    written = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert written == {"a": b"\xe2\x89\xa4\n", "b": b"\xff"}


@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left"), TracerError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(fault, raised, old, monkeypatch):
    def fail(descriptor):
        raise fault

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        write_file(old, "new")
    assert (list(old.parent.iterdir()), old.read_text()) == ([old], "old")


@posix_only
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_never_overwritten(link, old):
    alias = old.with_name("alias")
    link(old, alias)
    for path in (old, alias, f"{old.parent}/./{old.name}", f"{old.parent}/absent/../{old.name}"):
        with pytest.raises(TracerError, match="an input"):
            write_file(path, "new", inputs=["co2", old])
    assert old.read_text() == "old"


def run_python(script, **streams):
    script = f"from tracer.basics.files import write_file; {script}"
    return subprocess.run([sys.executable, "-c", script], stderr=subprocess.PIPE, **streams)


@posix_only
def test_a_file_redirected_to_standard_input_is_an_input(old):
    with old.open() as stream:
        result = run_python(f"write_file({str(old)!r}, 'new', inputs=['-'])", stdin=stream)
    assert (b"an input" in result.stderr, old.read_text()) == (True, "old")


@posix_only
def test_permissions_and_links_are_kept(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    write_file(link, "new")
    assert (link.is_symlink(), old.read_text()) == (True, "new")
    assert stat.S_IMODE(old.stat().st_mode) == 0o640


@posix_only
def test_standard_output_is_written_in_place(old):
    script = "write_file('/dev/stdout', ' new')"
    assert run_python(script, stdout=subprocess.PIPE).stdout == b" new"
    with old.open("a") as stream:
        run_python(script, stdout=stream)
    assert old.read_text() == "old new"


def test_places_that_cannot_be_written(tmp_path):
    with pytest.raises(TracerError, match="its folder does not exist"):
        write_file(tmp_path / "absent" / "a", "text")
    with pytest.raises(TracerError, match="Cannot write"):
        write_file(tmp_path, "text")
    with pytest.raises(TracerError, match="Cannot write"):
        write_file(f"{tmp_path}/absent/", "text")
    assert list(tmp_path.iterdir()) == []


def test_files_that_cannot_be_read(old, monkeypatch):
    with pytest.raises(TracerError, match="no such file"):
        read_bytes(old.with_name("absent"))
    monkeypatch.setattr(limits, "FILE_BYTES", 2)
    with pytest.raises(TracerError, match="past the limit"):
        read_bytes(old)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("12,≤5,≤5\n12,the outlook,the outlook\n", "utf-8"),
        ("✓,✓,°\n", "utf-8"),
        ("晴れ,α\n", "utf-8-sig"),
        ("晴れ,α\n", "utf-16"),
        ("x,y\né,1\nè,22\n", "cp1252"),
        ("", "utf-8"),
    ],
)
def test_short_files_decode_rightly(text, encoding, old):
    old.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(old) == text
