"""The fonts and the line breaking that a document's characters and language need."""

import re
from textwrap import fill

from tracer.basics.sentences import ENGLISH, language_code
from tracer.writers.latex.escaping import beyond_pdflatex
from tracer.writers.metrics import CHINESE_FONTS

_FOR_PDFLATEX = r"""\usepackage[T1]{fontenc}
\usepackage{lmodern}"""

# Each is a name, and after a colon any options.
_FALLBACKS = (
    "Noto Serif:", "DejaVu Serif:", "Times New Roman:script=arab",
    "Noto Sans Devanagari:script=dev2", "Noto Sans Thai:script=thai", "DejaVu Sans:script=arab",
)  # fmt: skip
_EAST_ASIAN = (
    "Noto Serif CJK JP:", "Noto Sans CJK JP:", "Hiragino Sans:", "PingFang SC:", "Yu Gothic:",
    "Microsoft YaHei:", "Malgun Gothic:",
)  # fmt: skip
_LAST_RESORTS = ("Droid Sans Fallback:", "Arial Unicode MS:", "Segoe UI Symbol:")
_SONG_FONTS = ("Noto Serif CJK SC", "Source Han Serif SC", "Songti SC", "SimSun", "FandolSong")

_FOR_LUALATEX = r"""\usepackage{fontspec}
% What Latin Modern lacks comes from the first of these fonts that is installed and has it.
\directlua{
  local installed = {}
  for _, font in ipairs({
FALLBACKS
  }) do
    if luaotfload.aux.resolve_fontname(font:match("[^:]+")) then
      table.insert(installed, font .. ";mode=harf")
    end
  endCHINESE
  luaotfload.add_fallback("installed", installed)
}
\setmainfont{Latin Modern Roman}[RawFeature={fallback=installed}BOLD]
\setmonofont{Latin Modern Mono}[RawFeature={fallback=installed}]
% A character that no font has stops the run, instead of leaving a gap.
\tracinglostchars=3"""

# Just one, as each takes TeX long to read for the first time.
_FIRST_CHINESE = r"""
  local bold = {table.unpack(installed)}
  for _, font in ipairs({
FONTS
  }) do
    if luaotfload.aux.resolve_fontname(font) then
      table.insert(installed, 1, font .. ":mode=harf")
      table.insert(bold, 1, font .. "/B:mode=harf")
      break
    end
  end
  luaotfload.add_fallback("bold", bold)"""

# This needs no language's own package. Where TeX lacks the patterns, no word is hyphenated.
_LINE_BREAKING = (
    r"\IfFileExists{babel-CODE.ini}{\usepackage{babel}\babelprovide[import=CODE, main]{tracer}}{}"
)


def fonts(body: str) -> str:
    return "\n".join([_for_lualatex() if beyond_pdflatex(body) else _FOR_PDFLATEX, *_breaking()])


def needs_of_a_host(body: str) -> list[str]:
    """Comments on what else the preamble of someone's own document must have."""
    if not beyond_pdflatex(body):
        return []
    if language_code() == "zh":
        return [r"%   \usepackage{ctex}, or whatever else sets Chinese and breaks its lines"]
    return [f"%   {line}" for line in fonts(body).splitlines()]


def _for_lualatex() -> str:
    places = {"FALLBACKS": _listed(*_FALLBACKS, *_EAST_ASIAN, *_LAST_RESORTS)}
    if language_code() == "zh":
        places = {
            "FALLBACKS": _listed(*_FALLBACKS, *_LAST_RESORTS),
            "CHINESE": _FIRST_CHINESE.replace("FONTS", _listed(*_SONG_FONTS, *CHINESE_FONTS)),
            "BOLD": ",\n  BoldFeatures={RawFeature={fallback=bold}}",
        }
    return re.sub("FALLBACKS|CHINESE|BOLD", lambda place: places.get(place[0], ""), _FOR_LUALATEX)


def _listed(*names: str) -> str:
    unbroken = ", ".join(f'"{name}"'.replace(" ", "~") for name in names)
    return fill(unbroken, 98, initial_indent="    ", subsequent_indent="    ").replace("~", " ")


def _breaking() -> list[str]:
    code = language_code()
    return [] if code == ENGLISH else [_LINE_BREAKING.replace("CODE", code)]
