"""LaTeX source into a PDF, by the TeX that is installed."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from unicodedata import east_asian_width, name

from msgspec import Struct

from tracer.basics.errors import TracerError
from tracer.writers.latex.escaping import beyond_pdflatex
from tracer.writers.latex.preamble import NEEDS_LUALATEX

TIMEOUT_SECONDS = 300
_RERUN = re.compile("Rerun|undefined references")
_GET_TEX = (
    "Install TeX Live, MacTeX or MiKTeX (on Debian or Ubuntu: apt install "
    "texlive-latex-recommended texlive-pictures lmodern{}), or write a .tex file and compile it "
    "elsewhere."
)


class Typeset(Struct, frozen=True):
    pdf: bytes
    log: str


def find_engine(program: str = "pdflatex") -> str | None:
    """The path of a TeX engine, if it is installed."""
    # Notebooks started from the macOS desktop don't have MacTeX on their PATH.
    return shutil.which(program) or shutil.which(program, path="/Library/TeX/texbin")


def compile_pdf(source: str) -> bytes:
    return typeset(source).pdf


def typeset(source: str, beside: Path | None = None) -> Typeset:
    """Run the engine that the source asks for.

    Someone's own LaTeX may read the files `beside` it, and may need a second run for references.
    """
    program = "lualatex" if source.startswith(NEEDS_LUALATEX) else "pdflatex"
    engine = find_engine(program)
    if engine is None:
        raise TracerError(
            f"{_why_needed(source, program)}, which isn't installed. {_get(source, program)}"
        )
    with TemporaryDirectory(prefix="tracer-") as temporary:
        folder = Path(temporary)
        (folder / "trace.tex").write_text(source, encoding="utf-8")
        succeeded, log = _run(engine, folder, beside)
        if succeeded and beside and _RERUN.search(log):
            succeeded, log = _run(engine, folder, beside)
        if not succeeded or not (folder / "trace.pdf").exists():
            raise TracerError(_diagnosis(source, program, log))
        return Typeset((folder / "trace.pdf").read_bytes(), log)


def _run(engine: str, folder: Path, beside: Path | None) -> tuple[bool, str]:
    # An empty entry stands for TeX's own places.
    places = os.pathsep.join([".", str(beside), os.environ.get("TEXINPUTS", "")])
    options = ["-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error"]
    try:
        run = subprocess.run(
            [engine, *options, "trace.tex"],
            cwd=folder,
            # Or TeX folds its messages at 79 characters.
            env=os.environ | {"max_print_line": "1000"} | ({"TEXINPUTS": places} if beside else {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise TracerError(
            f"TeX didn't finish in {TIMEOUT_SECONDS} seconds. Show less with --show-rounds or "
            "--detail, or write a .tex file and compile it yourself."
        ) from None
    except OSError as error:
        raise TracerError(f"Couldn't run {engine}: {error.strerror}.") from None
    return run.returncode == 0, run.stdout.decode("utf-8", "replace")


def _diagnosis(source: str, program: str, log: str) -> str:
    if lost := re.search(r"Missing character: There is no (\S)", log):
        return (
            f"No font that lualatex tried has {_named(lost[1])}. Install one, such as Noto for "
            f"that script (on Debian or Ubuntu: apt install {_fonts_for(lost[1])}), or write a "
            ".tex file and add your font to the list at its top."
        )
    if lacking := re.search(r"File `(.+?)' not found|module '(luaotfload)", log):
        needed = lacking[1] or lacking[2]
        mend = _get(source, program)
        return f"{_why_needed(source, program)} with {needed}, which is missing. {mend}"
    error = re.search(r"^! (.+?)\.?$", log, re.MULTILINE)
    line = re.search(r"^l\.\d+ (.+)", log, re.MULTILINE)
    place = f', at "{line[1].strip()}"' if error and line else ""
    return (
        f"{program} stopped: {error[1] if error else 'it made no PDF'}{place}. "
        "Write a .tex file and compile it to see the whole log."
    )


def _why_needed(source: str, program: str) -> str:
    if program == "pdflatex":
        return "Making a PDF needs pdflatex"
    return f"Setting {_named(beyond_pdflatex(source)[0])} needs lualatex"


def _named(character: str) -> str:
    return f'"{character}" (U+{ord(character):04X} {name(character, "")}'.rstrip() + ")"


def _get(source: str, program: str) -> str:
    fonts = _fonts_for("".join(beyond_pdflatex(source)))
    return _GET_TEX.format(f" texlive-luatex {fonts}" if program == "lualatex" else "")


def _fonts_for(characters: str) -> str:
    is_wide = any(east_asian_width(character) in "WF" for character in characters)
    return "fonts-noto-cjk" if is_wide else "fonts-noto"
