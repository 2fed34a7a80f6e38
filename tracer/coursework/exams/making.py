"""Making an exam: the papers of each version, and its files."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from tracer.basics import files
from tracer.basics.errors import blaming, require_known
from tracer.coursework.exams import logarithms
from tracer.coursework.exams.booklet import booklet
from tracer.coursework.exams.exam_file import ExamFile, Exercise, read_exam
from tracer.coursework.exams.marks import in_units
from tracer.coursework.exams.scheme import scheme
from tracer.coursework.exams.search import equally_hard
from tracer.coursework.exams.version import Version
from tracer.coursework.outputs import Files
from tracer.coursework.papers.assignment import answers_to, paper_on
from tracer.coursework.papers.checks import check_size, checked, warnings_on
from tracer.coursework.papers.files.folder import RECIPES, Folder
from tracer.coursework.papers.files.kept_language import with_catalogue, with_copy_named
from tracer.coursework.papers.files.publishing import format_or_default, publish
from tracer.coursework.papers.files.saved_recipes import recipe_text
from tracer.coursework.papers.paper import Paper
from tracer.coursework.progress import Progress, unseen
from tracer.coursework.questions.question import points_text
from tracer.coursework.variants.overlap import most_alike
from tracer.document.blocks import Document
from tracer.languages import speaking
from tracer.writers.latex import write_latex
from tracer.writers.latex.templates import read_template
from tracer.writers.markdown import write_markdown

FORMATS = ("pdf", "latex", "markdown")
# The stem of the files of an exam that has no versions.
_ONLY = "exam"
# The share of an exercise's points that copying may earn before the teacher is told.
_MOST_COPIED = 0.25


@dataclass(frozen=True)
class Exam:
    """What `tracer.exam` wrote. `versions` is empty if everyone sits the same paper."""

    folder: Path
    files: tuple[Path, ...]
    versions: tuple[str, ...]
    points: float
    warnings: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Exam in {self.folder}: {len(self.files)} files>"


class _ExamFolder(Folder):
    on_replacing = (
        "This exam differs from the one that was in {folder}, which is now in {kept}. If that one "
        "has been printed, mark it by the schemes there."
    )


def make_exam(
    path: files.FilePath,
    destination: files.FilePath,
    changes: Mapping[str, Any],
    *,
    format: str | None,
    force: bool,
    progress: Progress = unseen,
) -> Exam:
    """The `changes` are keys of the exam's file, and beat it."""
    exam, folder = read_exam(path, changes), _ExamFolder(destination)
    chosen, without_tex = format_or_default(format)
    require_known("An exam", "format", chosen, FORMATS)
    template = None
    if exam.latex and chosen != "markdown":
        template = read_template(Path(path).parent / exam.latex)
    write = write_markdown if chosen == "markdown" else partial(write_latex, template=template)

    by_exercise, warnings = [], list[str]()
    with speaking(exam.language):
        for number, exercise in progress(
            enumerate(exam.exercises, 1), len(exam.exercises), "Setting"
        ):
            with blaming(f"Exercise {number}:"):
                papers, remarks = _papers(exam, exercise, number)
            by_exercise.append(papers)
            warnings += (f"Exercise {number}: {remark}" for remark in remarks)
        named = zip(exam.versions or ("",), zip(*by_exercise, strict=True), strict=True)
        versions = [Version(exam, name, papers) for name, papers in named]
        ending = "md" if chosen == "markdown" else "tex"
        sources = dict(file for version in versions for file in _files(version, write, ending))

    written = with_catalogue(sources.items(), exam.language)
    recipes = [exercise.assignment.recipe for exercise in exam.exercises]
    read = [path, template and template.path, *(x for r in recipes for x in (r.path, r.data))]
    inputs = [item for item in read if isinstance(item, str | Path)]
    paths, replaced = publish(
        folder, written, chosen, path, inputs, force=force, template=template, progress=progress
    )
    warned = (*replaced, *warnings, *without_tex)
    return Exam(folder.path, paths, exam.versions, float(versions[0].points), warned)


def _papers(exam: ExamFile, exercise: Exercise, number: int) -> tuple[list[Paper], list[str]]:
    """One for each version, and what to warn of."""
    assignment, count = exercise.assignment, len(exam.versions) or 1
    options = assignment.options._replace(seed=exam.seed)
    check_size(assignment)
    asks_figures = not options.parts or any(part.ask for part in options.parts)
    is_varied = exercise.vary and asks_figures and bool(exam.versions)
    if is_varied or options.needs_a_search:
        found = equally_hard(assignment._replace(options=options), exam.seed, number)
        papers = list(islice(found, count if is_varied else 1))
    else:
        papers = [paper_on(answers_to(assignment.problem), options)]
    papers = [checked(paper, options) for paper in papers]
    marked = [in_units(paper, exam.marks, exercise.points) for paper in papers]
    whose = [f"version {name}" for name in exam.versions] if is_varied else ["the exam"]
    named = [paper._replace(student=name) for paper, name in zip(papers, whose, strict=True)]
    remarks = [*warnings_on(named), *_on_copying(exam.versions, marked)]
    if exercise.points is None and marked[0].parts != papers[0].parts:
        remarks.append(
            f"Its parts' points are rounded to steps of {points_text(exam.marks)}, and now total "
            f"{points_text(marked[0].points)}."
        )
    if exam.logarithms and logarithms.needs_more_than_logarithms(papers[0]):
        remarks.append("It needs powers of e, which the table of logarithms doesn't give.")
    return marked if is_varied else marked * count, remarks


def _on_copying(names: Sequence[str], papers: Sequence[Paper]) -> Iterator[str]:
    most, first, second = most_alike(dict(zip(names, papers, strict=False)))
    if most > _MOST_COPIED:
        yield (
            f"Versions {first} and {second} have the same answers for {most:.0%} of its points, as "
            "no other table was found that is equally hard. Try another seed, or ask less."
        )


def _files(version: Version, write: Callable[[Document], str], ending: str) -> Files:
    stem = version.name or _ONLY
    yield f"{stem}.{ending}", write(booklet(version, has_pages=ending == "tex")).encode()
    yield f"{stem}-scheme.{ending}", write(scheme(version)).encode()
    exercises = zip(version.exam.exercises, version.papers, strict=True)
    for number, (exercise, paper) in enumerate(exercises, start=1):
        recipe = exercise.assignment.recipe
        text = recipe_text(recipe._replace(settings=with_copy_named(recipe.settings)), paper)
        yield f"{RECIPES}/{stem}-{number}.toml", text.encode()
