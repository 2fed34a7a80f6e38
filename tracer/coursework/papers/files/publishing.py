"""Finished sources into their folder, with a PDF of each that is LaTeX."""

import os
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

from tracer.basics import files
from tracer.coursework.papers.files.folder import Folder
from tracer.coursework.papers.files.typesetting import Press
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
    sources: Iterable[tuple[str, bytes]],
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
    contents, kept, pdfs, is_piled = dict[str, bytes](), [], [], False
    source = os.path.realpath(path)
    with closing(Press(template.path.parent if template else None)) as press:
        for name, content in sources:
            # A saved recipe that the teacher has edited and run again is left as it is.
            if os.path.realpath(folder.path / name) == source:
                kept.append(name)
                continue
            contents[name], pdf = content, name.removesuffix("tex") + "pdf"
            if format == "pdf" and name.endswith(".tex"):
                # A template's pictures and class may have changed, although the source has not.
                is_made = not template and folder.holds(name, content) and folder.is_as_written(pdf)
                if pdf == PILE:
                    is_piled = is_made
                    continue
                pdfs.append(pdf)
                if not is_made:
                    press.add(pdf, content.decode())
        pdfs += [PILE] if pdfs and pile else []
        if not force:
            folder.refuse_to_lose({**contents, **dict.fromkeys(pdfs)})
        made = press.pdfs(progress)
    contents |= {name: pdf.content for name, pdf in made.items()}
    if PILE in pdfs and not is_piled:
        from tracer.coursework.papers.files.pdf_pages import Pdf, piled

        contents[PILE] = piled(
            [made.get(n) or Pdf(files.read_bytes(folder.path / n)) for n in pile]
        )
    current = sorted({*contents, *kept, *pdfs})
    changes = folder.write(contents, current, students, inputs)
    return tuple(folder.path / name for name in current), changes
