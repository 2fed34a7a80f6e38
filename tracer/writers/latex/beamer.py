"""Slides: a whole deck, or frames to put in one."""

from collections.abc import Iterator
from itertools import pairwise

from tracer.document.blocks import Document, Section
from tracer.writers.characters import visible
from tracer.writers.latex import preamble
from tracer.writers.latex.fonts import fonts
from tracer.writers.latex.frames import Frame, frames_of
from tracer.writers.latex.page import HOSTED_SLIDE, SLIDE, Slab, joined
from tracer.writers.latex.prose import prose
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

# How many of its own ems fit the footer.
_FOOTER_WIDTH = 42


def write_beamer(document: Document, *, fragment: bool = False, overlays: bool = False) -> str:
    """A `fragment` is frames alone, for any deck. `overlays` reveal each frame a part at a time."""
    if fragment:
        frames = (one for part in document.sections for one in frames_of(part, HOSTED_SLIDE))
        return preamble.as_guest("\n\n".join(_frame(one, overlays, True) for one in frames))
    title = rf"\title{{{prose((document.title,))}}}"
    subtitle = rf"\subtitle{{{prose((document.subtitle,))}}}"
    sources = (source for section in document.sections for source in _section(section, overlays))
    body = "\n\n".join([r"\frame[c, plain]{\titlepage}", *sources])
    everything = title + subtitle + body
    lines = [
        *preamble.engine_comment(everything),
        *(_CLASS, fonts(everything), preamble.packages(body), ""),
        *(preamble.definitions(body), r"\tracerspacing", _THEME, ""),
        *(title, subtitle, r"\author{}\date{}", ""),
        *(r"\begin{document}", "", body, "", r"\end{document}"),
    ]
    return "\n".join(lines) + "\n"


def _section(section: Section, overlays: bool) -> Iterator[str]:
    footer, *cut = wrap(visible(section.title), _FOOTER_WIDTH, text_width)
    if cut:
        footer += "…"
    yield rf"\renewcommand{{\tracersection}}{{{prose((footer,))}}}"
    for frame in frames_of(section, SLIDE):
        yield _frame(frame, overlays, may_overflow=frame.height > 0.8 * frame.room)


def _frame(frame: Frame, overlays: bool, may_overflow: bool) -> str:
    body = _revealed(frame.slabs) if overlays else joined(frame.slabs)
    if may_overflow:
        body = f"\\tracerframed{{%\n{body}}}"
    title = rf"\frametitle{{{prose(frame.title)}}}"
    return "\n".join([r"\begin{frame}", title, body, r"\end{frame}"])


def _revealed(slabs: list[Slab]) -> str:
    """A part at each click. Words come with whatever they introduce."""
    parts = [slabs[:1]]
    for before, slab in pairwise(slabs):
        if not before.introduces(slab):
            parts.append([])
        parts[-1].append(slab)
    first, *later = map(joined, parts)
    covered = (f"\\uncover<{n}->{{%\n{part}\\par}}" for n, part in enumerate(later, start=2))
    return "\n\n".join([first, *covered])
