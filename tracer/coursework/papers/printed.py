"""A homework on paper: each sheet, with its key and its answer files."""

from collections.abc import Callable
from functools import partial

from tracer.basics.sentences import _
from tracer.coursework.model_answers import written
from tracer.coursework.outputs import Batch, Files
from tracer.coursework.papers.files.editions import edition_of
from tracer.coursework.papers.key import key
from tracer.coursework.papers.paper import Paper
from tracer.coursework.papers.sheet import all_sheets, sheet, template_lines
from tracer.coursework.papers.template import workbook_template
from tracer.coursework.papers.wording import wording_of
from tracer.coursework.platforms.spreadsheets import csv_text
from tracer.document.blocks import Document
from tracer.writers.latex import write_latex
from tracer.writers.latex.article import write_latex_pile
from tracer.writers.markdown import write_markdown


def as_latex(batch: Batch) -> Files:
    # A teacher's class may set its heading only once in a document.
    write_all = None if batch.template else write_latex_pile
    return _files(batch, "tex", partial(write_latex, template=batch.template), write_all)


def as_markdown(batch: Batch) -> Files:
    return _files(batch, "md", write_markdown, lambda sheets: write_markdown(all_sheets(sheets)))


def _files(
    batch: Batch,
    ending: str,
    write: Callable[[Document], str],
    write_all: Callable[[list[Document]], str] | None,
) -> Files:
    """Keys take TeX the longest, so they go first, and are set while the rest is written."""
    sheets = []
    for paper in batch.progress(batch.papers, len(batch.papers), "Keys"):
        wording = wording_of(paper)
        yield f"{batch.name_of('key', paper)}.{ending}", write(key(paper, wording)).encode()
        yield from _answer_files(batch, paper)
        sheets.append(sheet(paper, wording, has_pages=ending == "tex"))
    pairs = zip(batch.papers, sheets, strict=True)
    for paper, own in batch.progress(pairs, len(sheets), "Sheets"):
        yield f"{batch.name_of('sheet', paper)}.{ending}", write(own).encode()
    if batch.stems and write_all:
        yield f"all-sheets.{ending}", write_all(sheets).encode()


def _answer_files(batch: Batch, paper: Paper) -> Files:
    to_answers, to_key = batch.name_of("answers", paper), batch.name_of("key", paper)
    lines = tuple((str(address), str(words)) for address, words in template_lines(paper))
    blanks = ((address, "", words) for address, words in lines)
    solved = ((str(a), written(paper.answers, a, paper.terms)) for a in paper.figures)
    edition = edition_of(batch.saved[paper.student])
    yield f"{to_answers}.xlsx", workbook_template(lines, paper.student, edition)
    yield (
        f"{to_answers}.csv",
        csv_text([("address", "answer", str(_("question"))), *blanks]).encode(),
    )
    yield f"{to_key}.csv", csv_text([("address", "answer"), *solved]).encode()
