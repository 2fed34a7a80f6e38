"""Blocks into text, Markdown, LaTeX and HTML. Writers know nothing of what the blocks teach.

What every format must decide alike is decided once: brackets and line breaks in `maths`, the
widths of a table in `columns`, and the shape of a drawing in `trees`.
"""
