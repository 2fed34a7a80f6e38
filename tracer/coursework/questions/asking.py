"""Each kind of question: its heading, what it asks, its blanks, and room to work."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from msgspec import structs

from tracer.basics import addresses
from tracer.coursework.answers import Answers
from tracer.coursework.figure_names import described, unit_of, where
from tracer.coursework.papers.paper import FIGURE, Paper, Question, points_phrase
from tracer.document.blocks import Block, Column, Row, Space, Table
from tracer.narration.narrator import Heading, Narrator, Part
from tracer.narration.words import capital, listed
from tracer.settings.declared import GRADIENT

_TITLES = {
    "init": "The start",
    "out_of_bag": "Out-of-bag rows",
    "residuals": "Pseudo-residuals",
    "impurity": "The root",
    "split": "The first split",
    "tree": "The tree",
    "update": "The update",
    "loss": "The loss",
    "error_and_alpha": "Error and say",
    "weights": "The new weights",
    "predictions": "Predictions",
    "oob_error": "Out-of-bag error",
    "new_rows": "A new row",
    "importance": "Feature importance",
    FIGURE: "A figure",
}
# Lines of handwriting. Questions that have a table of blanks mostly need none besides.
_LINES_TO_WORK = {"tree": 4, "split": 2, "importance": 2, "oob_error": 3, "impurity": 2}
_LINES_TO_WORK |= {"init": 1, "loss": 2, "error_and_alpha": 2, FIGURE: 2}
_LINES_FOR_STUMP, _LINES_FOR_ONLY_TREE = 2, 10


def heading(paper: Paper, number: int) -> str:
    question, problem = paper.questions[number - 1], paper.answers.problem
    title, place = _TITLES[question.kind], where(problem, question.prefix)
    if question.kind == "tree" and unit_of(problem) == "tree" and place:
        title, place = capital(place.removeprefix(" in ")), ""
    if question.kind == "new_rows" and len(paper.answers.new_rows or ()) > 1:
        title = "New rows"
    return f"{number}. {title}{place} ({points_phrase(question.points)})"


def asking(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    yield from _WORDINGS.get(question.kind, _figures)(n, answers, question)
    lines = _LINES_TO_WORK.get(question.kind, 0)
    if question.kind == "tree" and n.settings.max_depth == 1:
        lines = _LINES_FOR_STUMP
    elif question.kind == "tree" and n.settings.algorithm.name == "tree":
        lines = _LINES_FOR_ONLY_TREE
    if lines:
        yield Space(lines)


def _figures(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    place = where(n.problem, question.prefix)
    names = (described(answers, address).removesuffix(place) for address in question.figures)
    yield n.say(f"Give {listed(names)}.")


def _split(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    root, noun = answers.node(f"{question.prefix}root.split"), n.problem.criterion.gain_noun
    assert root is not None
    numbers = [k for a in question.figures if (k := addresses.number_in(a, "candidate"))]
    if numbers:
        is_every = len(numbers) == len(root.listing.gains)
        which = "each candidate split" if is_every else "these candidates, which are only some,"
        yield n.say(f"Work out the {noun} of {which} at the root.")
        tests = [n.values.test(root.listing.split(number - 1)) for number in numbers]
        table = n.table([Heading("Candidate", numbers), Heading("Split", tests)])
        yield _with_blanks(table, [capital(noun)])
    if f"{root.address}.split" in question.figures:
        also = f", and what is its {noun}" * (f"{root.address}.gain" in question.figures)
        yield n.say(f"Which split does the root take{also}?")
    elif not numbers:
        yield n.say(f"Give the {noun} of the root's split.")


def _tree(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    verb = "Finish" if f"{question.prefix}root" in question.settled else "Grow"
    is_pruned = n.settings.ccp_alpha or n.settings.min_split_loss > 0
    leaf = "class" if n.problem.criterion.task == "classification" else "value"
    is_boosted = n.settings.algorithm.name in GRADIENT
    yield n.say(
        f"{verb} the tree{', prune it' if is_pruned else ''} and draw it, ",
        f"with each split and each leaf's {leaf}",
        " before the learning rate." if is_boosted else ".",
    )


def _residuals(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    yield _by_row(n, question.figures, lambda _: n.letters.residual)


def _update(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    number = addresses.number_in(question.prefix, "round") or 1
    letters = {"prediction": n.letters.model[number], "probability": n.letters.probability}
    yield n.say(
        f"Give each row's new {'score and probability' if n.data.classes else 'prediction'}."
    )
    yield _by_row(n, question.figures, letters.__getitem__)


def _weights(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    yield _by_row(n, question.figures, lambda _: n.letters.weight)


def _predictions(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    yield n.say(f"Give the finished model's prediction of {n.data.target.name} for each row.")
    yield _by_row(n, question.figures, lambda _: "Predicted")


def _out_of_bag(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    yield n.say("List the rows that this tree never sees.")


def _oob_error(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    score = "share that are predicted wrongly" if n.data.classes else "mean squared error"
    yield n.say(
        "Predict each row from only those trees that never saw it, and leave out any row that "
        f"every tree saw. Give the {'weighted ' * bool(n.data.weights)}{score}."
    )


def _new_rows(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    rows = answers.new_rows
    assert rows is not None
    kinds = dict.fromkeys(map(addresses.kind_of, question.figures))
    headers = {"prediction": n.data.target.name}
    if "probability" in kinds:
        headers["probability"] = f"Probability of {n.class_name(n.problem.positive_class)}"
    yield n.say(f"Predict {n.data.target.name} with the finished model.")
    yield _with_blanks(new_row_table(n, answers), [headers[kind] for kind in kinds])


def _importance(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    numbers = (addresses.number_in(address, "feature") or 1 for address in question.figures)
    yield n.say("Give these features' importances in the finished model.")
    table = n.table([Heading("Feature", ["Importance"])])
    yield _with_blanks(table, [n.data.features[number - 1].name for number in numbers])


def new_row_table(n: Narrator, answers: Answers) -> Table:
    assert answers.new_rows is not None
    every = range(len(answers.new_rows))
    columns = n.data_columns(answers.new_rows.features, every)
    return n.table([Heading("New row", [position + 1 for position in every]), *columns])


def _by_row(n: Narrator, figures: Sequence[str], letter: Callable[[str], Part]) -> Table:
    """The rows run across, which takes less of the page. A figure that is given has no blank."""
    numbers = sorted({addresses.number_in(address, "row") or 0 for address in figures})
    lines = [(key, set(map(_row_of, group))) for key, group in groupby(figures, _line_of)]
    labels = [
        (letter(kind), f", {n.class_name(score - 1)}" if score else "")
        for (kind, score), _ in lines
    ]
    table = _with_blanks(n.table([Heading("Row", labels)]), numbers)
    rows = (
        Row((row.cells[0], *(() if number in asked else ("given",) for number in numbers)))
        for row, (_, asked) in zip(table.rows, lines, strict=True)
    )
    return structs.replace(table, rows=tuple(rows))


def _row_of(address: str) -> int | None:
    return addresses.number_in(address, "row")


def _line_of(address: str) -> tuple[str, int | None]:
    return addresses.kind_of(address), addresses.number_in(address, "class")


def _with_blanks(table: Table, headers: Sequence[str | int]) -> Table:
    columns = (Column((str(header),), is_answer=True) for header in headers)
    rows = (Row((*row.cells, *[()] * len(headers))) for row in table.rows)
    return Table((*table.columns, *columns), tuple(rows))


_WORDINGS = {
    "split": _split,
    "tree": _tree,
    "residuals": _residuals,
    "update": _update,
    "weights": _weights,
    "predictions": _predictions,
    "out_of_bag": _out_of_bag,
    "oob_error": _oob_error,
    "new_rows": _new_rows,
    "importance": _importance,
}
