"""A document as a web page that steps through it, or as a static piece for a notebook."""

from tracer.writers.html.page import write_html, write_html_blocks, write_html_fragment

__all__ = ["write_html", "write_html_blocks", "write_html_fragment"]
