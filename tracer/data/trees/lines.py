"""Text into trees of lines, by its indenting. Nothing here knows what a line means."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tracer.basics import limits
from tracer.basics.errors import TracerError
from tracer.data.table import quoted, tidy
from tracer.data.trees.line import Line
from tracer.data.trees.listings import is_listing, read_listing

# Editors differ over a tab's width. It matters only where tabs and spaces are mixed.
_TAB_WIDTHS = (4, 8, 2)
_FORK = re.compile(r"([ │|]*?)(?:[├└]─+|[|`]--+) +")
_UNDERLINE = re.compile(r"\s*([─═=-])\1{2,}\s*")
_SIZE = re.compile(r"\s*\[[^\[\]]*\b(?:row|draw|example|weight)s?\b[^\[\]]*\]$")
_NODE_NUMBER = re.compile(r"\s*\[node [\d. ]+\]$")
_NAMED_NUMBER = re.compile(r"\S+ (?:=|≈|~=) (?=[-−+]?\d)")
_ROUND = re.compile(r"(Tree|Round) \d+ of (\d+)")
# Whatever stands beside a drawing is further off than any gap within it, but that after a branch.
_BESIDE = re.compile(r"(?<![: ]) {3,}.*")
_SUBTREE = re.compile(r"Subtree \d+")


class _Indented(NamedTuple):
    number: int
    indent: int
    text: str


def read_lines(text: str) -> list[Line]:
    """The root of each tree."""
    if len(text) > limits.TREE_CHARACTERS:
        raise TracerError(f"The trees are past the limit of {limits.TREE_CHARACTERS:,} characters.")
    text = text.removeprefix("\ufeff").replace("\xa0", " ").replace("\u3000", "  ")
    readings, faults = [], []
    for width in _TAB_WIDTHS if "\t" in text else _TAB_WIDTHS[:1]:
        try:
            readings.append(_trees([line.expandtabs(width) for line in re.split("\r\n?|\n", text)]))
        except TracerError as fault:
            faults.append(fault)
    if not readings:
        raise faults[0]
    readings = [roots for roots in readings if all(map(_forks_throughout, roots))] or readings[:1]
    if any(other != readings[0] for other in readings):
        number = text.count("\n", 0, text.index("\t")) + 1
        raise Line(number, "", "").fault(
            "tabs and spaces are mixed, so the tree can be read in two ways. Indent with just one."
        )
    if not readings[0]:
        raise TracerError(
            "There is no tree in the text. Write its first test on a line, such as x <= 2.5, and "
            'indent each branch under it, such as "yes: 1" and "no: 0".'
        )
    return readings[0]


def _forks_throughout(root: Line) -> bool:
    return all(len(line.below) != 1 for line in root.walk())


def _trees(texts: Sequence[str]) -> list[Line]:
    lines = [_Indented(n, len(t) - len(t.lstrip()), t.strip()) for n, t in enumerate(texts, 1)]
    blocks = [list(block) for is_full, block in groupby(lines, _has_text) if is_full]
    is_drawn = any(_FORK.match(line.text) or _SIZE.search(line.text) for line in lines)
    # A whole solution has headings, and prose between its trees.
    is_solution = is_drawn and any(map(_UNDERLINE.fullmatch, texts))
    roots: list[Line] = []
    pointers: dict[str, Line] = {}
    for block in blocks:
        at_margin = [line.text for line in block if line.indent == block[0].indent]
        if not is_solution and len(at_margin) == len(block) and is_listing(at_margin):
            roots.append(read_listing([(line.number, line.text) for line in block]))
        elif is_solution or any(_FORK.match(line.text) for line in block):
            for heading, drawing in _drawings(block):
                _graft(heading.removesuffix(":"), _nested(drawing, True), roots, pointers)
        else:
            roots.append(_nested(block, False))
    for name, line in pointers.items():
        raise line.fault(f"{name} is not drawn below.")
    if is_solution:
        _check_whole(lines, len(roots))
    return roots


def _check_whole(lines: Sequence[_Indented], trees: int) -> None:
    """A solution may draw only some of its trees, or give them unequal says."""
    for number, _, text in lines:
        heading = _ROUND.fullmatch(text)
        if heading and heading[1] == "Round" and heading[2] != "1":
            raise Line(number, "", "").fault(
                "boosted trees don't have an equal say, so apply can't combine them. Give just one."
            )
        if heading and heading[2] != str(trees):
            raise Line(number, "", "").fault(
                f"only {trees} of its trees are drawn. Print it with --show-rounds all."
            )


def _has_text(line: _Indented) -> bool:
    return bool(tidy(line.text))


def _drawings(block: Sequence[_Indented]) -> Iterator[tuple[str, list[_Indented]]]:
    """Each tree that Tracer drew, under its heading, with forks as indents and lines unwrapped."""
    groups: list[list[_Indented]] = []
    for line in block:
        last = groups[-1][-1] if groups else None
        if last and (fork := _FORK.match(line.text)):
            indent = line.indent + len(fork[1]) + 1
            groups[-1].append(_Indented(line.number, indent, _alone(line.text[fork.end() :])))
        elif last and (line.text[0] in "│|" or (groups[-1][1:] and _hangs(line, last))):
            groups[-1][-1] = last._replace(text=f"{last.text} {_alone(line.text.lstrip('│| '))}")
        else:
            groups.append([_Indented(line.number, 0, _alone(line.text))])
    for at, group in enumerate(groups):
        if group[1:] or _SIZE.search(group[0].text):
            yield groups[at - 1][0].text if at else "", group


def _alone(text: str) -> str:
    return _BESIDE.sub("", text)


def _hangs(line: _Indented, above: _Indented) -> bool:
    """Whether it is the rest of a last branch that was wrapped."""
    return 0 <= line.indent - above.indent <= len("└── ") and not _SIZE.search(above.text)


def _graft(heading: str, root: Line, roots: list[Line], pointers: dict[str, Line]) -> None:
    """A deep tree is drawn in parts, each named where it belongs."""
    if pointer := pointers.pop(heading, None):
        pointer.text, pointer.below = root.text, root.below
    elif heading != "Before pruning":
        roots.append(root)
    pointers |= {line.text: line for line in root.walk() if _SUBTREE.fullmatch(line.text)}


def _nested(block: Sequence[_Indented], is_drawn: bool) -> Line:
    first, *others = block
    root = Line(first.number, "", _node(first.text, is_drawn))
    if re.match(r"[^:]+: ", root.text) and (not others or others[0].indent <= first.indent):
        raise root.fault(
            f"{quoted(root.text)} is a branch with no test above it. An empty line ends a tree."
        )
    path = [(first.indent, root)]
    for number, indent, text in others:
        branch, colon, node = tidy(text).partition(": " if ": " in tidy(text) else ":")
        line, closed = Line(number, branch.strip(), _node(node, is_drawn)), None
        while path and path[-1][0] >= indent:
            closed = path.pop()[0]
        if not path:
            raise line.fault(
                f"{quoted(text)} is not indented under a test. Indent it, or if it starts another "
                "tree, put an empty line before it."
            )
        if closed not in (None, indent):
            raise line.fault(f"{quoted(text)} lines up with no branch above it. Mend its indent.")
        if not (line.branch and colon and line.text):
            raise line.fault(
                f"{quoted(text)} needs a branch, a colon, and then a test or a leaf, "
                'as in "yes: Play".'
            )
        if len(path) > limits.WRITTEN_DEPTH:
            raise line.fault(f"the tree is past the limit of {limits.WRITTEN_DEPTH} levels.")
        path[-1][1].below.append(line)
        path.append((indent, line))
    return root


def _node(text: str, is_drawn: bool) -> str:
    """Without what Tracer prints round a leaf's value."""
    text, sizes = _SIZE.subn("", _NODE_NUMBER.sub("", tidy(text)))
    is_leaf = (is_drawn or sizes) and not text.endswith("?")
    if is_leaf and (named := _NAMED_NUMBER.match(text)):
        return text[named.end() :]
    return text.removeprefix("predict ") if is_leaf else text
