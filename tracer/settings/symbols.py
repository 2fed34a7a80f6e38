"""A course's own symbols, read from what a teacher would type in LaTeX: w^{(t)}_i, \\mathcal{L}."""

import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from tracer.basics.errors import TracerError, require_known

ROW = "i"
# What `notation` can rename, and whether each has a round and a row that it can place.
_OF_A_ROUND, _OF_A_ROW = ("model", "learner", "error", "alpha"), ("weight", "residual")
ROLES = (
    *("model", "learner", "rate", "round", "residual", "leaf", "loss", "gain"),
    *("target", "probability", "weight", "error", "alpha", "impurity"),
)

_LETTERS = r"\\?(?:[^\W\d_][\u0302-\u0304]?){1,10}"
_WORD = re.compile(rf"({_LETTERS}?)([_ -]?hat)?")
_COMMAND = r"\\([a-z]+)(?:\s*\{(.+)\}|\s+(\S+))"
_ACCENTS = {"hat": "\u0302", "widehat": "\u0302", "tilde": "\u0303", "bar": "\u0304"}
_UPRIGHT = ("text", "mathrm", "operatorname")
_TEX_LETTERS = {r"\ell": "ℓ", r"\varepsilon": "ε", r"\varphi": "φ"}
_SCRIPT = r"([_^])\s*(?:\{([^{}]*)\}|(\w|\(\w\)))\s*|\((\w)\)\s*"
_PLACED = rf"([^_^(]+)((?:{_SCRIPT})+)"


class Form(NamedTuple):
    """A symbol's name, and the indices that go below it, above it and in brackets after it.

    Each index is one letter: i for the row, and any other for the round.
    """

    name: str
    below: str = ""
    above: str = ""
    after: str = ""
    is_above_bracketed: bool = False

    @property
    def indices(self) -> str:
        return self.below + self.above + self.after

    @property
    def round(self) -> str:
        return self.indices.replace(ROW, "")


def read_notation(typed: Mapping[str, str]) -> dict[str, Form]:
    """By role. A symbol that shows the round also names the round's letter."""
    forms = {role: _form(role, text) for role, text in typed.items()}
    letters = {form.round for form in forms.values() if form.round}
    letters |= {forms["round"].name} if "round" in forms else set()
    if len(letters) > 1:
        raise TracerError(f"notation calls the round {' and '.join(sorted(letters))}. Choose one.")
    return {"round": Form(min(letters))} | forms if letters else forms


def _form(role: str, text: str) -> Form:
    require_known("notation", "role", role, ROLES)
    if name := _name(text):
        return Form(name)
    placed = re.fullmatch(
        _PLACED, text.removesuffix("(x)") if role in ("model", "learner") else text
    )
    if not (placed and (name := _name(placed[1]))):
        raise TracerError(
            f'The symbol for {role} must be a letter or a short word: "{text}". '
            r"These work too: \mathcal{L}, \hat{f}, w^{(t)}_i and D_t(i)."
        )
    scripts = [
        (sign, "".join(rest).replace(" ", "")) for sign, *rest in re.findall(_SCRIPT, placed[2])
    ]
    below, above, after = (dict(scripts).get(sign, "") for sign in ("_", "^", ""))
    is_bracketed = above.startswith("(") and above.endswith(")")
    above = above[1:-1] if is_bracketed else above
    form = Form(name, below.replace(",", ""), above.replace(",", ""), after, is_bracketed)
    if len(dict(scripts)) < len(scripts) or not _is_placed_well(role, form):
        raise TracerError(f'The symbol for {role} can\'t be "{text}". {_what_it_takes(role)}')
    return form


def _is_placed_well(role: str, form: Form) -> bool:
    if not form.indices.isalpha() or form.after not in ("", ROW):
        return False
    rows, rounds = form.indices.count(ROW), len(form.round)
    return (
        rows == 1 and rounds <= 1
        if role in _OF_A_ROW
        else role in _OF_A_ROUND and (rows, rounds) == (0, 1)
    )


def _what_it_takes(role: str) -> str:
    if role in _OF_A_ROW:
        return "It takes i for the row, and one other letter for the round: w^{(t)}_i or D_t(i)."
    if role in _OF_A_ROUND:
        return "It takes one letter, not i, for the round: F^{(t)} or F_t."
    return f"Only these take indices: {', '.join((*_OF_A_ROUND, *_OF_A_ROW))}."


def _name(text: str) -> str:
    """Takes lambda for λ, Delta for Δ and fhat for f̂, which are hard to type. Empty if no name."""
    text = text.strip()
    if command := re.fullmatch(_COMMAND, text):
        inner = command[2] or command[3]
        if command[1] in _UPRIGHT:
            return inner if inner.isalpha() and re.fullmatch(_LETTERS, inner) else ""
        if command[1] == "mathcal":
            return _calligraphic(inner) if re.fullmatch("[A-Z]", inner) else ""
        if command[1] in _ACCENTS:
            return (name := _name(inner)) and name + _ACCENTS[command[1]]
    if not (word := _WORD.fullmatch(text)):
        return ""
    name = _TEX_LETTERS.get(word[1]) or _greek(word[1].removeprefix("\\"))
    return name + "\u0302" if word[2] else name


def _greek(name: str) -> str:
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")
    except KeyError:
        return name


def _calligraphic(capital: str) -> str:
    # Unicode had these few before it had the whole alphabet.
    older = "" if capital in "BEFHILMR" else "MATHEMATICAL "
    return unicodedata.lookup(f"{older}SCRIPT CAPITAL {capital}")
