"""A tree on a table of counts. Its examples are counted, and never named by number."""

from collections.abc import Iterator

from tracer.basics.sentences import _, in_turn, listed, ngettext
from tracer.data.counted import count_again
from tracer.data.dataset import Dataset
from tracer.document.blocks import Block
from tracer.narration.common.data import plan_data
from tracer.narration.narrator import Heading, Narrator, answers
from tracer.narration.pieces import StepPlan
from tracer.narration.words import count_examples
from tracer.steps.estimates import mistakes_by_line
from tracer.steps.runs import Prediction


def plan_counts(n: Narrator, most_rows: int) -> StepPlan:
    """The usual step, with the counts in place of the rows."""
    plan = plan_data(n, most_rows)
    own = {
        "task": lambda: _task(n),
        "data": lambda: _lines(n, n.data) if most_rows else (),
        "validation_data": lambda: _validation_lines(n) if most_rows else (),
    }
    return plan._replace(pieces=[p._replace(make=own.get(p.word, p.make)) for p in plan.pieces])


def counted_predictions(n: Narrator, data: Dataset, prediction: Prediction) -> Iterator[Block]:
    firsts, counts = count_again(data)
    predicted = prediction.values[firsts]
    wrong = mistakes_by_line(counts, predicted)
    return _lines(
        n, data, answers(_("Predicted"), map(n.class_name, predicted)), answers(_("Wrong"), wrong)
    )


def _task(n: Narrator) -> Iterator[Block]:
    held_out = len(n.problem.test or ()) + len(n.problem.validation or ())
    said = in_turn(
        _(
            "We have {examples}, counted by class: {names}.",
            examples=count_examples(len(n.data)),
            names=listed(n.class_names),
        ),
        _("In the working, “rows” means these examples, not the lines of counts."),
        ngettext("{count} more is held out.", "{count} more are held out.", held_out)
        if held_out
        else None,
    )
    yield n.say(said)


def _validation_lines(n: Narrator) -> Iterator[Block]:
    if data := n.problem.validation:
        yield n.say(_("The validation rows:"))
        yield from _lines(n, data)


def _lines(n: Narrator, data: Dataset, *results: Heading) -> Iterator[Block]:
    firsts, counts = count_again(data)
    shown = slice(n.room.rows)
    columns = [*data.features[: n.room.features], *filter(None, [data.weights])]
    by_class = (
        Heading(name, own[shown]) for name, own in zip(n.class_names, counts.T, strict=True)
    )
    cut = (heading._replace(cells=heading.cells[shown]) for heading in results)
    showing = ngettext(
        "Showing {shown} of {count} line", "Showing {shown} of {count} lines", len(firsts)
    )
    note = n.left_out(len(firsts[shown]), showing)
    yield n.table([*n.data_columns(columns, firsts[shown]), *by_class, *cut], note)
