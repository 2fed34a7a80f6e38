"""A homework on paper: each sheet, with its key and its answer files."""

from collections.abc import Callable

from tracer.coursework.model_answers import written
from tracer.coursework.outputs import Batch, Files
from tracer.coursework.papers.editions import edition_of
from tracer.coursework.papers.key import key
from tracer.coursework.papers.paper import Paper
from tracer.coursework.papers.saved_recipes import recipe_text
from tracer.coursework.papers.sheet import all_sheets, sheet, template_lines
from tracer.coursework.papers.template import workbook_template
from tracer.coursework.platforms.spreadsheets import csv_text
from tracer.document.blocks import Document
from tracer.writers.latex import write_latex
from tracer.writers.markdown import write_markdown


def as_latex(batch: Batch) -> Files:
    return _files(batch, write_latex, "tex")


def as_markdown(batch: Batch) -> Files:
    return _files(batch, write_markdown, "md")


def _files(batch: Batch, write: Callable[[Document], str], ending: str) -> Files:
    sheets = []
    for paper in batch.papers:
        sheets.append(sheet(paper))
        yield f"{batch.name_of('sheet', paper)}.{ending}", write(sheets[-1]).encode()
        yield f"{batch.name_of('key', paper)}.{ending}", write(key(paper)).encode()
        yield from _answer_files(batch, paper)
    if batch.stems:
        yield f"all-sheets.{ending}", write(all_sheets(sheets)).encode()


def _answer_files(batch: Batch, paper: Paper) -> Files:
    to_answers, to_key = batch.name_of("answers", paper), batch.name_of("key", paper)
    blanks = ((str(address), "", str(words)) for address, words in template_lines(paper))
    solved = ((str(a), written(paper.answers, a, paper.terms)) for a in paper.figures)
    edition = edition_of(recipe_text(batch.recipe, paper).encode())
    yield f"{to_answers}.xlsx", workbook_template(paper, edition)
    yield f"{to_answers}.csv", csv_text([("address", "answer", "question"), *blanks]).encode()
    yield f"{to_key}.csv", csv_text([("address", "answer"), *solved]).encode()
