"""Pieces as SVG or PNG, for a word processor or slides."""

from collections.abc import Sequence

from tracer.basics.errors import TracerError
from tracer.document.blocks import Table, TreeDiagram
from tracer.document.charts import Chart
from tracer.document.walking import blocks_of
from tracer.solutions.pieces import Excerpt
from tracer.writers.figure import draw_figure, figure_bytes


def picture_of(excerpts: Sequence[Excerpt], ending: str) -> bytes:
    """One tree, or any number of charts. A caption is left to the teacher."""
    trees: list[TreeDiagram] = []
    charts: list[Chart] = []
    for excerpt in excerpts:
        own = blocks_of(TreeDiagram, excerpt.blocks), blocks_of(Chart, excerpt.blocks)
        if not any(own) or blocks_of(Table, excerpt.blocks):
            raise TracerError(
                f'"{excerpt.name}" is not a tree or a picture, so it can\'t be saved as {ending}. '
                "Save it as .pdf, which is cropped to fit."
            )
        trees += own[0]
        charts += own[1]
    if trees and len(trees) + len(charts) > 1:
        raise TracerError(f"A tree needs a {ending} file to itself. Name one piece, or use .pdf.")
    return figure_bytes(draw_figure(trees[0] if trees else charts), ending)
