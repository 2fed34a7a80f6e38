"""Slides: a frame for each step, continued on further frames if it is long."""

from collections.abc import Iterator

from msgspec import structs

from tracer.basics.sentences import _
from tracer.document.blocks import Document, Section, Step, Text
from tracer.writers.characters import visible, with_curly_quotes
from tracer.writers.latex import preamble
from tracer.writers.latex.blocks import joined, set_blocks
from tracer.writers.latex.page import SLIDE, Slab
from tracer.writers.latex.prose import line_count, prose
from tracer.writers.metrics import text_width
from tracer.writers.wrapping import wrap

_CLASS = r"\documentclass[10pt, aspectratio=169, t]{beamer}"

_THEME = r"""\usefonttheme{serif}
\setbeamersize{text margin left=7mm, text margin right=7mm}
\usecolortheme[RGB={0, 84, 133}]{structure}
\setbeamerfont{frametitle}{size=\large}
\setbeamertemplate{navigation symbols}{}
\setbeamertemplate{itemize items}[circle]
\setbeamertemplate{frametitle}{\vspace{3mm}\raggedright\insertframetitle\par}
\newcommand{\tracersection}{}
\setbeamertemplate{footline}{\color{black!60}\scriptsize
  \hspace{7mm}\strut\tracersection\hfill\insertframenumber\hspace{7mm}\vspace{2mm}}
\AtBeginDocument{\abovedisplayskip=0.5em \belowdisplayskip=\abovedisplayskip}"""

# How many of their own ems fit a line of the title and of the footer, and a title line's height.
_TITLE_WIDTH, _FOOTER_WIDTH, _TITLE_LINE = 33, 42, 1.5


def write_beamer(document: Document) -> str:
    title = rf"\title{{{prose((document.title,))}}}"
    subtitle = rf"\subtitle{{{prose((document.subtitle,))}}}"
    frames = (frame for section in document.sections for frame in _section(section))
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


def _section(section: Section) -> Iterator[str]:
    footer, *cut = wrap(visible(section.title), _FOOTER_WIDTH, text_width)
    if cut:
        footer += "…"
    yield rf"\renewcommand{{\tracersection}}{{{prose((footer,))}}}"
    for step in section.steps:
        yield from _frames(step, with_curly_quotes(step.title or (section.title,)))


def _frames(step: Step, title: Text) -> Iterator[str]:
    continued = tuple(_("{title} (continued)", title=title).parts())
    height = SLIDE.height - _TITLE_LINE * (line_count(continued, _TITLE_WIDTH) - 1)
    page = structs.replace(SLIDE, height=max(height, SLIDE.height / 2))
    for position, slabs in enumerate(_packed(set_blocks(step.blocks, page), page.height)):
        heading = rf"\frametitle{{{prose(continued if position else title)}}}"
        yield "\n".join([r"\begin{frame}", heading, joined(slabs), r"\end{frame}"])


def _packed(slabs: list[Slab], room: float) -> list[list[Slab]]:
    """Frames filled in turn. A paragraph moves on with what it introduces, if both will fit."""
    frames: list[list[Slab]] = [[]]
    for slab in slabs:
        frame = frames[-1]
        if frame and sum(placed.height for placed in frame) + slab.height > room:
            introduces = frame[-1].kind == "prose" and slab.kind != "prose"
            moves = introduces and frame[-1].height + slab.height <= room
            frames.append([frame.pop()] if moves else [])
        frames[-1].append(slab)
    return frames
