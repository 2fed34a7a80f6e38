"""A teacher's Markdown as blocks, with whatever stands for each {{placeholder}} set in."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from inspect import cleandoc
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from msgspec import structs

from tracer.basics.errors import TracerError
from tracer.basics.expressions import Numeral, Words
from tracer.document.blocks import (
    Block,
    Bullets,
    Code,
    Column,
    Inline,
    Paragraph,
    Row,
    Styled,
    Table,
    Tex,
    Text,
    is_display,
    side_by_side,
)

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode as Node


class Inset(NamedTuple):
    """What can't stand in a line of text, such as a table or a tree."""

    name: str
    blocks: tuple[Block, ...]


Fill: TypeAlias = Callable[[str], Numeral | Words | Inset]
# None is a line break.
_Item: TypeAlias = Inline | Inset | None

_PLACEHOLDER = re.compile(r"\{\{\s*([^{}]*?)\s*\}\}")
# What TOML makes of \beta, \frac, \rho, \times and \nu between double quotes.
_SWALLOWED = re.compile(
    r"[\b\f]|\r(?!\n)|\t(?:imes|ext|heta|au|ilde|frac)|\n(?:u|abla|eq)(?![a-z])"
)
_ESCAPED = re.compile(r"\\.")


def blocks_in(source: str, fill: Fill) -> tuple[Block, ...]:
    return tuple(_Reader(fill).blocks(_parsed(source).children))


@lru_cache(maxsize=256)
def placeholders_in(source: str) -> tuple[str, ...]:
    """This also finds any fault of the Markdown itself."""
    names: dict[str, Words] = {}
    if source:
        blocks_in(source, lambda name: names.setdefault(name, Words(name)))
    return tuple(names)


@lru_cache(maxsize=256)
def _parsed(source: str) -> "Node":
    from markdown_it.tree import SyntaxTreeNode

    if "$" in source and _SWALLOWED.search(source):
        raise TracerError(
            "Between double quotes, TOML has taken a backslash of the maths for its own. "
            "Put the text in single quotes, or in three of them if it has several lines."
        )
    return SyntaxTreeNode(_parser().parse(cleandoc(source)))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.texmath import texmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "hr"])
    # So that "$5 and $10" is about money.
    parser.use(dollarmath_plugin, allow_space=False, allow_labels=False, double_inline=True)
    return parser.use(texmath_plugin, delimiters="brackets").use(amsmath_plugin)


class _Reader(NamedTuple):
    fill: Fill

    def blocks(self, nodes: Iterable["Node"]) -> Iterator[Block]:
        for node in nodes:
            match node.type:
                case "paragraph" | "heading":
                    style = Styled("", is_bold=node.type == "heading")
                    yield from _paragraphs(self._items(node, style))
                case "bullet_list" | "ordered_list":
                    yield from self._list(node)
                case "blockquote":
                    for block in self.blocks(node.children):
                        is_prose = isinstance(block, Paragraph)
                        yield structs.replace(block, tone="notice") if is_prose else block
                case "table":
                    yield self._table(node)
                case "fence":
                    lines = node.content.replace(" ", "\u00a0").splitlines()
                    yield from (Paragraph((Code(line),)) for line in lines if line)
                case _:
                    yield Paragraph((self._maths(node.content, is_display=True),))

    def _list(self, node: "Node") -> Iterator[Block]:
        """Whatever follows an item's first paragraph interrupts the list, which then goes on."""
        first = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
        start, items = first, list[Text]()
        for count, item in enumerate(node.children, start=1):
            match blocks := list(self.blocks(item.children)):
                case [Paragraph(text), *_] if not is_display(text[0]):
                    items.append(text)
                    del blocks[0]
                case _:
                    items.append(("\u00a0",))
            if blocks or count == len(node.children):
                yield from (Bullets(tuple(items), start), *blocks)
                start, items = None if first is None else first + count, []

    def _table(self, node: "Node") -> Table:
        head, *body = (row.children for group in node.children for row in group.children)
        columns = (
            Column(self._cell(cell) or (" ",), "right" if "right" in str(cell.attrs) else "left")
            for cell in head
        )
        return Table(tuple(columns), tuple(Row(tuple(map(self._cell, row))) for row in body))

    def _cell(self, node: "Node") -> Text:
        inlines = (_in_line(item) for item in self._items(node, Styled("")) if item is not None)
        return tuple(Tex(one.parts) if isinstance(one, Tex) else one for one in inlines)

    def _items(self, node: "Node", style: Styled) -> Iterator[_Item]:
        match node.type:
            case "text":
                if "{{" in _PLACEHOLDER.sub("", node.content):
                    opened = node.content[node.content.rindex("{{") :][:30]
                    raise TracerError(f'"{opened}" opens a placeholder, and no }}}} closes it.')
                for part in self._filled(node.content):
                    text = part.text if isinstance(part, Words) else part
                    is_styled = isinstance(text, str) and style != Styled("")
                    yield structs.replace(style, text=text) if is_styled else text
            case "softbreak" | "hardbreak":
                yield " " if node.type == "softbreak" else None
            case "code_inline":
                yield Code(node.content)
            case "math_inline" | "math_inline_double":
                yield self._maths(node.content, is_display=node.type == "math_inline_double")
            case "image":
                raise TracerError(
                    "A picture file can't be set in. Name one of Tracer's own, such as "
                    "{{round1.tree}}, or put it in the LaTeX around the paper."
                )
            case "strong":
                style = structs.replace(style, is_bold=True)
            case "em":
                style = structs.replace(style, is_italic=True)
        for child in node.children:
            yield from self._items(child, style)
        if node.type == "link" and node.markup != "autolink":
            yield from (" (", Code(str(node.attrs["href"])), ")")

    def _filled(self, text: str) -> Iterator[str | Numeral | Words | Inset]:
        for index, piece in enumerate(_PLACEHOLDER.split(text)):
            if index % 2:
                yield self.fill(piece)
            elif piece:
                yield piece

    def _maths(self, source: str, *, is_display: bool) -> Tex:
        source = " ".join(source.split())
        bare = _ESCAPED.sub("", source)
        if bare.count("{") != bare.count("}"):
            raise TracerError(f"The braces of ${source}$ don't pair up.")
        # On one line, a comment would swallow the rest.
        source = re.sub(r"(?<!\\)%", r"\\%", source)
        parts = (_in_line(part) for part in self._filled(source))
        return Tex(tuple(p for p in parts if isinstance(p, str | Numeral | Words)), is_display)


def _in_line(item: Inline | Inset) -> Inline:
    if isinstance(item, Inset):
        raise TracerError(
            f"{{{{{item.name}}}}} is a piece, and can't stand in maths or in a table's cell. "
            "Only a figure can."
        )
    return item


def _paragraphs(items: Iterable[_Item]) -> Iterator[Block]:
    """Pieces with no words between them stand side by side."""
    insets: list[Inset] = []
    for is_prose, run in groupby(items, _is_prose):
        own = list(run)
        if not is_prose:
            for item in own:
                if isinstance(item, Inset):
                    insets.append(item)
                    continue
                yield from _abreast(insets)
                yield from [Paragraph((item,))] if item else ()
                insets = []
        elif text := _trimmed([_in_line(item) for item in own if item is not None]):
            yield from (*_abreast(insets), Paragraph(text))
            insets = []
    yield from _abreast(insets)


def _is_prose(item: _Item) -> bool:
    return not (item is None or isinstance(item, Inset) or is_display(item))


def _abreast(insets: list[Inset]) -> tuple[Block, ...]:
    panels = [inset.blocks for inset in insets if inset.blocks]
    return (side_by_side(*panels),) if len(panels) > 1 else sum(panels, ())


def _trimmed(inlines: list[Inline]) -> Text:
    if isinstance(inlines[0], str):
        inlines[0] = inlines[0].lstrip()
    if isinstance(inlines[-1], str):
        inlines[-1] = inlines[-1].rstrip()
    return tuple(inline for inline in inlines if inline != "")
