"""The words that the page's controls, script and styles show. An asset writes one as @name@."""

import html
import re
from collections.abc import Callable
from importlib.resources import files

from msgspec import Struct

from tracer.basics.sentences import _, pgettext


class _Script(Struct, frozen=True):
    """A place that the script fills."""

    source: str


_WORDS = {
    "steps": pgettext("the page's controls", "Steps"),
    "back": pgettext("button", "← Back"),
    "next": pgettext("button", "Next →"),
    "round": pgettext("slider", "Round"),
    "start": pgettext("the slider before any round", "start"),
    "hide": _("Hide the answers"),
    "all": _("Show all steps"),
    "show_answer": _("Show the answer"),
    "show_choice": _("Show the choice"),
    "show_table": _("Show the table"),
    "show_drawing": _("Show the drawing"),
    "show_step": _("Show the whole step"),
    "chosen": pgettext("a table's row, read aloud", "chosen"),
    "place": _(
        "Step {number} of {total}",
        number=_Script("${current + 1}"),
        total=_Script("${last + 1}"),
    ),
}
# What could end a string, or the element that the script or the styles are in.
_ENDS_A_STRING = re.compile('[\\\\"`$<\n]')
_ESCAPES: dict[str, Callable[[str], str]] = {
    "html": html.escape,
    "js": lambda text: _ENDS_A_STRING.sub(lambda found: f"\\x{ord(found[0]):02x}", text),
    "css": lambda text: _ENDS_A_STRING.sub(lambda found: f"\\{ord(found[0]):06x}", text),
}


def asset(name: str) -> str:
    escape = _ESCAPES[name.rpartition(".")[2]]

    def words(found: re.Match[str]) -> str:
        parts = _WORDS[found[1]].parts()
        return "".join(escape(part) if isinstance(part, str) else part.source for part in parts)

    source = files("tracer.writers.html").joinpath("assets", name).read_text(encoding="utf-8")
    return re.sub(r"@(\w+)@", words, source)
