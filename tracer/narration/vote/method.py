"""What a vote is given, and its rules and formulas."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from tracer.basics.expressions import HALF, Expression, Summation, Words, call
from tracer.basics.sentences import Sentence, _, in_turn, listed
from tracer.data.dataset import Variable
from tracer.document.blocks import Block, Equation
from tracer.narration.figures.notation import K, barred, hatted
from tracer.narration.figures.printing import constant
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.tables import turned
from tracer.narration.vote.rows import MARGIN, VOTES

if TYPE_CHECKING:
    from tracer.narration.vote.story import VoteStory


def task(story: "VoteStory") -> Iterator[Block]:
    n, members = story.n, story.run.members
    said = _("Each of {members} members predicts a number.")
    if members.are_probabilities and members.width == 1:
        said = _(
            "Each of {members} members gives the probability that the class is {name} "
            "rather than {other}."
        )
        names = n.class_name(members.positive_class), n.class_name(1 - members.positive_class)
        said = said.filled(name=names[0], other=names[1])
    elif members.are_probabilities:
        said = _("Each of {members} members gives the probabilities of {names}.")
    elif members.classes:
        said = _("Each of {members} members predicts one of the classes {names}.")
    said = said.filled(members=len(members.names), names=listed(n.class_names))
    truth = _("{target} has the true values.", target=n.data.target.name)
    yield n.say(in_turn(said, truth if n.data.is_labelled else None))


def given_tables(story: "VoteStory", most_rows: int) -> Iterator[Block]:
    """A single row is turned on its side, to take the members' weights beside it."""
    n, data, members = story.n, story.n.data, story.run.members
    by_member = [
        Heading(header, list(map(constant, values)))
        for header, values in ((_("Weight"), n.settings.weights), (_("Error"), n.settings.errors))
        if values
    ]

    def cell(column: Variable, row: int) -> Part:
        return n.class_name(column.values[row]) if column.categories else n.values.cell(column, row)

    if len(data) == 1 and not data.is_labelled:
        headers: list[Part] = [_("Predicts")]
        if members.are_probabilities:
            codes = range(members.width) if members.width > 1 else [members.positive_class]
            headers = [n.letters.probability[Words(n.class_name(code))] for code in codes]
        by_member[:0] = (
            Heading(header, [cell(column, 0) for column in data.features[k :: members.width]])
            for k, header in enumerate(headers)
        )
        if members.are_probabilities and n.is_brief:
            by_member.append(answers(_("Vote"), map(n.class_name, members.predictions[0])))
    elif most_rows:
        rows = np.argsort(data.numbers) if len(data) <= most_rows else n.rows
        columns = [*data.features, *([data.target] if data.is_labelled else [])]
        headings = (Heading(column.name, [cell(column, row) for row in rows]) for column in columns)
        yield n.row_table(*headings, rows=rows, of=data)
    if by_member:
        table = n.table([Heading(_("Member"), members.names), *by_member])
        yield turned(table) if n.is_tight else table


def conventions(story: "VoteStory") -> Iterator[Sentence]:
    members = story.run.members
    if members.classes and story.is_weighted:
        if members.are_probabilities:
            yield _("A member votes for the class that it finds likeliest.")
        yield _("A vote counts by its member's weight, and the class with the largest total wins.")
    elif members.are_probabilities:
        yield _("Each member votes for the class that it finds likeliest, and the most votes win.")
    elif members.classes:
        yield _("Each member casts one vote, and the class with the most wins.")
    elif story.is_weighted:
        yield _("The prediction is the members' weighted mean.")
    else:
        yield _("The prediction is the members' mean.")
    if members.are_probabilities:
        yield _(
            "A second rule averages the probabilities, and takes the class with the largest mean."
        )


def _mean(story: "VoteStory", term: Expression) -> Expression:
    m = story.n.letters.round
    if story.is_weighted:
        return Summation(story.weight_letter[m] * term, m) / Summation(story.weight_letter[m], m)
    return Summation(term, m) / len(story.run.members.names)


def weight_formula(story: "VoteStory") -> Iterator[Block]:
    n, classes, m = story.n, story.run.members.classes, story.n.letters.round
    if n.settings.errors:
        said = _("As in AdaBoost, a member's weight follows from its error:")
        if classes > 2:
            said = _(
                "As in SAMME, a member's weight follows from its error and the {count} classes:"
            )
        yield n.say(said.filled(count=classes))
        yield Equation(story.weight_letter[m], alpha_formula(n, n.letters.error[m]))


def model_formula(story: "VoteStory") -> Iterator[Block]:
    n, members, m = story.n, story.run.members, story.n.letters.round
    said_by = n.letters.learner[m]
    if not members.classes:
        yield Equation(hatted(n.letters.target), _mean(story, said_by))
        return
    said = _("{total} is the number of members that vote for class {k}.")
    if story.is_weighted:
        said = _("{total} is the total weight of the members that vote for class {k}.")
    yield n.say(said.filled(total=VOTES[K], k=K))
    if members.are_signs:
        yield n.say(_("The winner is the sign of the sum of the votes:"))
        term = story.weight_letter[m] * said_by if story.is_weighted else said_by
        yield Equation(MARGIN, Summation(term, m))


def mean_formula(story: "VoteStory") -> Iterator[Block]:
    n, p = story.n, story.n.letters.probability
    if story.run.members.are_probabilities:
        yield n.say(_("The mean of the members' probabilities of a class is:"))
        yield Equation(barred(p), _mean(story, p[n.letters.round]))


def alpha_formula(n: Narrator, error: Expression) -> Expression:
    odds, classes = (1 - error) / error, len(n.data.classes)
    logarithm = call("ln", odds * (classes - 1) if classes > 2 else odds)
    return HALF * logarithm if n.problem.halves_alpha else logarithm
