"""The tables that hold a part's gaps. Every gap is a blank in one of them."""

from collections.abc import Collection, Iterator, Mapping
from itertools import count

from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, capitalised, clauses, in_turn, pgettext
from tracer.coursework.answers import Answers
from tracer.coursework.figure_names import described
from tracer.coursework.papers.rules import TURNED_TESTS, category_orders
from tracer.coursework.questions.blanks import standing_for
from tracer.coursework.questions.question import Question
from tracer.document.blocks import Column, Paragraph, Row, Table
from tracer.narration.narrator import Narrator

# A box on a screen is much wider than a blank on paper.
_MOST_ABREAST = 3


def for_a_screen(table: Table, asked: Collection[Address]) -> Table:
    """A blank for a figure that isn't asked gets a dash, and a long line of them runs down."""
    rows = tuple(_with_only(row, asked) for row in table.rows)
    abreast = max((len(row.blanks) for row in rows), default=0)
    table = structs.replace(table, rows=rows)
    # Such as a new row's cells, which would push its boxes off the side of a phone.
    is_one_long_line = len(rows) < _MOST_ABREAST < len(table.columns)
    is_wide = abreast > max(_MOST_ABREAST, len(rows)) or (abreast and is_one_long_line)
    return _turned(table) if is_wide else table


def figures_by_cell(row: Row) -> dict[int, Address]:
    blanks = (at for at, cell in enumerate(row.cells) if not cell)
    return dict(zip(blanks, row.blanks, strict=False))


def labelled_blanks(n: Narrator, labels: Mapping[Address, Sentence]) -> Table:
    rows = (Row((n.text(label), ()), blanks=(address,)) for address, label in labels.items())
    return Table((Column((), "left"), Column(())), tuple(rows))


def has_header(table: Table) -> bool:
    return any(column.header for column in table.columns)


def labels(answers: Answers, question: Question) -> dict[Address, Sentence]:
    """In the order in which they are listed."""
    nodes = _node_labels(answers, question) if question.kind.asks_nodes else {}
    others = (address for address in question.figures if address not in nodes)
    return nodes | {a: capitalised(described(answers, a, question.place)) for a in others}


def _node_labels(answers: Answers, question: Question) -> dict[Address, Sentence]:
    """Splits and leaves are counted apart. To name the nodes would be to draw the tree."""
    nodes = answers.nodes(question.place)
    leaves = [node for node in nodes if answers.figure_of(node).kind is Kind.VALUE]
    splits = sorted(set(nodes) - set(leaves), key=lambda node: (len(node.path or ()), node.path))
    named = {node: _("Split {number}", number=k) for k, node in zip(count(1), splits)}
    named |= {node: _("Leaf {number}", number=k) for k, node in zip(count(1), leaves)}
    return {node: label for node, label in named.items() if node in question.figures}


def how_nodes_are_counted(n: Narrator, *, offers_turned_tests: bool) -> Paragraph:
    counting = _(
        "Count the splits level by level and from left to right, with the root's as split 1. "
        "Count the leaves from left to right."
    )
    is_multiway = n.settings.category_split == "multiway"
    orders = category_orders(n) if is_multiway else []
    tests = _("The yes branch goes on the left.") if len(orders) < len(n.data.features) else None
    categories = _("From left to right, the branches are {orders}.", orders=clauses(orders))
    is_in_doubt = offers_turned_tests and n.problem.categorical and not is_multiway
    turned = TURNED_TESTS if is_in_doubt else None
    return n.say(in_turn(counting, tests, categories if orders else None, turned))


def _with_only(row: Row, asked: Collection[Address]) -> Row:
    unasked = {at for at, figure in figures_by_cell(row).items() if figure not in asked}
    dash = (str(pgettext("in place of a blank", "–")),)
    cells = tuple(dash if at in unasked else cell for at, cell in enumerate(row.cells))
    return structs.replace(row, cells=cells, blanks=tuple(a for a in row.blanks if a in asked))


def _turned(table: Table) -> Table:
    first, *others = table.columns
    columns = (Column(first.header, "left"), *(Column(row.cells[0]) for row in table.rows))
    rows = tuple(
        Row((column.header, *(row.cells[at] for row in table.rows)))
        for at, column in enumerate(others, start=1)
    )
    return standing_for(Table(columns, rows, table.note), _down_each_column(table))


def _down_each_column(table: Table) -> Iterator[Address]:
    lines = [figures_by_cell(row) for row in table.rows]
    return (line[at] for at in range(len(table.columns)) for line in lines if at in line)
