"""Noticing a script that answers another student's table. Only the teacher is told."""

from collections.abc import Iterable

from tracer.basics.sentences import _
from tracer.coursework.marking.points import Scheme
from tracer.coursework.marking.reports import Report

# Classes and splits agree by chance, so a better fit must be clearly better, and a good one.
_LEAST_LEAD, _LEAST_SHARE = 3, 0.6


def flag_copy(report: Report, others: Iterable[tuple[str, Scheme]]) -> None:
    """`others` are the variants by student. A script that fits its own needs none of them."""
    given = [mark for mark in report.marks if mark.answer and mark.status != "blank"]
    right = sum(mark.status == "correct" for mark in given)
    earning = right + sum(mark.status == "follows" for mark in given)
    needed = max(right + _LEAST_LEAD, earning + 1, _LEAST_SHARE * len(given))
    if needed > len(given):
        return
    answers = [(mark.address, mark.answer) for mark in given]
    fits = [(scheme.quick_key.agreements(answers), student) for student, scheme in others]
    best, student = max(fits, key=lambda fit: fit[0], default=(0, ""))
    if best >= needed:
        said = _(
            "These answers fit the table of {student} better than their own: {best} of {given} "
            "are right there, and {right} here."
        )
        said = said.filled(student=student, best=best, given=len(given), right=right)
        report.flags.append(str(said))
