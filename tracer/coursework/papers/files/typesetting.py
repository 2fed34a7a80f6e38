"""A homework's PDFs. TeX takes far longer to start than to set a page, so many share a run."""

import os
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from tracer.basics.errors import TracerError
from tracer.coursework.progress import Progress, unseen
from tracer.data.table import quoted
from tracer.document.blocks import Document, Paragraph, Section, Step
from tracer.writers.latex import write_latex
from tracer.writers.latex.escaping import beyond_pdflatex
from tracer.writers.pdf import compile_pdf, typeset

if TYPE_CHECKING:
    from tracer.coursework.papers.files.pdf_pages import Pdf

_BEGIN, _END = r"\begin{document}", r"\end{document}"
# Few enough for every processor to get a share, and for the progress to move.
_MOST_IN_A_RUN = 15
# The joint PDF is only taken apart again, so it need not be packed tight.
_LOOSELY = (
    r"\ifdefined\pdfomitcharset \pdfomitcharset=1 \pdfcompresslevel=1 \pdfobjcompresslevel=0 \fi"
)
_AFTER_EACH = r"\clearpage\typeout{Tracer: \the\numexpr\value{page}-1 pages.}\setcounter{page}{1}"
_PAGES = re.compile(r"^Tracer: (\d+) ?pages\.", re.MULTILINE)
# Or each run would give other bytes. The first test finds pdflatex, and the second lualatex.
_WITHOUT_DATES = (
    r"\ifdefined\pdftrailerid \pdfinfoomitdate=1 \pdftrailerid{}\fi"
    r"\ifdefined\pdfvariable \pdfvariable suppressoptionalinfo 608\relax\fi"
)


def check_names(names: Sequence[str]) -> None:
    """Set the unusual ones by themselves first, which takes a moment rather than the whole run."""
    unusual = {name: letters for name in names if (letters := beyond_pdflatex(name))}
    if not unusual:
        return
    lines = tuple(Paragraph((name,)) for name in unusual)
    try:
        compile_pdf(write_latex(Document("", (Section("", (Step("names", (), lines),)),))))
    except TracerError as error:
        # TeX stops at the first letter that it lacks, and the message quotes that letter.
        failed = [name for name, own in unusual.items() if set(own) & set(str(error))]
        raise TracerError(
            f"TeX cannot set {', '.join(map(quoted, failed or unusual))} in the roster. {error} "
            "Or respell the name, or use --format markdown. Nothing was written."
        ) from None


class Press:
    """Sets sources while later ones are still being written. Close it to drop what is left.

    `beside` is the folder of the teacher's own LaTeX, if the sources are set in that.
    """

    def __init__(self, beside: Path | None = None) -> None:
        self._beside, self._pool = beside, ThreadPoolExecutor(os.cpu_count())
        self._by_preamble: dict[str, dict[str, str]] = {}
        self._runs: list[Future[list[tuple[str, Pdf]]]] = []
        self._count = 0

    def add(self, name: str, source: str) -> None:
        preamble = source.partition(_BEGIN)[0]
        alike = self._by_preamble.setdefault(preamble, {})
        alike[name] = source
        self._count += 1
        # A teacher's class may do some things, such as its heading, only once in a run.
        if self._beside or len(alike) == _MOST_IN_A_RUN:
            self._start(preamble)

    def pdfs(self, progress: Progress = unseen) -> dict[str, "Pdf"]:
        for preamble in list(self._by_preamble):
            self._start(preamble)
        made = (pair for run in self._runs for pair in run.result())
        return dict(progress(made, self._count, "PDFs"))

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _start(self, preamble: str) -> None:
        self._runs.append(self._pool.submit(_pdfs, self._beside, self._by_preamble.pop(preamble)))


def _pdfs(beside: Path | None, sources: Mapping[str, str]) -> list[tuple[str, "Pdf"]]:
    from tracer.coursework.papers.files.pdf_pages import Pdf, parted

    first, *others = sources.values()
    if not others:
        source = first.replace(_BEGIN, _WITHOUT_DATES + _BEGIN)
        return [(name, Pdf(typeset(source, beside).pdf)) for name in sources]

    bodies = (source.partition(_BEGIN)[2].rpartition(_END)[0] for source in sources.values())
    body = "".join(f"\\begingroup{body}{_AFTER_EACH}\\endgroup\n" for body in bodies)
    whole = typeset(first.partition(_BEGIN)[0] + _LOOSELY + _BEGIN + body + _END)
    lengths = map(int, _PAGES.findall(whole.log))
    return list(zip(sources, parted(whole.pdf, lengths), strict=True))
