"""One file for a teacher's preamble, which defines \\tracerpiece and \\tracervalue for a run."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import isfinite

from msgspec import Struct

from tracer.basics.arithmetic import Number
from tracer.basics.errors import TracerError
from tracer.document.blocks import Block
from tracer.writers.characters import visible
from tracer.writers.latex import preamble
from tracer.writers.latex.blocks import set_blocks
from tracer.writers.latex.escaping import escape
from tracer.writers.latex.fonts import needs_of_a_host
from tracer.writers.latex.page import HOSTED, joined

_NUMERAL = re.compile(r"([-−]?)([\d.]+)(?:/(\d+))?")


class Figure(Struct, frozen=True):
    """A number, and how it is printed when no places are asked for: "0.4236" or "-3/10"."""

    number: Number
    printed: str


def write_macros(
    run: str,
    pieces: Mapping[str, Sequence[Block]],
    values: Mapping[str, Figure | str],
    comment: str = "",
) -> str:
    """Names and addresses are typed as they are, but with a backslash before \\, %, #, { and }."""
    if not run.strip():
        raise TracerError("The run needs a name, for \\tracerpiece and \\tracervalue to use.")
    entries = [rf"\tracersetrun{{{_key(run)}}}"]
    entries += (_value(address, value) for address, value in values.items())
    for name, blocks in pieces.items():
        source = joined(set_blocks(blocks, HOSTED))
        entries.append(f"\n\\tracersetpiece{{{_key(name)}}}{{%\n{source}}}")
    body = "\n".join(entries)
    lines = [
        *(f"% {visible(line)}".rstrip() for line in comment.splitlines()),
        "% Input this file in the preamble. Then, anywhere in the document:",
        rf"%   \tracerpiece{{{_key(run)}}}{{name}}",
        rf"%   \tracervalue[places]{{{_key(run)}}}{{address}}",
        *preamble.engine_comment(body)[1:],
        *(["% The preamble also needs:", *needs] if (needs := needs_of_a_host(body)) else []),
        *(preamble.deferred_packages(body), preamble.definitions(body, is_guest=True), "", body),
    ]
    return "\n".join(lines) + "\n"


def _key(name: str) -> str:
    # TeX would read ^^ as the start of a character's code.
    return re.sub(r"[\\%#{}]", r"\\\g<0>", visible(name)).replace("^^", "^{}^{}")


def _value(address: str, value: Figure | str) -> str:
    if isinstance(value, Figure) and isinstance(value.number, float) and not isfinite(value.number):
        value = value.printed
    if isinstance(value, str):
        return rf"\tracersettext{{{_key(address)}}}{{{escape(value)}}}"
    # As in `round_half_away`, a float has 15 digits, and noise 7 places further on is cleared.
    is_float = isinstance(value.number, float)
    ratio = Fraction(f"{value.number:.15g}") if is_float else Fraction(value.number)
    allowance = 5 if is_float else 0
    parts = (_key(address), _printed(value.printed), ratio.numerator, ratio.denominator, allowance)
    return r"\tracersetnumber" + "".join(f"{{{part}}}" for part in parts)


def _printed(text: str) -> str:
    if not (numeral := _NUMERAL.fullmatch(text)):
        return rf"\tracertext{{{escape(text.replace('-', '−'))}}}"
    sign, top, bottom = numeral.groups()
    digits = rf"\tracerfraction{{{top}}}{{{bottom}}}" if bottom else top
    return rf"\tracerminus {digits}" if sign else digits
