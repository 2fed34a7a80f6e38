"""Finding a tabular in LaTeX. No macro is expanded: a command is known here, or refused."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

from tracer.basics import limits
from tracer.basics.errors import TracerError
from tracer.data.readers.layout import numbered_table
from tracer.data.table import Record, check_size, quoted, tidy

_BEGIN = re.compile(r"\\begin\s*\{(tabular[*xy]?|longtable|array)\}")
_ROW_END = re.compile(r"\\\\\s*(?:$|[\\%\[])")
_SAMPLE_LINES = 20
_COMMENT = re.compile(r"(\\.)|%.*")
_TOKEN = re.compile(r"\\[A-Za-z]+\*?|\\\\\*|\\.|---?|\s+|[^\W_]+|.", re.DOTALL)
_OPTIONS = re.compile(r"(?:\s*(?:\[[^\]\n]*\]|\([lr]+\)))*\s*")
_ROW_SPACE = re.compile(r"(?:\[\s*-?[\d.]+\s*\\?[a-z]{2,}\s*\])?")

_ROW_ENDS = (r"\\", r"\\*", r"\tabularnewline")
_MATHS_SWITCHES = ("$", r"\(", r"\)")
# These change only how the cell looks.
_STYLES = """bf it em rm sf tt sc sl bfseries itshape ttfamily scshape centering raggedright
    raggedleft arraybackslash small footnotesize scriptsize large strut displaystyle ensuremath
    mathbf mathit mathrm mathsf mathtt boldsymbol bm underline num left right ! - / hline
    endhead endfirsthead endfoot endlastfoot""".split()  # noqa: SIM905
_TEXT_STYLES = "text textbf textit textrm textsf texttt textsc textsl textnormal emph mbox".split()  # noqa: SIM905
# How many arguments to pass over, after any options.
_SKIPPED = {
    **dict.fromkeys(("toprule", "midrule", "bottomrule", "addlinespace", "hdashline"), 0),
    **dict.fromkeys(("cline", "cmidrule", "noalign", "caption", "label", "hspace", "vspace"), 1),
    **dict.fromkeys(("rowcolor", "cellcolor", "color", "textcolor", "phantom"), 1),
    "rule": 2,
}
_SIGNS = {
    **{sign: sign for sign in "&%$#_{}"},
    **dict.fromkeys((" ", "\n", ",", ";", ":", "quad", "qquad"), " "),
    "le": "≤",
    "leq": "≤",
    "ge": "≥",
    "geq": "≥",
    "ne": "≠",
    "neq": "≠",
    "lt": "<",
    "gt": ">",
    "textless": "<",
    "textgreater": ">",
    "times": "×",
    "pm": "±",
    "checkmark": "✓",
    "ldots": "…",
    "dots": "…",
    "textdegree": "°",
    "euro": "€",
    "pounds": "£",
    "ss": "ß",
    "textbackslash": "\\",
    "textasciitilde": "~",
    "textasciicircum": "^",
    "lambda": "λ",
}
_ACCENTS = {"'": "\u0301", "`": "\u0300", '"': "\u0308", "^": "\u0302", "~": "\u0303"}
_TYPED_SIGNS = {"~": " ", "--": "–", "---": "—"}


def has_tabular(text: str) -> bool:
    """Its rows alone may have been copied."""
    if "\\" not in text:
        return False
    lines = [line for line in text.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES] if "&" in line]
    rows = sum(bool(_ROW_END.search(line)) for line in lines)
    return bool(_BEGIN.search(text)) or (rows > 0 and rows >= len(lines) - 1)


def split_tabular(text: str, name: str, sheet: str | None) -> list[Record]:
    """The records of the file's one tabular, or of the one that `sheet` numbers."""
    text = _COMMENT.sub(lambda match: match[1] or "", text)
    found = list(_BEGIN.finditer(text))
    # Beside a tabular, an array is part of a formula.
    beginnings = [begin for begin in found if begin[1] != "array"] or found
    begin = numbered_table(beginnings, name, sheet) if beginnings else None
    return list(_Tabular(text, name, begin).records())


class _Tabular:
    """Reads on through the text, a token at a time."""

    def __init__(self, text: str, name: str, begin: re.Match[str] | None) -> None:
        self._text, self._name, self._begin = text, name, begin
        self._at = begin.end() if begin else 0
        self._is_maths = False
        self._span = 1

    def records(self) -> Iterator[Record]:
        if self._begin:
            has_width = self._begin[1] in ("tabular*", "tabularx", "tabulary")
            self._skip_arguments(1 + has_width)
        line, counted, ending, rows = 1, 0, "start", 0
        while ending not in ("", r"\end"):
            cells: list[str] = []
            ending = "&"
            while ending == "&":
                self._is_maths, self._span = False, 1
                cell, ending = self._until(("&", *_ROW_ENDS, r"\end", ""), depth=0)
                cells += [tidy(cell), *[""] * (self._span - 1)]
                check_size(rows, len(cells))
            line, counted = line + self._text.count("\n", counted, self._at), self._at
            self._pass(_ROW_SPACE)
            rows += 1
            yield Record(line, cells)
        if self._begin and not ending:
            raise self._fault(rf"\begin{{{self._begin[1]}}} has no \end")

    def _until(self, endings: tuple[str, ...], depth: int) -> tuple[str, str]:
        """The text up to one of the endings, and which of them it was."""
        if depth > limits.TABULAR_BRACES:
            raise self._fault(f"Braces are nested past the limit of {limits.TABULAR_BRACES}")
        pieces = []
        while (token := self._token()) not in endings:
            pieces.append(self._meaning(token, depth))
        return "".join(pieces), token

    def _meaning(self, token: str, depth: int) -> str:
        if token in ("", "}", "&", r"\end", *_ROW_ENDS):
            raise self._fault("Its braces don't match within the cell")
        if token == "{":
            return self._until(("}",), depth + 1)[0]
        if token in _MATHS_SWITCHES:
            self._is_maths = not self._is_maths
            return ""
        if token.startswith("\\"):
            return self._command(token[1:].removesuffix("*"), depth)
        return "" if self._is_maths and token.isspace() else _TYPED_SIGNS.get(token, token)

    def _command(self, command: str, depth: int) -> str:
        if command in _SKIPPED:
            self._skip_arguments(_SKIPPED[command])
        elif command == "multicolumn":
            span = self._argument(depth).strip()
            if not re.fullmatch("[1-9][0-9]{0,3}", span):
                raise self._fault(r"\multicolumn needs a number of columns")
            self._span = int(span)
            self._skip_arguments(1)
        elif command in _TEXT_STYLES:
            was_maths, self._is_maths = self._is_maths, False
            words, self._is_maths = self._argument(depth), was_maths
            return words
        elif command in _ACCENTS:
            letters = self._argument(depth)
            return letters[:1] + _ACCENTS[command] + letters[1:] if letters else command
        elif command not in _STYLES:
            return _SIGNS.get(command) or self._greek(command)
        return ""

    def _greek(self, command: str) -> str:
        case = "CAPITAL" if command.istitle() else "SMALL"
        with suppress(KeyError):
            if command.isascii():
                return unicodedata.lookup(f"GREEK {case} LETTER {command.upper()}")
        shown = quoted("\\" + command)
        raise self._fault(f"{shown} is not a command that Tracer reads. Type the cell as it prints")

    def _argument(self, depth: int) -> str:
        while (token := self._token()).isspace():
            pass
        if token.startswith("\\"):
            raise self._fault(f"Put braces round {quoted(token)}")
        return self._meaning(token, depth)

    def _skip_arguments(self, count: int) -> None:
        self._pass(_OPTIONS if count else _ROW_SPACE)
        for _ in range(count):
            while (token := self._token()).isspace():
                pass
            depth = int(token == "{")
            while depth and token:
                token = self._token()
                depth += (token == "{") - (token == "}")

    def _token(self) -> str:
        """Empty at the end of the text."""
        return self._pass(_TOKEN)

    def _pass(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._text, self._at)
        self._at = match.end() if match else self._at
        return match[0] if match else ""

    def _fault(self, what: str) -> TracerError:
        line = self._text.count("\n", 0, self._at) + 1
        return TracerError(f"Cannot read the tabular at line {line} of {self._name}. {what}.")
