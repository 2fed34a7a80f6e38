"""From the inputs to a solution, by way of the files and flags that the command would take."""

import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from tracer.basics.errors import TracerError
from tracer.basics.sentences import Sentence, listed, ngettext
from tracer.basics.warning import warnings_sent_to
from tracer.data.checks.features import NotAFeature
from tracer.data.notes import ReadAsClasses
from tracer.data.table import quoted
from tracer.engine.running import Progress
from tracer.engine.setting_up import set_up
from tracer.settings.resolve import read_choices
from tracer.solutions.solution import Solution, work_out
from web.playground.faults import Fault, blaming
from web.playground.form import NOT_OFFERED
from web.playground.inputs import Inputs
from web.playground.tables import TABLE, Source, source_of
from web.playground.typed import file_for, flag_value

_PLACE = re.compile(r"(Row|Line|Column) \d")


class Job(NamedTuple):
    """`flags` are by setting, and `files` are those that they and the table's name refer to."""

    algorithm: str
    source: Source | None
    target: str | None
    flags: Mapping[str, Any]
    files: Mapping[str, bytes]

    @property
    def data(self) -> str | None:
        return self.source.name if self.source else None


class Solved(NamedTuple):
    job: Job
    solution: Solution
    notes: tuple[str, ...]


def solve(inputs: Inputs, progress: Progress = iter) -> Solved:
    with warnings_sent_to(lambda _told_again_below: None):
        job = _job(inputs)
    notes = [str(note) for note in job.source.notes] if job.source else []
    with _among(job.files), warnings_sent_to(notes.append):
        try:
            try:
                solution = work_out(job.algorithm, job.data, job.target, job.flags, progress)
            except NotAFeature as error:
                if not error.others:
                    raise
                # A book's table mostly numbers its rows, and the book doesn't split on that.
                job = job._replace(flags={**job.flags, "features": error.others})
                notes.append(str(_left_out(error.columns)))
                solution = work_out(job.algorithm, job.data, job.target, job.flags, progress)
        except TracerError as error:
            raise Fault(str(error), _cause_of(str(error), job)) from None
    data = solution.run.problem.data
    if any(isinstance(note, ReadAsClasses) for note in data.notes):
        notes.append(
            f"The numbers in {quoted(data.target.name)} are read as classes. To predict a number, "
            "choose another book, or set --task to regression."
        )
    return Solved(job, solution, tuple(notes))


def _left_out(columns: Sequence[str]) -> Sentence:
    return ngettext(
        "{columns} looks like a label for the rows, so it is not split on.",
        "{columns} look like labels for the rows, so they are not split on.",
        len(columns),
        columns=listed(columns),
    )


def _cause_of(message: str, job: Job) -> str:
    """The place or the setting that the message names, or else one that it comes and goes with."""
    if _PLACE.match(message):
        within = re.search(r" of (?:the )?(\w+)(?:\.csv\)|\.csv |:)", message)
        if within and within[1] in job.flags:
            return within[1]
        # A row that is on no line of a file was typed as a new row.
        is_new_row = message.startswith("Row") and "(line " not in message
        return "predict" if is_new_row and "predict" in job.flags else TABLE
    words: list[str] = re.findall(r"[a-z]\w*", message.replace("-", "_"))
    if name := next((word for word in words if word in job.flags), None):
        return name
    if _refusal(job) != message:
        return ""
    if job.target and _refusal(job._replace(target=None)) != message:
        return "target"
    for name in reversed(list(job.flags)):
        others = {other: value for other, value in job.flags.items() if other != name}
        if _refusal(job._replace(flags=others)) != message:
            return name
    return TABLE if job.source else ""


def _refusal(job: Job) -> str | None:
    try:
        with warnings_sent_to(lambda _warning: None):
            set_up(job.algorithm, job.data, job.target, read_choices(job.algorithm, job.flags))
    except TracerError as error:
        return str(error)
    return None


def _job(inputs: Inputs) -> Job:
    algorithm, flags, files = inputs.declared, dict[str, Any](), dict[str, bytes]()
    for name, text in inputs.typed.items():
        if name in NOT_OFFERED:
            continue
        with blaming(name):
            if algorithm.takes(name) and (file := file_for(name, text)):
                files[file], text = f"{text}\n".encode(), file
            flags[name] = flag_value(name, text)
            read_choices(algorithm.name, {name: flags[name]})
    if not inputs.has_table and algorithm.needs_table(flags):
        raise Fault("There is no table yet. Paste one, open a file, or pick an example.", TABLE)
    if algorithm.argument not in ("", "data", *flags):
        raise Fault("Fill this in, or pick an example.", algorithm.argument)
    if not (algorithm.takes_table and inputs.has_table) or inputs.stand_in:
        return Job(algorithm.name, None, None, flags, files)
    source = source_of(inputs)
    if source.content:
        files[source.name] = source.content
    return Job(algorithm.name, source, inputs.target or None, flags, files)


@contextmanager
def _among(files: Mapping[str, bytes]) -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, content in files.items():
            Path(name).write_bytes(content)
        yield
