"""Finding whose answers are whose, and marking one file or a class's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.coursework.marking.answer_files import Entry, entries_of, read_entries
from tracer.coursework.marking.points import Scheme
from tracer.coursework.marking.reports import Grades, Report
from tracer.coursework.papers.folder import RECIPE, RECIPES
from tracer.coursework.platforms.people import plain_words
from tracer.coursework.platforms.roster import stem_of

_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx")
_USE_FOLDER = "Mark against the folder that `tracer homework` wrote, or a recipe saved in it."


def check_answers(
    recipe: files.FilePath,
    answers: files.FilePath | Mapping[str, Any],
    follow_through: float | str | None,
) -> Report | Grades:
    saved = _saved_recipes(Path(recipe)) if Path(recipe).is_dir() else {}
    if not isinstance(answers, Mapping) and Path(answers).is_dir():
        if not Path(recipe).is_dir():
            # Answers that are kept in the homework's folder are those of its variants.
            saved = _variants_in(Path(answers).resolve().parent) or _variants_in(Path(answers))
        if saved:
            return _grade_variants(saved, _files_in(Path(answers)), follow_through)
        return _grade(_scheme(recipe, follow_through), _files_in(Path(answers)))
    if isinstance(answers, Mapping):
        name, entries = "answers", entries_of(answers)
    else:
        name, entries = Path(files.name_of(answers)).name, read_entries(answers)
    if saved:
        recipe = saved[_owner(Path(name), saved)]
    scheme = _scheme(recipe, follow_through)
    return scheme.report(scheme.options.student or name, entries, scheme.has_sheet_for(entries))


def _scheme(source: files.FilePath, follow_through: float | str | None) -> Scheme:
    scheme = Scheme(Path(source) / RECIPE if Path(source).is_dir() else source, follow_through)
    if scheme.is_varied:
        raise TracerError(f"The sheets of {source} have tables other than its own. {_USE_FOLDER}")
    return scheme


def _saved_recipes(folder: Path) -> dict[str, Path]:
    saved = _variants_in(folder)
    if not saved and not (folder / RECIPE).is_file():
        raise TracerError(f"{folder} has no {RECIPE}, and no {RECIPES} folder. {_USE_FOLDER}")
    return saved


def _variants_in(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted((folder / RECIPES).glob("*.toml"))}


def _files_in(folder: Path) -> list[Path]:
    # Editors and spreadsheets leave hidden files and locks about.
    found = [
        path
        for path in sorted(folder.glob("*"))
        if path.is_file() and not path.name.startswith((".", "~$"))
    ]
    stems = {path.stem for path in found if path.suffix.lower() in _ENDINGS}
    if not stems:
        raise TracerError(f"{folder} has no answer files. They end in {' '.join(_ENDINGS)}")
    # A scan of the working may stand beside the answers, but by itself it is worth a mention.
    return [path for path in found if path.suffix.lower() in _ENDINGS or path.stem not in stems]


def _owner(path: Path, saved: Mapping[str, Path]) -> str:
    """The variant that a file is named after. Course nodes add words of their own to a name."""
    if stem_of(path.stem) in saved:
        return stem_of(path.stem)
    words = plain_words(path.stem)
    # They may put the surname first, too.
    held = {stem: own for stem in saved if (own := _counted(stem)) <= _counted(words)}
    found = [stem for stem in held if not any(held[stem] < other for other in held.values())]
    if len(found) > 1:
        found = [stem for stem in found if f"-{stem}-" in f"-{words}-"]
    if len(found) != 1:
        raise TracerError(
            f"Cannot tell whose sheet {path.name} answers. Name it as its template was named, "
            f"such as {next(iter(saved))}.csv."
        )
    return found[0]


def _counted(words: str) -> Counter[str]:
    return Counter(words.split("-"))


def _entries_or_failure(path: Path) -> list[Entry] | str:
    if path.suffix.lower() not in _ENDINGS:
        return f"{path.name} is not an answer file. Save the answers as CSV."
    try:
        return read_entries(path)
    except TracerError as error:
        return str(error)


def _report(scheme: Scheme, name: str, read: list[Entry] | str, has_sheet: bool) -> Report:
    if isinstance(read, str):
        return Report(name, None, scheme.possible if has_sheet else None, failure=read)
    return scheme.report(name, read, has_sheet)


def _grade(scheme: Scheme, paths: Sequence[Path]) -> Grades:
    stems = [path.stem for path in paths]
    read = {p.name if stems.count(p.stem) > 1 else p.stem: _entries_or_failure(p) for p in paths}
    readable = {name: entries for name, entries in read.items() if not isinstance(entries, str)}
    if not scheme.options.student and any("variant-" in name.lower() for name in read):
        raise TracerError(f"These files answer variants, not the recipe's table. {_USE_FOLDER}")
    has_sheet = any(map(scheme.has_sheet_for, readable.values()))
    reports = [_report(scheme, name, entries, has_sheet) for name, entries in read.items()]
    return Grades(reports, [scheme.recipe.path, *paths])


def _grade_variants(
    saved: Mapping[str, Path], paths: Sequence[Path], follow_through: float | str | None
) -> Grades:
    handed_in: dict[str, list[Path]] = {stem: [] for stem in saved}
    strays = []
    for path in paths:
        try:
            handed_in[_owner(path, saved)].append(path)
        except TracerError as error:
            strays.append(Report(path.name, None, None, failure=str(error)))
    reports = []
    for stem, own in handed_in.items():
        scheme = _scheme(saved[stem], follow_through)
        student = scheme.options.student or stem
        own = [path for path in own if path.suffix.lower() in _ENDINGS] or own
        for path in own:
            name = f"{student} ({path.name})" if len(own) > 1 else student
            reports.append(_report(scheme, name, _entries_or_failure(path), True))
        if not own:
            reports.append(_report(scheme, student, "No answer file was handed in.", True))
    return Grades([*reports, *strays], [*saved.values(), *paths])
