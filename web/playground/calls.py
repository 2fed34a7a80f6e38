"""What the page may ask of Python. Each call takes the inputs, so a new worker can answer any."""

import json
import traceback
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import msgspec

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.basics.warning import warnings_sent_to
from tracer.registry.formats import FORMATS, format_named
from tracer.solutions import output
from tracer.views.mappings import SettingsView
from web.playground import faults, recipes
from web.playground.command import command_of
from web.playground.form import shown_default
from web.playground.inputs import Inputs
from web.playground.solving import Solved, solve
from web.playground.tables import source_of, text_of
from web.playground.words import DOWNLOADS

Reply = dict[str, Any]

_MOST_CELLS = 20_000
_RECIPE = "recipe"
_last: tuple[Inputs, Solved] | None = None
# The worker replaces this, to hear of each round as it starts.
on_round: Callable[[int, int], object] = lambda number, total: None  # noqa: E731


def table(inputs: Inputs) -> Reply:
    """The text and the cells to edit. What is wrong with a table is told by `solution`."""
    try:
        with warnings_sent_to(lambda _told_later: None):
            read = source_of(inputs).table
    except TracerError:
        return {"text": text_of(inputs, None), "headers": [], "rows": None}
    return {
        "text": text_of(inputs, read),
        "headers": read.headers,
        "unnamed": [column.name for column in read.columns if not column.is_named],
        "rows": read.rows if len(read) * len(read.columns) <= _MOST_CELLS else None,
        "separator": ";" if read.separator == ";" else ",",
    }


def solution(inputs: Inputs) -> Reply:
    job, solved, notes = _solved(inputs)
    data, settings = solved.run.problem.data, SettingsView(solved.showing)
    with faults.blaming("show_rounds" if "show_rounds" in job.flags else ""):
        page = output.render(solved, "html")
    return {
        "page": page,
        "notes": [faults.with_fields(note) for note in notes],
        "target": data.target.name if job.source else None,
        "features": [feature.name for feature in data.features] if job.source else [],
        "defaults": {n: shown_default(n, v) for n, v in settings.items() if n not in job.flags},
        "command": command_of(job),
        "files": list(job.files),
        "downloads": {n: str(DOWNLOADS.get(n, n)) for n in (*DOWNLOADS, *FORMATS)},
    }


def questions(inputs: Inputs) -> Reply:
    from web.playground.checking import questions_on

    return {"steps": questions_on(_solved(inputs).solution)}


def marks(inputs: Inputs, answers: Mapping[str, str]) -> Reply:
    from web.playground.checking import marks_for

    return marks_for(_solved(inputs).solution, answers)


def pieces(inputs: Inputs) -> Reply:
    """Of a long run, those of the rounds that a handout would show."""
    from tracer.narration.documents import shown_rounds
    from tracer.solutions.pieces import Catalogue

    solved = _solved(inputs).solution
    with solved.speaking():
        catalogue = Catalogue(solved)
        listed = catalogue.listed(shown_rounds(catalogue.story))
        summaries = {excerpt.name: excerpt.summary for excerpt in listed}
    trees = (name for name in summaries if name.rpartition(".")[2] == "tree")
    return {"pieces": summaries, "first": next(trees, next(iter(summaries)))}


def piece(inputs: Inputs, name: str) -> Reply:
    from tracer.views.trace import Trace

    found = Trace(_solved(inputs).solution).piece(name)
    return {"html": found.to_html(), "latex": found.to_latex()}


def download(inputs: Inputs, name: str) -> Reply:
    """`name` is a format, "recipe", or a file that the command needs."""
    job, solved, _notes = _solved(inputs)
    if name in job.files:
        return {"name": name, "content": job.files[name]}
    if name == _RECIPE:
        return {"name": f"{job.algorithm}.toml", "content": recipes.recipe_of(job).encode()}
    ending = format_named(name).ending
    content = output.render(solved.shown_with({"format": name}), name, is_saved=True).encode()
    return {"name": f"{job.algorithm}-{name}{ending}", "content": content}


def recipe(inputs: Inputs) -> Reply:
    """The inputs that an uploaded recipe stands for."""
    text = files.decode(inputs.file, inputs.file_name, files.encoding_of(inputs.file))
    return {"inputs": recipes.inputs_of(text, inputs.file_name)}


_CALLS: Mapping[str, Callable[..., Reply]] = {
    call.__name__: call
    for call in (table, solution, questions, marks, pieces, piece, download, recipe)
}


def answer(request: str) -> str:
    """JSON in and out. A request is the name of a call, the inputs, and any other arguments."""
    name, inputs, *others = json.loads(request)
    try:
        reply = _CALLS[name](msgspec.convert(inputs, Inputs), *others)
    except TracerError as error:
        reply = {"fault": faults.described(error)}
    except Exception as error:
        traceback.print_exc()
        said = f"Tracer failed on this problem, which is a fault of its own: {error!r}"
        reply = {"fault": faults.described(TracerError(said))}
    return msgspec.json.encode(reply).decode()


def _solved(inputs: Inputs) -> Solved:
    global _last
    if _last is None or _last[0] != inputs:
        _last = inputs, solve(inputs, _reported)
    return _last[1]


def _reported(rounds: range) -> Iterator[int]:
    for number in rounds:
        on_round(number, len(rounds))
        yield number
