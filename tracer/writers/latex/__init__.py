"""A document as LaTeX: a handout, a fragment of one, or slides."""

from tracer.writers.latex.article import write_latex
from tracer.writers.latex.beamer import write_beamer

__all__ = ["write_beamer", "write_latex"]
