"""A handout: a whole document, or a fragment to \\input into one."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from tracer.document.blocks import Block, Bullets, Document, Paragraph, Section, Table, is_display
from tracer.writers.latex import preamble
from tracer.writers.latex.blocks import heading, set_blocks
from tracer.writers.latex.fonts import fonts
from tracer.writers.latex.page import COMPACT, HANDOUT, HOSTED, Page, joined
from tracer.writers.latex.prose import prose, prose_width
from tracer.writers.latex.templates import Template

# In ems: the longest line of prose on a cropped page, and the tallest that its panels may be.
_CROPPED_PROSE, _CROPPED_HEIGHT = 32, 100

# The text block fits both A4 and US letter paper.
_CLASS = r"""\documentclass[11pt]{article}
\usepackage[a4paper, textwidth=16cm, textheight=23.5cm, centering]{geometry}"""

_HEADINGS = r"""\makeatletter
\renewcommand{\section}{\@startsection{section}{1}{0pt}
  {-1.3em plus -0.5em minus -0.6em}{0.1em}{\raggedright\large\bfseries}}
\renewcommand{\subsection}{\@startsection{subsection}{2}{0pt}
  {-0.9em plus -0.4em minus -0.4em}{0.01em}{\raggedright\normalsize\bfseries}}
% Spaces close up a little to take in one more table, and share out the room if it must move on.
\def\@textbottom{\vskip0pt plus 2em}
\def\tracerhole{14em}
\makeatother
\parskip=0.5em plus 0.15em minus 0.2em
\AtBeginDocument{\abovedisplayskip=0.8em plus 0.2em minus 0.3em
  \belowdisplayskip=0.6em plus 0.2em minus 0.3em \vbadness=10000 }"""

_COMPACT_CLASS = r"""\documentclass[10pt]{article}
\usepackage[a4paper, textwidth=17.6cm, textheight=26cm, footskip=0.7cm, centering]{geometry}"""

_COMPACT_HEADINGS = r"""\makeatletter
\renewcommand{\section}{\@startsection{section}{1}{0pt}
  {-0.8em plus -0.2em}{0.01em}{\raggedright\large\bfseries}}
\makeatother
\AtBeginDocument{\abovedisplayskip=0.5em plus 0.1em \belowdisplayskip=0.4em plus 0.1em}"""

_FOOTER = r"\expandafter\def\csname @oddfoot\endcsname{\small WORDS\hfil\thepage}"

# In a print on both sides, no two documents share a leaf, unless each has only the one page.
_NEXT_LEAF = r"""\clearpage
\ifnum\value{page}>2 \ifodd\value{page}\else \null\thispagestyle{empty}\clearpage \fi\fi
\setcounter{page}{1}"""


def write_latex(
    document: Document, *, fragment: bool = False, template: Template | None = None
) -> str:
    if template:
        return _in_template(document, template)
    return _fragment(document) if fragment else write_latex_pile([document])


def write_latex_pile(documents: Sequence[Document]) -> str:
    """One file to print, in which each document numbers its own pages."""
    body = f"\n\n{_NEXT_LEAF}\n\n".join(map(_body, documents))
    layout = (_COMPACT_CLASS, _COMPACT_HEADINGS) if documents[0].is_compact else (_CLASS, _HEADINGS)
    return "\n".join(_whole(*layout, body)) + "\n"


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


def _body(document: Document) -> str:
    page = COMPACT if document.is_compact else HANDOUT
    title = _title_line if document.is_compact and not document.has_cover else _centred_title
    footer = [_FOOTER.replace("WORDS", prose((document.footer,)))] if document.footer else []
    return "\n\n".join([*footer, title(document, page), *_sections(document, page, "section")])


def _centred_title(document: Document, page: Page) -> str:
    title = [rf"  {{\Large\bfseries {heading((document.title,), page)}\par}}"]
    if document.subtitle:
        title.append(rf"  {{\large {prose((document.subtitle,))}\par}}")
    return "\n".join([r"{\centering", *title, r"}\addvspace{0.8em}"])


def _title_line(document: Document, page: Page) -> str:
    """The subtitle stands at the right, on a line of its own if it must."""
    title = rf"{{\Large\bfseries {heading((document.title,), page)}\strut}}"
    subtitle = rf"\hfill\allowbreak\null\nobreak\quad\hfill {prose((document.subtitle,))}"
    return rf"{{\raggedright\noindent{title}{subtitle}\par}}\nobreak\smallskip\hrule"


def _in_template(document: Document, template: Template) -> str:
    """Whatever of the heading the template has no place for, the paper sets itself."""
    words = {"title": document.title, "subtitle": document.subtitle}
    rest = structs.replace(document, **{name: "" for name in words if name in template.places})
    opening = [_title_line(rest, HOSTED)] if rest.title or rest.subtitle else []
    body = [r"\tracerspacing", *opening, *_sections(document, HOSTED, "section")]
    return template.filled("\n\n".join(body), **{k: prose((v,)) for k, v in words.items()})


def _whole(opening: str, settings: str, body: str) -> Iterator[str]:
    yield from preamble.engine_comment(body)
    yield from (opening, fonts(body), preamble.packages(body), "")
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
        yield from _section(section, page, level, runs_in=document.is_compact)


def _section(section: Section, page: Page, level: str, *, runs_in: bool) -> Iterator[str]:
    headings = [rf"\{level}*{{{heading((section.title,), page)}}}"] if section.title else []
    for step in section.steps:
        blocks = step.blocks
        if step.title and runs_in:
            headings.append(rf"\tracerlead{{{heading(step.title, page)}}}%")
            if not (blocks and _is_prose(blocks[0])):
                headings.append(r"\par\nopagebreak")
        elif step.title:
            headings.append(rf"\sub{level}*{{{heading(step.title, page)}}}")
        yield "\n".join([*headings, joined(set_blocks(blocks, page))])
        headings = []
    yield from headings


def _is_prose(block: Block) -> bool:
    if not isinstance(block, Paragraph):
        return False
    return block.tone == "plain" and not any(map(is_display, block.text))
