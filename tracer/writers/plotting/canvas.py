"""A figure that needs no pyplot, the type that goes on it, and its bytes."""

from functools import cache
from io import BytesIO
from math import sqrt
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.textpath import text_to_path

from tracer.basics.sentences import language_code
from tracer.writers.characters import visible
from tracer.writers.metrics import CHINESE_FONTS
from tracer.writers.wrapping import GLUE, wrap

POINTS = 10
INCHES_PER_EM = POINTS / 72
INK = "#222222"
_OTHER_SCRIPTS = (
    "Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "Microsoft YaHei", "Malgun Gothic",
    "Droid Sans Fallback", "Arial Unicode MS",
)  # fmt: skip
_MOST_PIXELS = 40_000_000
# Without dates, the same plot gives the same file.
_METADATA: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


class NotebookFigure(Figure):
    """A plain Figure shows itself in a notebook only once pyplot has chosen a backend."""

    def _repr_png_(self) -> bytes:
        return rendered(self, "png", dpi=100)


def rendered(figure: Figure, kind: str, dpi: float = 200) -> bytes:
    width, height = figure.get_size_inches()
    dpi = min(dpi, sqrt(_MOST_PIXELS / (width * height)))
    buffer = BytesIO()
    with rc_context({"svg.hashsalt": "tracer"}):
        figure.savefig(buffer, format=kind, dpi=dpi, metadata=_METADATA.get(kind))
    return buffer.getvalue()


def literal(scale: float = 1) -> dict[str, Any]:
    """Properties for text that is drawn as typed, dollar signs and all."""
    return {"fontproperties": font(scale), "parse_math": False, "usetex": False, "color": INK}


def font(scale: float = 1) -> FontProperties:
    return FontProperties(family=_families(language_code() == "zh"), size=POINTS * scale)


def width_in_ems(text: str) -> float:
    width, _, _ = text_to_path.get_text_width_height_descent(text.replace(GLUE, " "), font(), False)
    return float(width) / POINTS


def wrapped(text: str, ems: float) -> str:
    return "\n".join(wrap(visible(text), ems, width_in_ems))


def lacks_chinese() -> bool:
    return language_code() == "zh" and len(_families(True)) == 1


@cache
def _families(is_chinese: bool) -> list[str]:
    installed = {entry.name for entry in fontManager.ttflist}
    others = dict.fromkeys([*(CHINESE_FONTS if is_chinese else ()), *_OTHER_SCRIPTS])
    return ["DejaVu Sans", *(name for name in others if name in installed)]
