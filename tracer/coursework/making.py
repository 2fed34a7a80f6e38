"""Making a homework: a paper for the class or for each student, and the files of each."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tracer.basics import files
from tracer.basics.addresses import Address
from tracer.basics.errors import TracerError
from tracer.coursework.answers import form_of
from tracer.coursework.options import Options
from tracer.coursework.outputs import Batch, Files, output_for
from tracer.coursework.papers.assignment import (
    Assignment,
    answers_to,
    paper_on,
    read_assignment,
    why_too_big,
)
from tracer.coursework.papers.folder import Folder
from tracer.coursework.papers.paper import Paper
from tracer.coursework.papers.saved_recipes import recipe_text
from tracer.coursework.papers.typesetting import check_names, compiled
from tracer.coursework.platforms import roster
from tracer.coursework.platforms.people import Person
from tracer.coursework.platforms.roster import Student
from tracer.coursework.precision import SMALLEST_SAFE
from tracer.coursework.questions.choosing import check_points
from tracer.coursework.tables import cells_of, is_among
from tracer.coursework.variants.fairness import doubtful_decisions
from tracer.coursework.variants.search import Variants
from tracer.coursework.variants.sources import source_of
from tracer.writers.pdf import find_engine

# Counted in candidate splits to score: a long evening's work, and more than anyone should do.
_HEAVY, _TOO_HEAVY = 100, 600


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
) -> Homework:
    assignment = read_assignment(path)
    assignment = assignment._replace(options=assignment.options.changed({"seed": seed}))
    chosen_format = ("pdf" if find_engine() else "latex") if format is None else format
    folder, output = Folder(destination), output_for(chosen_format)
    students = roster.enrol(_people(assignment, variants, names), folder.students)
    if chosen_format == "pdf":
        check_names([student.label for student in students])
    set_papers, remarks = _papers(assignment, students, folder.students)

    stems = {student.label: student.stem for student in students}
    batch = Batch(assignment.recipe, assignment.options, set_papers, stems, remarks.append)
    sources = dict([*output(batch), *_saved_recipes(batch)])
    # A saved recipe that the teacher has edited and run again is left as it is.
    contents = {
        name: content
        for name, content in sources.items()
        if os.path.realpath(folder.path / name) != os.path.realpath(path)
    }
    pdfs = {name[:-3] + "pdf": name for name in sources if name.endswith(".tex")}
    pdfs = pdfs if chosen_format == "pdf" else {}
    if not force:
        folder.refuse_to_lose({**contents, **dict.fromkeys(pdfs)})
    stale = {
        pdf: sources[name].decode()
        for pdf, name in pdfs.items()
        if not (folder.holds(name, contents[name]) and folder.is_as_written(pdf))
    }
    inputs = [item for item in (assignment.recipe.data, names) if isinstance(item, str | Path)]
    current = sorted([*sources, *pdfs])
    changes = folder.write(contents | compiled(stale), current, students, inputs)

    warnings = [*changes, *_warnings(set_papers), *dict.fromkeys(remarks)]
    if format is None and chosen_format != "pdf":
        warnings.append("pdflatex isn't installed, so there are .tex files but no PDFs.")
    paths = tuple(folder.path / name for name in current)
    return Homework(folder.path, paths, tuple(s.label for s in students), tuple(warnings))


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
    assignment: Assignment, students: Sequence[Student], earlier: Sequence[Student]
) -> tuple[list[Paper], list[str]]:
    """Also what to warn of about the variants."""
    options, problem = assignment.options, assignment.problem
    rows, features = len(problem.data), len(problem.data.features)
    if source := source_of(problem):
        if options.rows:
            raise TracerError("rows is for a table of rows to learn from. Leave it out.")
        if source.columns or not problem.settings.algorithm.grows_trees:
            rows = max(map(len, source.columns.values()), default=0)
            features = min(features, len(source.columns))
    if reason := why_too_big(options.rows or rows, features):
        raise TracerError(reason)
    if not (students or options.rows or options.round_numbers):
        return [_checked(paper_on(answers_to(problem), options), options)], []
    variants = Variants(assignment)
    # If two students hit on the same answers the later one tries again, so newcomers go last.
    turns = {student.label: turn for turn, student in enumerate(earlier)}
    labels = [student.label for student in students] or [""]
    in_turn = sorted(labels, key=lambda label: turns.get(label, len(turns)))
    made = {label: _checked(variants.paper_for(label), options) for label in in_turn}
    return [made[label] for label in labels], list(_on_variants(variants, students))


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


def _checked(paper: Paper, options: Options) -> Paper:
    check_points(options, paper.questions)
    if (splits := paper.splits_to_score) > _TOO_HEAVY:
        raise TracerError(
            f"These questions need {splits:,} candidate splits scored, too many to work by hand. "
            "Lower n_estimators or max_depth, or ask only about the first rounds."
        )
    return paper


def _saved_recipes(batch: Batch) -> Files:
    for paper in batch.papers:
        yield f"{batch.name_of('recipe', paper)}.toml", recipe_text(batch.recipe, paper).encode()


def _warnings(set_papers: Sequence[Paper]) -> Iterator[str]:
    first = set_papers[0]
    if (splits := first.splits_to_score) > _HEAVY:
        yield (
            f"A sheet needs {splits} candidate splits scored, which is a lot by hand. "
            "Lower max_depth, or set rounds or rows under [homework]."
        )
    doubts = (pair for paper in set_papers for pair in doubtful_decisions(paper))
    if close := next((address for fault, address in doubts if fault == "close_calls"), None):
        yield f"Rounding could flip {close}. More digits, or variants, would avoid that."
    if seen := next(filter(_predicts_a_training_row, set_papers), None):
        whose = seen.student or "the class"
        yield (
            f"A row to predict is also a training row, on the sheet of {whose}. Set predict to a "
            "row that no table has, or leave out new_rows."
        )
    tiny = (a for paper in set_papers for a in paper.figures if _is_tiny(paper, a))
    if address := next(tiny, None):
        yield (
            f"The answer to {address} is below {SMALLEST_SAFE} but not zero, and some quiz "
            "platforms would turn it into 0. Changing the units would avoid that."
        )


def _predicts_a_training_row(paper: Paper) -> bool:
    asked = {address.new for address in paper.figures if address.new}
    if not asked or not (new_rows := paper.answers.new_rows):
        return False
    rows = list(zip(*cells_of(new_rows).values(), strict=True))
    return any(is_among(paper.answers.problem.data, rows[number - 1]) for number in asked)


def _is_tiny(paper: Paper, address: Address) -> bool:
    answers, figure = paper.answers, paper.answers.figure_of(address)
    if form_of(figure, answers.problem) != "number":
        return False
    # What is left of a true zero after cancelling is far smaller than the last place asked for.
    noise = 10.0 ** -(paper.terms.places_of(figure) + 7)
    return bool(noise < abs(answers.get(figure)) < SMALLEST_SAFE)
