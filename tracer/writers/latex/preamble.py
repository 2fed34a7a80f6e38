"""The packages, fonts and definitions that a body needs, and no others."""

import re
from functools import cache
from importlib.resources import files

from tracer.writers.charts.style import COLOURS
from tracer.writers.latex.escaping import beyond_pdflatex
from tracer.writers.latex.fonts import needs_of_a_host

# Editors and `compile_pdf` read this first line to choose the engine.
NEEDS_LUALATEX = "% !TeX program = lualatex"

_ASSETS = ("fitting.tex", "trees.tex", "macros.tex")

# Each is loaded if the body contains its key, so the first always is.
_PACKAGES = {
    "": "amsmath, amssymb, array, booktabs, graphicx, xcolor, colortbl",
    r"\begin{tikzpicture}": "tikz",
    r"\begin{axis}": "pgfplots",
    r"\tracersetrun": "bigintcalc",
}

_SPACING = r"""\def\tracerspacing{\parindent=0pt \parskip=0.5em plus 0.1em
  \emergencystretch=0.5\linewidth \tabcolsep=0.5em \jot=0.5em \def\arraystretch{1.05}%
  \medmuskip=4mu plus 1mu minus 1.5mu \thickmuskip=5mu plus 1mu
  \allowdisplaybreaks[1]\clubpenalty=10000 \widowpenalty=10000 }"""

# A host may keep TeX's first font encoding, which lacks these.
_BORROWED = r"""\def\tracer@borrow#1#2{\@namedef{?\string#2}{#1{T1}#2}}
\tracer@borrow\UseTextAccent\k
\@tfor\tracer@name:=\textquotedbl\guillemetleft\guillemetright\guilsinglleft\guilsinglright
  \quotedblbase\quotesinglbase\DH\dh\TH\th\DJ\dj\NG\ng
  \do{\expandafter\tracer@borrow\expandafter\UseTextSymbol\tracer@name}"""
_NEEDS_T1 = re.compile(r"\\textquotedbl|\\k\{|[«»‹›„‚ÐðÞþĐđŊŋĄąĘęĮįŲų]")

# Each is included if the body contains its key. The longer ones are in assets/.
_DEFINITIONS = {
    r"\tracerchosen": r"""\def\tracerchosen
  {\rowcolor{black!9}\makebox[0pt]{\scriptsize$\blacktriangleright$}}""",
    r"\tracershaded": r"\def\tracershaded{\rowcolor{black!9}}",
    # Space above a group of rows, except on a slide, which has none to spare.
    r"\tracerroom": r"\def\tracerroom#1{\ifdefined\usebeamertemplate\else\rule{0pt}{#1}\fi}",
    # A formula that breaks only where it says so, and would sooner start a new line.
    r"\tracerwhole": r"""\protected\def\tracerwhole{\binoppenalty=10000 \relpenalty=10000
  \def\allowbreak{\penalty700 }\nobreak\hfil\penalty200\hfilneg}""",
    r"\tracerblank": r"\def\tracerblank{\rule{0pt}{1.6em}\rule[-0.2em]{4em}{0.4pt}}",
    r"\traceraside": r"\def\traceraside#1{{\small#1\par}}",
    r"\tracernotice": r"""\def\tracernotice#1{{\advance\leftskip1.5em
  \noindent\llap{\makebox[1.5em][l]{\scriptsize$\blacklozenge$}}#1\par}}""",
    r"\tracerlead": r"""\def\tracerlead#1{\par\addvspace{0.3em}\if@nobreak\else\filbreak\fi
  \noindent{\bfseries#1}\hskip0.8em\relax}""",
    r"\traceridea": r"\def\traceridea#1{\par\addvspace{0.4em}\structure{\bfseries#1}\par}",
}

_COLOURS = "".join(
    f"\n\\definecolor{{tracer{number}}}{{HTML}}{{{colour[1:].upper()}}}"
    for number, colour in enumerate(COLOURS)
)

# These need their packages to have been loaded.
_STYLES = {
    "[tracer tree": r"""\tikzset{tracer tree/.style={
  x=\tracerem, y=-1em, transform shape, draw=black!70,
  box/.style={draw, anchor=north, align=flush center, inner xsep=0.4em, inner ysep=0.25em,
    execute at end node=\strut},
  test/.style={box},
  caption/.style={above=0.3em, font=\itshape},
  leaf/.style={box, fill=black!7, /utils/exec=\let\pgfpathrectanglecorners\tracerrounded},
  pointer/.style={box, dashed, font=\itshape}}}""",
    "tracer chart": r"""\pgfplotsset{tracer chart/.style={
  compat=1.16, scale only axis, axis on top, axis lines*=left, tick align=outside,
  scaled ticks=false, tick label style={font=\footnotesize}, legend cell align=left,
  legend style={draw=none, font=\footnotesize, anchor=north, column sep=0.2em,
    /tikz/every even column/.append style={column sep=1em}}}}"""
    + _COLOURS,
    "[tracer plane": r"""\tikzset{tracer plane/.style={x=\tracerem, y=-\tracerem, draw=black!80,
  every node/.style={anchor=mid, inner sep=0pt, font=\footnotesize}}}"""
    + _COLOURS,
}


def engine_comment(body: str) -> list[str]:
    """Nothing, if pdflatex will do."""
    characters = beyond_pdflatex(body)
    if not characters:
        return []
    return [NEEDS_LUALATEX, f"% Compile with lualatex: pdflatex can't set {characters[0]}."]


def packages(body: str) -> str:
    return rf"\usepackage{{{_package_names(body)}}}"


def deferred_packages(body: str) -> str:
    """After the host's own, so that the host's options win and its maths fonts are kept."""
    names = _package_names(body).replace("amssymb, ", "")
    return rf"""\AddToHook{{begindocument/before}}{{%
  \RequirePackage{{{names}}}%
  \ifdefined\blacklozenge\else\RequirePackage{{amssymb}}\fi}}
\AddToHook{{package/cleveref/before}}{{\RequirePackage{{amsmath}}}}"""


def definitions(body: str, *, is_guest: bool = False) -> str:
    """Any of them may be read twice, as several of our files can share a document."""
    used = [_SPACING, *(text for sign, text in _DEFINITIONS.items() if sign in body)]
    # A passage needs only those before it.
    needed: list[str] = []
    for sign, text in reversed(_passages()):
        if sign in body or any(sign in later for later in needed):
            needed.insert(0, text)
    if is_guest and _NEEDS_T1.search(body):
        used.append(_BORROWED)
    styles = [text for sign, text in _STYLES.items() if sign in body]
    if styles and r"\tracersetrun" in body:
        styles = [r"\AtBeginDocument{%", *styles, "}"]
    # The host may itself have made @ a letter.
    opening = r"\edef\tracerrestore{\catcode64=\the\catcode64\relax}\makeatletter"
    return "\n".join([opening, *used, *needed, r"\tracerrestore", *styles])


def as_guest(body: str) -> str:
    """A file to \\input in the middle of someone's document."""
    lines = [
        "% The preamble of the document that inputs this file needs:",
        f"%   {packages(body)}",
        *needs_of_a_host(body),
        *engine_comment(body)[1:],
        # The group keeps the definitions from clashing with the host's.
        *(r"\par\begingroup", definitions(body, is_guest=True), "", body, "", r"\endgroup"),
    ]
    return "\n".join(lines) + "\n"


def _package_names(body: str) -> str:
    return ", ".join(names for sign, names in _PACKAGES.items() if sign in body)


@cache
def _passages() -> list[tuple[str, str]]:
    """The assets' definitions. Each passage follows a line that gives its key after %%."""
    folder = files("tracer.writers.latex").joinpath("assets")
    source = "".join(folder.joinpath(name).read_text("utf-8") for name in _ASSETS)
    return re.findall(r"^%% (\S+)\n(.*?)\n(?=%% |\Z)", source, re.MULTILINE | re.DOTALL)
