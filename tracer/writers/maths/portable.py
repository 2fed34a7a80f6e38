"""The TeX between Markdown's dollars, which GitHub, KaTeX and pandoc must all read.

pandoc's PDFs stop at a bare ≤ or α, in prose and in \\text alike, so signs are always commands.
"""

import re
from unicodedata import normalize

from tracer.writers.characters import visible
from tracer.writers.maths.symbols import ACCENTS, SYMBOLS
from tracer.writers.maths.tex import TexMaths, maths_character

_BELOW, _ABOVE = "₀-₎ₐ-ₜᵢ-ᵥⱼ", "⁰ⁱ⁴-ⁿᵇʲᵏᵐˢᵗ"
_SYMBOLS = "".join(sign for sign in SYMBOLS if sign > "ÿ")
# A letter of a Greek word is not a sign.
_SIGN = (
    f"(?P<below>[{_BELOW}]+)|(?P<above>[{_ABOVE}]+)|[a-zA-Zα-ω][{''.join(ACCENTS)}]|ȳ"
    f"|[{_SYMBOLS}](?<![Ά-ώ]{{2}})(?!(?<=[Ά-ώ])[Ά-ώ])"
)
# KaTeX's text fonts also lack these, which prose may keep.
_SIGN_IN_TEXT = re.compile(_SIGN.replace(_ABOVE, _ABOVE + "¹²³") + "|[×÷±½]")
_LATIN = r"(?:[0-9A-Za-zÀ-ž]|(?<=\d)\.(?=\d))"
# A dollar may touch neither a letter nor a digit, so a sign takes its whole word with it.
_WORD_WITH_SIGNS = re.compile(f"(?<!{_LATIN})(?:{_LATIN}*?(?:{_SIGN}))+{_LATIN}*")


def signs_as_maths(prose: str) -> str:
    def maths(word: re.Match[str]) -> str:
        return "$" + shielded(rf"\text{{{_inside_text(word[0])}}}") + "$"

    # A negative number stays text, so that it can be pasted into a spreadsheet.
    return _WORD_WITH_SIGNS.sub(maths, re.sub(r"−(?=\d)", "-", prose))


def shielded(maths: str) -> str:
    """Spaces keep an underscore that follows a brace from starting emphasis."""
    return maths.replace(r"\text{}", " ").replace("}_", "} _ ").strip()


def _inside_text(words: str) -> str:
    return _SIGN_IN_TEXT.sub(lambda sign: rf"}}{_command(sign)}\text{{", visible(words))


def _command(sign: re.Match[str]) -> str:
    if sign["below"] or sign["above"]:
        script = normalize("NFKC", sign[0]).replace("−", "-")
        return f"{{}}{'_' if sign['below'] else '^'}{{{script}}}"
    return maths_character(sign[0]) or rf"\text{{{sign[0]}}}"


# GitHub refuses \operatorname.
MATHS = TexMaths(_inside_text, function=r"\mathop{\mathrm{%s}}")
