"""Pyodide and the wheels, at their pinned versions. They are downloaded once, with npm and pip."""

import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path

import msgspec

from tracer.basics.errors import TracerError

FOLDER = Path(__file__).parent
DOWNLOADS = FOLDER / ".downloads"
RUNTIME = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)


class Pins(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pyodide: str
    python: str
    platform: str
    from_source: list[str]
    shipped: dict[str, str]
    left_out: dict[str, str]


PINS = msgspec.toml.decode((FOLDER / "packages.toml").read_bytes(), type=Pins)
_RUNTIME_ARCHIVE = DOWNLOADS / f"pyodide-{PINS.pyodide}.tgz"


def check_dependencies(project: Path = FOLDER.parent / "pyproject.toml") -> None:
    """So that a new dependency stops the build, and not a student."""
    needed = tomllib.loads(project.read_text("utf-8"))["project"]["dependencies"]
    for name in (_normalised(re.split(r"[^\w.-]", line)[0]) for line in needed):
        if name not in PINS.shipped and name not in PINS.left_out:
            raise TracerError(
                f"Tracer needs {name}. In web/packages.toml, pin it under [shipped], or list it "
                "under [left_out] if the playground never imports it."
            )


def wheels() -> list[Path]:
    found = {_pin_of(wheel): wheel for wheel in DOWNLOADS.glob("*.whl")}
    return [found[pin] for pin in PINS.shipped.items() if pin in found]


def is_downloaded() -> bool:
    return _RUNTIME_ARCHIVE.exists() and len(wheels()) == len(PINS.shipped)


def runtime() -> dict[str, bytes]:
    with tarfile.open(_RUNTIME_ARCHIVE) as archive:
        members = {name: archive.extractfile(f"package/{name}") for name in RUNTIME}
        return {name: member.read() for name, member in members.items() if member}


def download() -> None:
    """pip also fetches what the wheels need, which shows up any package that has no pin."""
    pinned = {name: f"{name}=={version}" for name, version in PINS.shipped.items()}
    pip = (sys.executable, "-m", "pip", "--quiet")
    with tempfile.TemporaryDirectory() as folder:
        _run("npm", "pack", f"pyodide@{PINS.pyodide}", "--pack-destination", folder)
        _run(*pip, "wheel", "--no-deps", "-w", folder, *(pinned[n] for n in PINS.from_source))
        target = ("--platform", PINS.platform, "--python-version", PINS.python)
        places = ("--find-links", folder, "--dest", folder)
        _run(*pip, "download", "--only-binary", ":all:", *target, *places, *pinned.values())
        for name, version in map(_pin_of, Path(folder).glob("*.whl")):
            if name not in pinned:
                raise TracerError(f"A wheel needs {name} {version}. Pin it in web/packages.toml.")
        shutil.copytree(folder, DOWNLOADS, dirs_exist_ok=True)


def _run(program: str, *arguments: str) -> None:
    if not (path := shutil.which(program)):
        raise TracerError(f"The build needs {program}, which isn't on the PATH.")
    done = subprocess.run([path, *arguments], capture_output=True, text=True)
    if done.returncode:
        raise TracerError(f"This failed: {program} {' '.join(arguments)}\n{done.stderr}")


def _pin_of(wheel: Path) -> tuple[str, str]:
    name, version, *_tags = wheel.name.split("-")
    return _normalised(name), version


def _normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
