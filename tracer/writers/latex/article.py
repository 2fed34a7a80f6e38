"""A handout: a whole document, or a fragment to \\input into one."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from tracer.document.blocks import Block, Bullets, Document, Paragraph, Section, Table
from tracer.writers.latex import preamble
from tracer.writers.latex.blocks import heading, set_blocks
from tracer.writers.latex.page import HANDOUT, HOSTED, Page, joined
from tracer.writers.latex.prose import prose, prose_width

# In ems: the longest line of prose on a cropped page, and the tallest that its panels may be.
_CROPPED_PROSE, _CROPPED_HEIGHT = 32, 100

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
    return _fragment(document) if fragment else "\n".join(_handout(document)) + "\n"


def write_latex_blocks(blocks: Sequence[Block]) -> str:
    """Blocks alone, under no heading, to \\input wherever a paragraph could go."""
    return preamble.as_guest(f"\\tracerblocks{{%\n{joined(set_blocks(blocks, HOSTED))}}}")


def write_cropped(blocks: Sequence[Block]) -> str:
    """A whole document of one page, which is just as large as the blocks."""
    line = min(_CROPPED_PROSE, max(map(_prose_line, blocks), default=0))
    page = structs.replace(HOSTED, height=_CROPPED_HEIGHT)
    body = f"\\tracercropped{{{line:.1f}}}{{%\n{joined(set_blocks(blocks, page))}}}"
    return "\n".join(_whole(r"\documentclass[11pt]{article}", "", body)) + "\n"


def _prose_line(block: Block) -> float:
    match block:
        case Paragraph(text):
            return prose_width(text) + 2
        case Table(note=note):
            return min(prose_width(note), _CROPPED_PROSE / 2)
        case Bullets():
            return _CROPPED_PROSE
    return 0


def _handout(document: Document) -> Iterator[str]:
    title = [rf"  {{\LARGE\bfseries {heading((document.title,), HANDOUT)}\par}}"]
    if document.subtitle:
        title.append(rf"  {{\large {prose((document.subtitle,))}\par}}")
    opening = "\n".join([r"\begin{center}", *title, r"\end{center}"])
    body = "\n\n".join([opening, *_sections(document, HANDOUT, "section")])
    return _whole(_CLASS, _HEADINGS, body)


def _whole(opening: str, settings: str, body: str) -> Iterator[str]:
    yield from preamble.engine_comment(body)
    yield from (opening, preamble.fonts(body), preamble.packages(body), "")
    yield from (preamble.definitions(body), r"\tracerspacing", settings, "")
    yield from (r"\begin{document}", "", body, "", r"\end{document}")


def _fragment(document: Document) -> str:
    title = rf"\section*{{{heading((document.title,), HOSTED)}}}"
    opening = [r"\tracerspacing\tracerheadings", title]
    if document.subtitle:
        opening.append(joined(set_blocks([Paragraph((document.subtitle,))], HOSTED)))
    return preamble.as_guest("\n\n".join([*opening, *_sections(document, HOSTED, "subsection")]))


def _sections(document: Document, page: Page, level: str) -> Iterator[str]:
    for position, section in enumerate(document.sections):
        if section.starts_page and position:
            yield r"\clearpage"
        yield from _section(section, page, level)


def _section(section: Section, page: Page, level: str) -> Iterator[str]:
    headings = [rf"\{level}*{{{heading((section.title,), page)}}}"] if section.title else []
    for step in section.steps:
        if step.title:
            headings.append(rf"\sub{level}*{{{heading(step.title, page)}}}")
        yield "\n".join([*headings, joined(set_blocks(step.blocks, page))])
        headings = []
    yield from headings
