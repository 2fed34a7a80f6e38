"""The page around the blocks. The markup is the whole solution; the script only hides parts."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from tracer.basics.sentences import language_tag
from tracer.document.blocks import Block, Document, Section, SideTree, Step, TreeDiagram
from tracer.document.walking import blocks_of
from tracer.writers.characters import visible
from tracer.writers.html.ascii import in_ascii
from tracer.writers.html.blocks import block_html, prose
from tracer.writers.html.charts import chart_figure
from tracer.writers.html.escaping import attribute, escape
from tracer.writers.html.side_trees import side_tree
from tracer.writers.html.untrusted import with_plain_form, with_plain_signs
from tracer.writers.html.words import asset

# The plotting area of a chart that is shown beside the steps, in ems.
_VIEW_SIZE = (15, 11)
# In characters. A shorter page loads at once, so its source may as well be easy to read.
_LONG_PAGE = 500_000
# At any policy, Chromium stops searching the file for things to fetch before it shows a word.
_POLICY = """<meta http-equiv=Content-Security-Policy content="object-src 'none'">"""


def write_html(document: Document) -> str:
    """One file that needs no network."""
    steps = (step for section in document.sections for step in section.steps)
    positions = {step.name: position for position, step in enumerate(steps)}
    sections = "\n".join(_stepped_section(section, positions) for section in document.sections)
    page = f"""<!doctype html>
<html lang={language_tag()}>
<head>
<meta charset=utf-8>
{_POLICY}
<meta name=viewport content="width=device-width, initial-scale=1">
<title>{escape(document.title)}</title>
<link rel=icon href="data:,">
<style>
{asset("blocks.css")}
{asset("page.css")}</style>
</head>
<body class=tracer>
{_header(document)}
{asset("controls.html")}<script>
"use strict";
const outline = {_outline(document)};
{asset("answers.js")}
{asset("alongside.js")}
{asset("stepper.js")}</script>
<main>
<article>
{sections}
</article>
</main>
</body>
</html>
"""
    return in_ascii(page) if len(page) > _LONG_PAGE else page


def write_html_fragment(document: Document) -> str:
    """No script and no ids, and styles that reach nothing outside it."""
    sections = (_section(one, map(_static_step, one.steps)) for one in document.sections)
    return _embedded("\n".join([_header(document), *sections]))


def write_html_blocks(blocks: Sequence[Block]) -> str:
    """Blocks alone, under no heading, for a notebook or another page."""
    return _embedded(_static_step(Step("", (), tuple(blocks))))


def _embedded(markup: str) -> str:
    # The last two classes keep a notebook's MathJax from reading "$5 or $6" as a formula.
    return f"""<div class="tracer tex2jax_ignore mathjax_ignore" lang={language_tag()}>
<style>
{asset("blocks.css")}</style>
{with_plain_signs(markup)}
</div>
"""


def _header(document: Document) -> str:
    title = document.title and f"<h1>{escape(document.title)}</h1>"
    subtitle = document.subtitle and f"<p>{escape(document.subtitle)}</p>"
    return f"<header>{title}{subtitle}</header>"


def _outline(document: Document) -> str:
    """What the script needs of the steps before they have loaded."""
    names: list[str] = []
    rounds = []
    for section in document.sections:
        if section.round is not None and section.steps:
            rounds.append({"number": section.round, "start": len(names)})
        names += (visible(step.name) for step in section.steps)
    outline = json.dumps({"steps": names, "rounds": rounds}, separators=(",", ":"))
    return outline.replace("<", "\\u003c")


def _section(section: Section, parts: Iterable[str]) -> str:
    attributes = "" if section.round is None else f" data-round={section.round}"
    attributes += " class=new-page" * section.starts_page
    title = [f"<h2>{escape(section.title)}</h2>"] if section.title else []
    return "\n".join([f"<section{attributes}>", *title, *parts, "</section>"])


def _stepped_section(section: Section, positions: Mapping[str, int]) -> str:
    beside = list(_trees_beside(section.steps))
    templates = {tree: side_tree(tree, positions) for tree in dict.fromkeys(beside) if tree}
    distinct = list(dict.fromkeys(templates.values()))
    parts = []
    for step, tree in zip(section.steps, beside, strict=True):
        attributes = ' class="step searching"' if tree and tree.is_searched else " class=step"
        attributes += f" id={attribute(step.name)}"
        attributes += f" data-rows={_ranges(step.rows)}" if step.rows else ""
        attributes += f" data-tree={distinct.index(templates[tree])}" if tree else ""
        parts.append(_step(step, attributes, map(block_html, step.blocks)))
    views = "".join(chart_figure(view, *_VIEW_SIZE) for view in section.views)
    parts.append(views and f"<div class=views>{views}</div>")
    return _section(section, [*parts, *distinct])


def _trees_beside(steps: Sequence[Step]) -> Iterator[SideTree | None]:
    """A step with no tree of its own keeps the last one, if it can't be about another."""
    draws = [bool(blocks_of(TreeDiagram, step.blocks)) for step in steps]
    finished = [step.tree for step, does in zip(steps, draws, strict=True) if does and step.tree]
    kept = None
    for step, does_draw in zip(steps, draws, strict=True):
        kept = step.tree or kept
        yield None if does_draw else kept
        if does_draw and kept and not kept.is_searched and finished != [step.tree]:
            kept = None


def _static_step(step: Step) -> str:
    return _step(step, " class=step", (block_html(block, with_plain_form) for block in step.blocks))


def _step(step: Step, attributes: str, blocks: Iterable[str]) -> str:
    title = f"<h3>{prose(step.title)}</h3>" if step.title else ""
    return f"<div{attributes}>{title}{''.join(blocks)}</div>"


def _ranges(rows: tuple[int, ...]) -> str:
    """Such as 1-3,7."""
    runs = groupby(enumerate(sorted(set(rows))), lambda pair: pair[1] - pair[0])
    spans = ([row for _, row in run] for _, run in runs)
    return ",".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)
