"""Making a homework: a paper for the class or for each student, and the files of each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.coursework.options import Options
from tracer.coursework.outputs import Batch, Files, output_for
from tracer.coursework.papers.assignment import (
    Assignment,
    answers_to,
    paper_on,
    read_assignment,
)
from tracer.coursework.papers.checks import check_size, checked, warnings_on
from tracer.coursework.papers.files.folder import Folder
from tracer.coursework.papers.files.kept_language import with_catalogue, with_copy_named
from tracer.coursework.papers.files.publishing import format_or_default, publish
from tracer.coursework.papers.files.saved_recipes import recipe_text
from tracer.coursework.papers.files.typesetting import check_names
from tracer.coursework.papers.paper import Paper
from tracer.coursework.platforms import roster
from tracer.coursework.platforms.people import Person
from tracer.coursework.platforms.roster import Student
from tracer.coursework.progress import Progress, unseen
from tracer.coursework.variants.overlap import most_alike
from tracer.coursework.variants.search import Variants
from tracer.languages import speaking
from tracer.writers.latex.templates import Template, read_template

# The share of the points that another student's answers may earn before the teacher is told.
_MOST_COPIED = 0.75


@dataclass(frozen=True)
class Homework:
    """What `tracer.homework` wrote. `students` is empty if the class shares one sheet."""

    folder: Path
    files: tuple[Path, ...]
    students: tuple[str, ...]
    warnings: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Homework in {self.folder}: {len(self.files)} files>"


def make_homework(
    path: files.FilePath,
    destination: files.FilePath,
    *,
    variants: int | str | None,
    names: files.FilePath | Iterable[str] | None,
    seed: int | str | None,
    format: str | None,
    force: bool,
    language: files.FilePath | None = None,
    progress: Progress = unseen,
) -> Homework:
    assignment = read_assignment(path, language=language)
    language = assignment.problem.settings.language
    assignment = assignment._replace(options=assignment.options.changed({"seed": seed}))
    chosen_format, without_tex = format_or_default(format)
    folder, output = Folder(destination), output_for(chosen_format)
    students = roster.enrol(_people(assignment, variants, names), folder.students)
    template = _template(assignment) if chosen_format in ("pdf", "latex") else None
    if chosen_format == "pdf" and not template:
        check_names([student.label for student in students])
    with speaking(language):
        set_papers, remarks = _papers(assignment, students, folder.students, progress)

    # The saved recipes name the copy of a teacher's own catalogue.
    recipe = assignment.recipe._replace(settings=with_copy_named(assignment.recipe.settings))
    stems = {student.label: student.stem for student in students}
    with speaking(language):
        saved = {paper.student: recipe_text(recipe, paper).encode() for paper in set_papers}
    options = assignment.options
    batch = Batch(recipe, options, set_papers, stems, saved, remarks.append, template, progress)
    inputs = [item for item in (assignment.recipe.data, names) if isinstance(item, str | Path)]
    inputs += [template.path] if template else []
    pile = [f"{batch.name_of('sheet', paper)}.pdf" for paper in set_papers if students]
    with speaking(language):
        sources = with_catalogue(chain(output(batch), _saved_recipes(batch)), language)
        paths, changes = publish(
            folder,
            sources,
            chosen_format,
            path,
            inputs,
            students,
            force=force,
            template=template,
            pile=pile,
            progress=progress,
        )

    warnings = [*changes, *warnings_on(set_papers), *dict.fromkeys(remarks), *without_tex]
    return Homework(folder.path, paths, tuple(s.label for s in students), tuple(warnings))


def _template(assignment: Assignment) -> Template | None:
    name = assignment.options.latex
    return read_template(Path(assignment.recipe.path).parent / name) if name else None


def _people(
    assignment: Assignment,
    variants: int | str | None,
    names: files.FilePath | Iterable[str] | None,
) -> list[Person]:
    """The arguments beat the recipe."""
    count = Options().changed({"variants": variants}).variants
    if count is None and names is None:
        count, listed = assignment.options.variants, assignment.options.roster
        names = Path(assignment.recipe.path).parent / listed if listed else None
    if count and names is not None:
        raise TracerError(
            "A roster sets the number of variants. Give variants or roster, not both."
        )
    if names is None:
        return roster.numbered(count or 0)
    return roster.read_roster(names, assignment.problem.settings.encoding)


def _papers(
    assignment: Assignment,
    students: Sequence[Student],
    earlier: Sequence[Student],
    progress: Progress = unseen,
) -> tuple[list[Paper], list[str]]:
    """Also what to warn of about the variants."""
    options, problem = assignment.options, assignment.problem
    check_size(assignment)
    if not (students or options.needs_a_search):
        return [checked(paper_on(answers_to(problem), options), options)], []
    variants = Variants(assignment)
    # If two students hit on the same answers the later one tries again, so newcomers go last.
    turns = {student.label: turn for turn, student in enumerate(earlier)}
    labels = [student.label for student in students] or [""]
    in_turn = sorted(labels, key=lambda label: turns.get(label, len(turns)))
    made = {
        label: checked(variants.paper_for(label), options)
        for label in progress(in_turn, len(in_turn), "Variants")
    }
    remarks = list(_on_variants(variants, students))
    if "same_answers" not in options.allow:
        remarks += _on_copying(made)
    return [made[label] for label in labels], remarks


def _on_variants(variants: Variants, students: Sequence[Student]) -> Iterator[str]:
    # Numbered variants keep their order, so only a roster can put a newcomer first.
    if variants.displaced and not all(student.is_numbered for student in students):
        yield (
            f"{variants.displaced[0]} got a second table, as the first was too like another. "
            "To keep every sheet as it is, add any new student at the end of the roster, or write "
            "to this folder."
        )
    if repeated := variants.repeated:
        yield (
            f"{len(repeated)} of the sheets, first that of {repeated[0] or 'the class'}, have the "
            "same rows as your own table or another student's. More rows or features would give "
            "more problems to go round."
        )


def _on_copying(papers: Mapping[str, Paper]) -> Iterator[str]:
    most, first, second = most_alike(papers)
    if most > _MOST_COPIED:
        yield (
            f"The sheets of {first} and {second} have the same answers for {most:.0%} of the "
            "points, so copying would pay. More rows, or questions that ask for more numbers, "
            "would set the sheets further apart."
        )


def _saved_recipes(batch: Batch) -> Files:
    for paper in batch.papers:
        yield f"{batch.name_of('recipe', paper)}.toml", batch.saved[paper.student]
