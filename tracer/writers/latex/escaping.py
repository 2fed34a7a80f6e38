"""Anyone's text as LaTeX that prints it as typed."""

import re
from itertools import groupby
from unicodedata import decomposition, east_asian_width, normalize

from tracer.basics.sentences import UNSPACED, language_code
from tracer.writers.characters import visible
from tracer.writers.maths.tex import maths_character

_COMMANDS = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "|": r"\textbar{}", '"': r"\textquotedbl{}", "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}", "\u00a0": "~", "\u00ad": r"\-", "\u2009": r"\,", "\u202f": r"\,",
    "\u2010": "-", "\u2011": "-", "\u2044": "/",
}  # fmt: skip
# What pdflatex reads from UTF-8 and finds in the T1 and TS1 encodings.
_NATIVE = (
    frozenset(map(chr, range(0xA1, 0x17F)))
    .difference("ĦħĸĿŀŉŦŧ")
    .union("ȘșȚțȲȳ–—‘’‚“”„†‡•…‰‹›€™№₩₫₦₱")
)
_TEXT_ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u",
    "\u0307": ".", "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0323": "d",
    "\u0327": "c", "\u0328": "k", "\u0331": "b",
}  # fmt: skip
_SCRIPTS = {"<sub>": r"\textsubscript", "<super>": r"\textsuperscript"}
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_CHARACTER = re.compile(".[\u0300-\u036f]*", re.DOTALL)
# Pairs that the fonts would fuse into a dash or a low quote.
_LIGATURE = re.compile(r"(?<=-)(?=[-–])|(?<=–)(?=-)|(?<=,)(?=,)|(?<=[!?])(?=‘)")
# A phrase in Hebrew or Arabic letters.
_RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef]+(?: +[\u0590-\u065f\u066e-\u06ef]+)*")


def escape(text: str) -> str:
    runs = groupby(_CHARACTER.findall(visible(text)), _style)
    source = "".join(_run(style, list(characters)) for style, characters in runs)
    source = _LIGATURE.sub(r"\\/", source)
    source = _RIGHT_TO_LEFT.sub(r"{\\textdir TRT \g<0>}", source)
    # After \\ or \item, these would be taken for an option.
    return re.sub(r"\A(\s*)([\[*])", r"\1{\2}", source)


def beyond_pdflatex(source: str) -> list[str]:
    """The characters of this LaTeX source that only a Unicode engine can set."""
    return [char for char in dict.fromkeys(_BEYOND_ASCII.findall(source)) if char not in _NATIVE]


def _style(character: str) -> str:
    tag = decomposition(character[0]).partition(" ")[0]
    return tag if tag in _SCRIPTS and character not in "ªº™" else "plain"


def _run(style: str, characters: list[str]) -> str:
    if style in _SCRIPTS:
        return f"{_SCRIPTS[style]}{{{escape(normalize('NFKC', ''.join(characters)))}}}"
    return "".join(map(_character, characters))


def _character(character: str) -> str:
    if character in _COMMANDS:
        return _COMMANDS[character]
    if character in _NATIVE or (character.isascii() and character not in "<>"):
        return character
    base, *marks = list(normalize("NFD", character))
    is_latin = base.isascii() and base.isalpha()
    # A letter that Unicode has no accented form of, such as f̂, is somebody's variable.
    if (not is_latin or len(character) > 1) and (maths := maths_character(character)):
        return f"${maths}$"
    if is_latin and len(marks) == 1 and marks[0] in _TEXT_ACCENTS:
        return f"\\{_TEXT_ACCENTS[marks[0]]}{{{base}}}"
    if language_code() in UNSPACED and east_asian_width(character[0]) == "F":
        return character
    # Such as ⅓, ℃ and the ligature ﬁ, which can be spelt with ordinary characters.
    plainer = normalize("NFKC", character)
    if plainer != character:
        return escape(plainer)
    return _COMMANDS.get(character[0], character[0]) + character[1:]
