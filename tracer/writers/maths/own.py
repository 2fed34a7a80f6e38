"""An author's own TeX, with our figures set in."""

from tracer.document.blocks import Tex
from tracer.writers.maths.layout import FLAT
from tracer.writers.maths.tex import TexMaths


def own_source(tex: Tex, maths: TexMaths) -> str:
    """Each figure is one group, so it can be a command's argument or an exponent."""
    return tex.source(lambda figure: f"{{{maths.row(FLAT.row(figure))}}}")
