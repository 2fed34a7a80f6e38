"""A handout: a whole document, or a fragment to \\input into one."""

from collections.abc import Iterator

from tracer.document.blocks import Document, Section
from tracer.writers.latex import preamble
from tracer.writers.latex.blocks import heading, joined, set_blocks
from tracer.writers.latex.page import FRAGMENT, HANDOUT, Page
from tracer.writers.latex.prose import prose

# The text block fits both A4 and US letter paper.
_CLASS = r"""\documentclass[11pt]{article}
\usepackage[a4paper, textwidth=16cm, textheight=23.5cm, centering]{geometry}"""

_HEADINGS = r"""\makeatletter
\renewcommand{\section}{\@startsection{section}{1}{0pt}
  {-1.6em plus -0.4em}{0.2em}{\raggedright\Large\bfseries}}
\renewcommand{\subsection}{\@startsection{subsection}{2}{0pt}
  {-0.9em plus -0.3em}{0.01em}{\raggedright\normalsize\bfseries}}
\makeatother
\AtBeginDocument{\abovedisplayskip=0.8em plus 0.1em \belowdisplayskip=0.6em plus 0.1em}"""


def write_latex(document: Document, *, fragment: bool = False) -> str:
    return "\n".join(_fragment(document) if fragment else _handout(document)) + "\n"


def _handout(document: Document) -> Iterator[str]:
    title = [rf"  {{\LARGE\bfseries {heading((document.title,))}\par}}"]
    if document.subtitle:
        title.append(rf"  {{\large {prose((document.subtitle,))}\par}}")
    opening = "\n".join([r"\begin{center}", *title, r"\end{center}"])
    body = "\n\n".join([opening, *_sections(document, HANDOUT, "section")])
    yield from preamble.engine_comment(body)
    yield from (_CLASS, preamble.fonts(body), preamble.packages(body), "")
    yield from (preamble.definitions(body), _HEADINGS, "")
    yield from (r"\begin{document}", "", body, "", r"\end{document}")


def _fragment(document: Document) -> Iterator[str]:
    opening = [rf"\section*{{{heading((document.title,))}}}"]
    if document.subtitle:
        opening.append(prose((document.subtitle,)))
    body = "\n\n".join([*opening, *_sections(document, FRAGMENT, "subsection")])
    needs = [preamble.packages(body), *preamble.fonts(body).splitlines()]
    yield "% The preamble of the document that inputs this file needs:"
    yield from (f"%   {line}" for line in needs)
    yield from preamble.engine_comment(body)[1:]
    # The group keeps the definitions from clashing with the host's, or another fragment's.
    yield from (r"\begingroup", preamble.definitions(body), "", body, "", r"\endgroup")


def _sections(document: Document, page: Page, level: str) -> Iterator[str]:
    for position, section in enumerate(document.sections):
        if section.starts_page and position:
            yield r"\clearpage"
        yield from _section(section, page, level)


def _section(section: Section, page: Page, level: str) -> Iterator[str]:
    headings = [rf"\{level}*{{{heading((section.title,))}}}"] if section.title else []
    for step in section.steps:
        if step.title:
            headings.append(rf"\sub{level}*{{{heading(step.title)}}}")
        slabs = set_blocks(step.blocks, page)
        # A longtable may start a page by itself, which would leave its heading behind.
        if headings and any(r"\begin{longtable}" in slab.source for slab in slabs[:2]):
            headings.insert(0, r"\tracerroom")
        yield "\n".join([*headings, joined(slabs)])
        headings = []
    yield from headings
