"""An author's own TeX as MathML."""

import re
from html import unescape
from xml.etree.ElementTree import tostring

from tracer.basics.expressions import Numeral, Words
from tracer.document.blocks import Tex
from tracer.writers.characters import visible
from tracer.writers.html.escaping import escape

# A name from the data goes through the converter as one private character, and so stays text.
_FIRST_PRIVATE = 0xF0000
# The converter knows an alignment only by this name.
_ALIGNED = re.compile(r"(\\(?:begin|end)\{)aligned\}")


def own_maths(tex: Tex) -> str:
    from latex2mathml.converter import convert_to_element

    names: dict[int, str] = {}

    def spell(figure: Numeral | Words) -> str:
        if isinstance(figure, Numeral):
            return f"{{{figure.text}}}"
        names[code := _FIRST_PRIVATE + len(names)] = visible(figure.text).replace(" ", "\u00a0")
        return chr(code)

    source = _ALIGNED.sub(r"\1align*}", tex.source(spell))
    try:
        maths = convert_to_element(source, display="block" if tex.is_display else "inline")
    except Exception:  # Its errors have no other class in common.
        return f"<code>{escape(tex.source(lambda figure: figure.text))}</code>"
    del maths.attrib["xmlns"]
    for element in maths.iter():
        element.text = element.text and unescape(element.text).translate(names)
        element.attrib.pop("href", None)
    return tostring(maths, "unicode", short_empty_elements=False)
