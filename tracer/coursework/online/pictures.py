"""The web page's drawings as SVG files that stand alone."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from tracer.document.blocks import TreeDiagram
from tracer.document.charts import Chart
from tracer.writers.html.blocks import block_html
from tracer.writers.html.svg import UNITS_PER_EM

_FIGURE = re.compile(
    r"(?:<figcaption>(?P<caption>[^<]*)</figcaption>)?"
    r"<svg (?P<attributes>[^>]*)>(?P<content>.*?)</svg></figure>",
    re.DOTALL,
)
_TAG = re.compile(r"<[^>]+>")
_ATTRIBUTE = re.compile(r' ([\w-]+)=(?:"([^"]*)"|([^\s">]+))')
_PIXELS_PER_EM = 14
_STYLE = (
    'text{font:20px "STIX Two Text",Cambria,"Times New Roman",serif;text-anchor:middle}'
    ".detail,.branch,.tick,.side,.key{font-size:18px}.branch{font-style:italic}"
    ".side{text-anchor:end}.key,.n{text-anchor:start}.n{font-size:15px;opacity:.75}"
    ".tree path,.tree rect,.axis{fill:none;stroke:#555;stroke-width:1.3}"
    ".tree .leaf{fill:#deeef7}.tree .pointer{stroke-dasharray:5 4}"
    ".ring{fill:none;stroke:#000;stroke-width:2}"
)


class Picture(NamedTuple):
    """`spoken` is what a screen reader says of it."""

    svg: bytes
    caption: str
    spoken: str


def pictures_of(block: TreeDiagram | Chart) -> Iterator[Picture]:
    """A wide tree is drawn in several."""
    for figure in _FIGURE.finditer(block_html(block)):
        attributes = {n: a or b for n, a, b in _ATTRIBUTE.findall(" " + figure["attributes"])}
        view = attributes["viewBox"]
        width, height = (int(size) * _PIXELS_PER_EM // UNITS_PER_EM for size in view.split()[2:])
        kind = "tree" if isinstance(block, TreeDiagram) else "chart"
        svg = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}" width="{width}" '
            f'height="{height}"><style>{_STYLE}</style>'
            '<rect width="100%" height="100%" fill="#fff"/>'
            f'<g class="{kind}">{_TAG.sub(_as_xml, figure["content"])}</g></svg>'
        )
        caption, spoken = figure["caption"] or "", attributes.get("aria-label", "")
        yield Picture(svg.encode(), unescape(caption), unescape(spoken))


def _as_xml(tag: re.Match[str]) -> str:
    """HTML does without the quotes around a value, and XML doesn't."""
    return _ATTRIBUTE.sub(lambda found: f' {found[1]}="{found[2] or found[3] or ""}"', tag[0])
