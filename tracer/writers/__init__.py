"""Blocks into text, Markdown, LaTeX, HTML and plots. Writers know nothing of what blocks teach.

What every format must decide alike is decided once: brackets and line breaks in `maths`, the
widths of a table in `columns`, the shape of a tree in `trees`, and axes and marks in `charts`.
"""
