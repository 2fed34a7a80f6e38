"""What drawings of trees and charts share. They are laid out in ems."""

from tracer.writers.html.escaping import attribute, escape
from tracer.writers.metrics import text_width

# Coordinates are whole numbers of these, which keeps them short. The stylesheet's type agrees.
UNITS_PER_EM = 20
# The reader's font is unknown, so there is room for one wider than Latin Modern.
_FONT_ALLOWANCE = 1.12


def units(ems: float) -> int:
    return round(ems * UNITS_PER_EM)


def type_width(text: str) -> float:
    return _FONT_ALLOWANCE * text_width(text)


def text(words: str, x: float, y: float, style: str = "") -> str:
    return f"<text x={units(x)} y={units(y)}{style and f' class={style}'}>{escape(words)}</text>"


def picture(content: str, width: float, height: float, label: str) -> str:
    """It shrinks with the page, down to a size that the stylesheet sets from `--width`."""
    view = f"0 0 {units(width)} {units(height)}"
    opening = f'<svg viewBox="{view}" style="--width:{width:.1f}em" aria-label={attribute(label)}>'
    return f"{opening}{content}</svg>"
