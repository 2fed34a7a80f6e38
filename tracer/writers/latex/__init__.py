"""LaTeX: a handout or slides, or a fragment, blocks or macros for someone's own document."""

from tracer.writers.latex.article import write_latex, write_latex_blocks
from tracer.writers.latex.beamer import write_beamer
from tracer.writers.latex.macros import Figure, write_macros

__all__ = ["Figure", "write_beamer", "write_latex", "write_latex_blocks", "write_macros"]
