"""Every format that a trace is written in, declared once."""

from typing import Literal, NamedTuple

from tracer.basics.errors import TracerError, did_you_mean

PDF = ".pdf"


class Format(NamedTuple):
    """`writer` is a function, as package.function, and is imported only when it is asked for.

    ending     of its files. Among formats that share one, the first is the usual one
    source     what the writer is given: the document, the one made for a page, or the run itself
    settings   the showing settings that the writer takes as keywords
    bare       the writer of blocks alone, under no heading, if the format has one
    has_charts whether it can show a chart
    makes_pdf  whether TeX can compile what it writes
    """

    name: str
    ending: str
    writer: str
    source: Literal["document", "page", "run"] = "document"
    settings: tuple[str, ...] = ()
    bare: str = ""
    has_charts: bool = True
    makes_pdf: bool = False


TEXT = Format(
    "text",
    ".txt",
    "writers.text.write_text",
    bare="writers.text.write_text_blocks",
    has_charts=False,
)
_DECLARED = (
    TEXT,
    Format(
        "latex",
        ".tex",
        "writers.latex.write_latex",
        settings=("fragment",),
        bare="writers.latex.write_latex_blocks",
        makes_pdf=True,
    ),
    Format("json", ".json", "storage.saving.write_json", source="run"),
    Format(
        "markdown",
        ".md",
        "writers.markdown.write_markdown",
        bare="writers.markdown.write_markdown_blocks",
        has_charts=False,
    ),
    Format(
        "html",
        ".html",
        "writers.html.write_html",
        source="page",
        bare="writers.html.write_html_blocks",
    ),
    Format(
        "beamer",
        ".tex",
        "writers.latex.write_beamer",
        settings=("fragment", "overlays"),
        makes_pdf=True,
    ),
)
FORMATS = {format.name: format for format in _DECLARED}
# The formats that a file with each ending can hold.
ENDINGS = {
    format.ending: tuple(other.name for other in _DECLARED if other.ending == format.ending)
    for format in _DECLARED
} | {PDF: tuple(format.name for format in _DECLARED if format.makes_pdf)}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise TracerError(f'There is no format "{name}". {did_you_mean(name, FORMATS)}')
    return FORMATS[name]
