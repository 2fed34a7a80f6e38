"""Finished sources into their folder, with a PDF of each that is LaTeX."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from tracer.basics import files
from tracer.coursework.papers.folder import Folder
from tracer.coursework.papers.typesetting import compiled, piled
from tracer.coursework.platforms.roster import Student
from tracer.coursework.progress import Progress, unseen
from tracer.writers.latex.templates import Template
from tracer.writers.pdf import find_engine

PILE = "all-sheets.pdf"


def format_or_default(format: str | None) -> tuple[str, list[str]]:
    """Also what to warn of."""
    if format is not None or find_engine():
        return "pdf" if format is None else format, []
    return "latex", ["pdflatex isn't installed, so there are .tex files but no PDFs."]


def publish(
    folder: Folder,
    sources: Mapping[str, bytes],
    format: str,
    path: files.FilePath,
    inputs: Sequence[files.FilePath],
    students: Sequence[Student] = (),
    *,
    force: bool,
    template: Template | None = None,
    pile: Sequence[str] = (),
    progress: Progress = unseen,
) -> tuple[tuple[Path, ...], list[str]]:
    """The files, and what to warn of. `path` is the teacher's file that they were made from.

    The PDFs in `pile` are also joined into one, for printing.
    """
    # A saved recipe that the teacher has edited and run again is left as it is.
    contents = {
        name: content
        for name, content in sources.items()
        if os.path.realpath(folder.path / name) != os.path.realpath(path)
    }
    pdfs = {name[:-3] + "pdf": name for name in sources if name.endswith(".tex")}
    pdfs, pile = (pdfs, pile) if format == "pdf" else ({}, ())
    every = {*pdfs, *([PILE] if pile else ())}
    if not force:
        folder.refuse_to_lose({**contents, **dict.fromkeys(sorted(every))})
    # A template's pictures and class may have changed, although the source has not.
    stale = {
        pdf: sources[name].decode()
        for pdf, name in pdfs.items()
        if pdf != PILE
        if template or not (folder.holds(name, contents[name]) and folder.is_as_written(pdf))
    }
    made = compiled(stale, template.path.parent if template else None, progress)
    if pile:
        made[PILE] = piled(made.get(pdf) or files.read_bytes(folder.path / pdf) for pdf in pile)
    current = sorted([*sources, *every])
    changes = folder.write(contents | made, current, students, inputs)
    return tuple(folder.path / name for name in current), changes
