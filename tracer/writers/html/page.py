"""The page around the blocks. The markup is the whole solution; the script only hides parts."""

from collections.abc import Sequence
from itertools import groupby

from tracer.basics.sentences import language_tag
from tracer.document.blocks import Block, Document, Section, Step
from tracer.writers.html.blocks import block_html, prose
from tracer.writers.html.charts import chart_figure
from tracer.writers.html.escaping import attribute, escape
from tracer.writers.html.words import asset

# The plotting area of a chart that is shown beside the steps, in ems.
_VIEW_SIZE = (18, 13)


def write_html(document: Document) -> str:
    """One file that needs no network."""
    sections = "\n".join(_section(section, is_stepped=True) for section in document.sections)
    return f"""<!doctype html>
<html lang={language_tag()}>
<head>
<meta charset=utf-8>
<meta name=viewport content="width=device-width, initial-scale=1">
<title>{escape(document.title)}</title>
<link rel=icon href="data:,">
<style>
{asset("blocks.css")}
{asset("page.css")}</style>
</head>
<body class=tracer>
{_header(document)}
{asset("controls.html")}<main>
<article>
{sections}
</article>
<aside hidden><div class="growing tree"></div><div class=views></div><div class=data></div></aside>
</main>
<script>
{asset("answers.js")}
{asset("alongside.js")}
{asset("stepper.js")}</script>
</body>
</html>
"""


def write_html_fragment(document: Document) -> str:
    """No script and no ids, and styles that reach nothing outside it."""
    sections = "\n".join(_section(section, is_stepped=False) for section in document.sections)
    return _embedded(f"{_header(document)}\n{sections}")


def write_html_blocks(blocks: Sequence[Block]) -> str:
    """Blocks alone, under no heading, for a notebook or another page."""
    return _embedded(_step(Step("", (), tuple(blocks)), is_stepped=False))


def _embedded(markup: str) -> str:
    # The last two classes keep a notebook's MathJax from reading "$5 or $6" as a formula.
    return f"""<div class="tracer tex2jax_ignore mathjax_ignore" lang={language_tag()}>
<style>
{asset("blocks.css")}</style>
{markup}
</div>
"""


def _header(document: Document) -> str:
    title = document.title and f"<h1>{escape(document.title)}</h1>"
    subtitle = document.subtitle and f"<p>{escape(document.subtitle)}</p>"
    return f"<header>{title}{subtitle}</header>"


def _section(section: Section, *, is_stepped: bool) -> str:
    attributes = "" if section.round is None else f" data-round={section.round}"
    attributes += " class=new-page" * section.starts_page
    lines = [f"<section{attributes}>"]
    if section.title:
        lines.append(f"<h2>{escape(section.title)}</h2>")
    lines += (_step(step, is_stepped) for step in section.steps)
    if is_stepped and section.views:
        views = "".join(chart_figure(view, *_VIEW_SIZE) for view in section.views)
        lines.append(f"<template>{views}</template>")
    return "\n".join([*lines, "</section>"])


def _step(step: Step, is_stepped: bool) -> str:
    attributes = ""
    if is_stepped:
        attributes = f" id={attribute(step.name)}"
        attributes += f" data-rows={_ranges(step.rows)}" if step.rows else ""
    title = f"<h3>{prose(step.title)}</h3>" if step.title else ""
    return f"<div class=step{attributes}>{title}{''.join(map(block_html, step.blocks))}</div>"


def _ranges(rows: tuple[int, ...]) -> str:
    """Such as 1-3,7."""
    runs = groupby(enumerate(sorted(set(rows))), lambda pair: pair[1] - pair[0])
    spans = ([row for _, row in run] for _, run in runs)
    return ",".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)
