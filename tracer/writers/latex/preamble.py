"""The packages, fonts and definitions that a body needs, and no others."""

from tracer.writers.charts.style import COLOURS
from tracer.writers.latex.escaping import beyond_pdflatex

# Editors and `compile_pdf` read this first line to choose the engine.
NEEDS_LUALATEX = "% !TeX program = lualatex"

# Each is loaded if the body contains its key, so the first always is.
_PACKAGES = {
    "": "amsmath, amssymb, array, booktabs, xcolor, colortbl",
    r"\begin{longtable}": "longtable",
    r"\begin{tikzpicture}": "tikz",
    r"\begin{axis}": "pgfplots",
}

_SPACING = r"""\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em plus 0.1em}
\setlength{\emergencystretch}{0.5\linewidth}
\setlength{\tabcolsep}{0.5em}
\setlength{\jot}{0.5em}
\renewcommand{\arraystretch}{1.1}
\allowdisplaybreaks[1]
\clubpenalty=10000 \widowpenalty=10000"""

# Each is included if the body contains its key.
_DEFINITIONS = {
    "{tracerfigure}": r"""\newenvironment{tracerfigure}
  {\par\addvspace{0.3em}\centering\small}{\par\addvspace{0.5em}}""",
    "{longtable}": r"\setlength{\LTpre}{1.2em}\setlength{\LTpost}{0.3em}",
    r"\tracerchosen": r"""\newcommand{\tracerchosen}
  {\rowcolor{black!9}\makebox[0pt]{\scriptsize$\blacktriangleright$}}""",
    r"\tracerblank": r"""\newcommand{\tracerblank}
  {\rule{0pt}{1.6em}\rule[-0.2em]{4em}{0.4pt}}""",
    r"\tracernote": r"""\newcommand{\tracernote}[1]
  {\makebox[0pt]{\parbox[t]{\linewidth}
    {\centering\footnotesize\rule{0pt}{1.3em}\textcolor{black!75}{#1}\strut}}}""",
    r"\traceraside": r"\newcommand{\traceraside}[1]{{\small\textcolor{black!75}{#1}\par}}",
    r"\tracernotice": r"""\newcommand{\tracernotice}[1]
  {{\leftskip=1.5em\noindent\llap{\makebox[1.5em][l]{\scriptsize$\blacklozenge$}}#1\par}}""",
    r"\tracerroom": r"""% Keeps a heading on the page where its long table starts.
\newcommand{\tracerroom}
  {\par\penalty0 \ifdim\dimexpr\pagegoal-\pagetotal\relax<14\baselineskip\newpage\fi}""",
    "[tracer tree": r"""\tikzset{tracer tree/.style={
  x=1em, y=-1em, transform shape, draw=black!70,
  box/.style={draw, anchor=north, align=flush center, inner xsep=0.4em, inner ysep=0.25em,
    execute at end node=\strut},
  test/.style={box},
  leaf/.style={box, rounded corners=0.4em, fill=black!7},
  pointer/.style={box, dashed, font=\itshape},
  branch/.style={fill=white, align=flush center, inner sep=0.05em, font=\footnotesize\itshape,
    execute at end node=\strut}}}""",
    "tracer chart": r"""\pgfplotsset{tracer chart/.style={
  compat=1.16, scale only axis, axis on top, axis lines*=left, tick align=outside,
  scaled ticks=false, tick label style={font=\footnotesize}, legend cell align=left,
  legend style={draw=none, font=\footnotesize, anchor=north, column sep=0.2em,
    /tikz/every even column/.append style={column sep=1em}}}}"""
    + "".join(
        f"\n\\definecolor{{tracer{number}}}{{HTML}}{{{colour[1:].upper()}}}"
        for number, colour in enumerate(COLOURS)
    ),
}

_PDFLATEX_FONTS = r"""\usepackage[T1]{fontenc}
\usepackage{lmodern}"""

_LUALATEX_FONTS = r"""\usepackage{fontspec}
% What Latin Modern lacks comes from the first of these fonts that is installed and has it.
\directlua{
  local installed = {}
  for _, font in ipairs({
    "Noto Serif:", "DejaVu Serif:", "Times New Roman:script=arab", "Noto Serif CJK JP:",
    "Noto Sans CJK JP:", "Hiragino Sans:", "PingFang SC:", "Yu Gothic:", "Microsoft YaHei:",
    "Malgun Gothic:", "Noto Sans Devanagari:script=dev2", "Noto Sans Thai:script=thai",
    "DejaVu Sans:script=arab", "Droid Sans Fallback:", "Arial Unicode MS:", "Segoe UI Symbol:"
  }) do
    if luaotfload.aux.resolve_fontname(font:match("[^:]+")) then
      table.insert(installed, font .. ";mode=harf")
    end
  end
  luaotfload.add_fallback("installed", installed)
}
\setmainfont{Latin Modern Roman}[RawFeature={fallback=installed}]
\setmonofont{Latin Modern Mono}[RawFeature={fallback=installed}]
% A character that no font has stops the run, instead of leaving a gap.
\tracinglostchars=3"""


def engine_comment(body: str) -> list[str]:
    """Nothing, if pdflatex will do."""
    characters = beyond_pdflatex(body)
    if not characters:
        return []
    return [NEEDS_LUALATEX, f"% Compile with lualatex: pdflatex can't set {characters[0]}."]


def fonts(body: str) -> str:
    return _LUALATEX_FONTS if beyond_pdflatex(body) else _PDFLATEX_FONTS


def packages(body: str) -> str:
    names = ", ".join(names for sign, names in _PACKAGES.items() if sign in body)
    return rf"\usepackage{{{names}}}"


def definitions(body: str) -> str:
    used = (definition for sign, definition in _DEFINITIONS.items() if sign in body)
    return "\n".join([_SPACING, *used])
