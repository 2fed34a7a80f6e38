"""Anyone's text as HTML that shows it as typed."""

import html

from tracer.writers.characters import visible


def escape(text: str) -> str:
    return html.escape(visible(text), quote=False)


def attribute(text: str) -> str:
    """An attribute's value, with its quotes."""
    return f'"{html.escape(visible(text))}"'
