"""Tables with blanks to fill in."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, islice

from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, pgettext, separated
from tracer.coursework.answers import Answers
from tracer.document.blocks import Column, Row, Table
from tracer.narration.narrator import Heading, Narrator, Part

_NOT_ASKED = pgettext("in place of a blank", "–")


def each_row(answers: Answers, place: Address, kind: Kind) -> list[Address]:
    return [place.of_row(number, kind) for number in sorted(answers.problem.data.numbers.tolist())]


def standing_for(table: Table, figures: Iterable[Address]) -> Table:
    """The table, with its blanks standing for these figures in reading order."""
    waiting = iter(figures)
    rows = (
        structs.replace(row, blanks=tuple(islice(waiting, row.cells.count(()))))
        for row in table.rows
    )
    return structs.replace(table, rows=tuple(rows))


def with_blanks(
    table: Table, headers: Iterable[Sentence | str | int], figures: Iterable[Address] = ()
) -> Table:
    columns = [Column((str(header),), is_answer=True) for header in headers]
    rows = (Row((*row.cells, *[()] * len(columns))) for row in table.rows)
    return standing_for(Table((*table.columns, *columns), tuple(rows)), figures)


def with_some_blanks(
    n: Narrator,
    labels: Heading,
    headers: Iterable[Part],
    lines: Sequence[Sequence[Address | None]],
    unasked: Sentence = _NOT_ASKED,
) -> Table:
    """A line has None where its figure is not asked."""
    table, columns = n.table([labels]), (Column(n.text(h), is_answer=True) for h in headers)
    rows = (
        Row((*row.cells, *(() if address else n.text(unasked) for address in line)))
        for row, line in zip(table.rows, lines, strict=True)
    )
    blanks = (address for line in lines for address in line if address)
    return standing_for(Table((*table.columns, *columns), tuple(rows)), blanks)


def blanks_by_row(
    n: Narrator, figures: Sequence[Address], letters: Mapping[Kind | None, Part]
) -> Table:
    """The rows run across, which takes less of the page. A figure that is given has no blank."""
    numbers, labels, lines = sorted({address.row for address in figures}), [], []
    for (kind, score), line in groupby(figures, lambda address: (address.kind, address.score)):
        labels.append(separated([letters[kind], *([n.class_name(score - 1)] if score else ())]))
        lines.append(list(map({address.row: address for address in line}.get, numbers)))
    given = pgettext("in place of a blank", "given")
    return with_some_blanks(n, Heading(_("Row"), labels), map(str, numbers), lines, given)


def candidate_columns(n: Narrator, answers: Answers, figures: Iterable[Address]) -> list[Heading]:
    """The number and the test of each candidate among the figures."""
    candidates = [address for address in figures if address.candidate]
    tests = [n.values.test(answers.get(address.of(Kind.SPLIT))) for address in candidates]
    return [Heading(_("Candidate"), [a.candidate for a in candidates]), Heading(_("Split"), tests)]


def new_row_table(n: Narrator, answers: Answers) -> Table:
    assert answers.new_rows is not None
    every = range(len(answers.new_rows))
    columns = n.data_columns(answers.new_rows.features, every)
    return n.table([Heading(_("New row"), [position + 1 for position in every]), *columns])
