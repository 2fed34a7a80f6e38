"""The one file: a frame, the problems in packets, and the script that shows and checks them."""

import hashlib
import json
import zlib
from base64 import b64encode
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from tracer.basics.sentences import Sentence, _, language_tag, pgettext
from tracer.coursework.online.checks import forms_of
from tracer.coursework.online.gaps import no_rows
from tracer.coursework.online.practice.problems import problem_of
from tracer.coursework.outputs import Batch, Files
from tracer.writers.html.escaping import escape
from tracer.writers.html.words import asset

# The script fills the places that are left in braces.
_WORDS = {
    "right": pgettext("an answer", "Right"),
    "wrong": pgettext("an answer", "Not yet"),
    "unreadNumber": _("Type a number, such as 0.25 or 1/4."),
    "unreadRows": _("Type rows, such as 1 2 3, or {none}.", none="{none}"),
    "answer": _("Answer: {answer}", answer="{answer}"),
    "nothing": _("Fill in an answer first."),
    "allRight": _("This part is right."),
    "tally": _("Right so far: {right} of {total}", right="{right}", total="{total}"),
    "problem": _("Problem {number}", number="{number}"),
    "solved": _("Problem {number} ✓", number="{number}"),
    "copied": _("The link to this problem is copied."),
    "notCopied": _("To link to this problem, copy the address from your browser's bar."),
    "noSuchProblem": _("The link names a problem that this page doesn't have."),
    "notSaved": _("This browser won't let the page save your progress, so a reload will lose it."),
    "clear": _("Clear your answers to this problem?"),
}
_FOR_PRACTICE = _(
    "For practice, not for grades: the answers are in this file. Your work stays in this browser, "
    "and nothing is sent anywhere."
)
_NEEDS_SCRIPT = _("This page needs JavaScript, in a browser from 2023 or later.")


def as_practice_page(batch: Batch) -> Files:
    forms = forms_of(batch, takes_fractions=True)
    title = batch.options.title or str(_("{algorithm}: practice", algorithm=forms[0].story.title))
    batch.warn(
        "The answers are in practice.html, so it is not for grades. A sheet or a quiz of this "
        "recipe would have the same problems, unless it has variants and another --seed."
    )
    yield "practice.html", _page(title, [_packed(problem_of(form)) for form in forms]).encode()


def _packed(problem: dict[str, Any]) -> str:
    """A working is mostly tags, and shrinks to a tenth. Only the problem on show is unpacked."""
    return b64encode(zlib.compress(json.dumps(problem, ensure_ascii=False).encode(), 9)).decode()


def _page(title: str, problems: Sequence[str]) -> str:
    contents = {
        # Saved progress belongs to these very problems.
        "edition": hashlib.sha256("".join(problems).encode()).hexdigest()[:16],
        "words": {name: str(said) for name, said in _WORDS.items()},
        "noRows": [word.casefold() for word in no_rows()],
        "problems": problems,
    }
    data = json.dumps(contents, ensure_ascii=False, indent=0).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang={language_tag()}>
<head>
<meta charset=utf-8>
<meta name=viewport content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<link rel=icon href="data:,">
<style>
{asset("blocks.css")}
{_own("practice.css")}</style>
</head>
<body class=tracer>
<header>
<h1>{escape(title)}</h1>
<p>{_say(_FOR_PRACTICE)}</p>
</header>
{_controls()}
<p id=notice role=status>{_say(_NEEDS_SCRIPT)}</p>
<main id=problem></main>
<footer hidden>
<p id=finished role=status><span hidden>{_say(_("Every answer is right. Well done."))}</span></p>
<button class="next primary">{_say(_("New problem"))}</button>
<button id=link>{_say(_("Copy a link to this problem"))}</button>
<button id=clear>{_say(_("Start this problem again"))}</button>
<p id=copied role=status></p>
</footer>
<dialog aria-label="{_say(_("Data"))}">
<form method=dialog><button>{_say(pgettext("button", "Close"))}</button></form><div></div>
</dialog>
<script type=application/json id=contents>{data}</script>
<script>
{_own("compare.js")}
{_own("progress.js")}
{_own("practice.js")}</script>
</body>
</html>
"""


def _controls() -> str:
    return f"""<nav hidden>
<select id=problems aria-label="{_say(pgettext("a list to pick from", "Problem"))}"></select>
<button class=next>{_say(_("New problem"))}</button>
<button id=peek>{_say(_("Data"))}</button>
<label><span id=tally></span><progress></progress></label>
</nav>"""


def _say(said: Sentence) -> str:
    return escape(str(said)).replace('"', "&quot;")


def _own(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")
