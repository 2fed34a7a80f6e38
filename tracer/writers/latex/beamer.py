"""Slides: a frame for each step, which beamer continues on further frames if it is long."""

from collections.abc import Iterator

from tracer.document.blocks import Document, Section, Step
from tracer.writers.characters import with_curly_quotes
from tracer.writers.latex import preamble
from tracer.writers.latex.blocks import set_blocks
from tracer.writers.latex.page import SLIDE, Page
from tracer.writers.latex.prose import line_count, prose

_CLASS = r"\documentclass[10pt, aspectratio=169, t]{beamer}"

_THEME = r"""\usefonttheme{serif}
\usecolortheme[RGB={0, 84, 133}]{structure}
\setbeamerfont{frametitle}{size=\large}
\setbeamertemplate{navigation symbols}{}
\setbeamertemplate{itemize items}[circle]
\setbeamertemplate{frametitle continuation}[from second][(continued)]
\newcommand{\tracersection}{}
\setbeamertemplate{footline}{\color{black!60}\scriptsize
  \hspace{1cm}\parbox[b]{12.5cm}{\raggedright\tracersection}\hfill\insertframenumber\hspace{1cm}%
  \vspace{2mm}}
\AtBeginDocument{\abovedisplayskip=0.5em \belowdisplayskip=\abovedisplayskip}"""

# In ems of the body's type: how much of a title fits a line beside "(continued)", and its height.
_TITLE_WIDTH, _TITLE_LINE = 27, 1.5


def write_beamer(document: Document) -> str:
    title = rf"\title{{{prose((document.title,))}}}"
    subtitle = rf"\subtitle{{{prose((document.subtitle,))}}}"
    frames = (frame for section in document.sections for frame in _frames(section))
    body = "\n\n".join([r"\frame[c, plain]{\titlepage}", *frames])
    everything = title + subtitle + body
    lines = [
        *preamble.engine_comment(everything),
        *(_CLASS, preamble.fonts(everything), preamble.packages(body), ""),
        *(preamble.definitions(body), _THEME, ""),
        *(title, subtitle, r"\author{}\date{}", ""),
        *(r"\begin{document}", "", body, "", r"\end{document}"),
    ]
    return "\n".join(lines) + "\n"


def _frames(section: Section) -> Iterator[str]:
    yield rf"\renewcommand{{\tracersection}}{{{prose((section.title,))}}}"
    yield from (_frame(step, section) for step in section.steps)


def _frame(step: Step, section: Section) -> str:
    title = with_curly_quotes(step.title or (section.title,))
    height = SLIDE.height - _TITLE_LINE * (line_count(title, _TITLE_WIDTH) - 1)
    page = Page(SLIDE.width, max(height, SLIDE.height / 2), SLIDE.has_long_tables)
    lines = [
        r"\begin{frame}[allowframebreaks]",
        rf"\frametitle{{{prose(title)}}}",
        set_blocks(step.blocks, page),
        r"\end{frame}",
    ]
    return "\n".join(lines)
