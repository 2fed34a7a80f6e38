"""A homework's PDFs."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from tracer.basics.errors import TracerError
from tracer.data.table import quoted
from tracer.document.blocks import Document, Paragraph, Section, Step
from tracer.writers.latex import write_latex
from tracer.writers.latex.escaping import beyond_pdflatex
from tracer.writers.pdf import compile_pdf

_BEGIN = r"\begin{document}"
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


def compiled(sources: Mapping[str, str]) -> dict[str, bytes]:
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        return dict(zip(sources, pool.map(_timeless_pdf, sources.values()), strict=True))
    finally:
        pool.shutdown(cancel_futures=True)


def _timeless_pdf(source: str) -> bytes:
    return compile_pdf(source.replace(_BEGIN, _WITHOUT_DATES + _BEGIN, 1))
