"""AdaBoost on a fixed list of learners, as exams set it (Winston's course 6.034, at MIT).

A learner keeps its sign. If it is wrong more often than right, its α is negative, and so the vote
hears the opposite of what it says. The letters are those of `adaboost.py`.
"""

from tracer.algorithms.adaboost import reweigh
from tracer.basics.arithmetic import Array, Number, at_least, at_most
from tracer.engine.families.adaboost_listed import ListRecorder
from tracer.engine.recorder import Data
from tracer.scoring.averages import first_largest


def adaboost_listed(
    data: Data, says: Array, order: str, rate: Number, is_halved: bool, record: ListRecorder
) -> None:
    """`says` has a line for each learner, with its prediction of each row."""
    K = data.classes
    w = record.start(data.w / data.w.sum())
    for m in record.list_rounds():
        errors = m.errors([w[h != data.y].sum() for h in says])
        j = m.learner(choose(errors, order, m.number))
        is_wrong = m.mistakes(m.predictions(says[j]) != data.y) > 0
        error = m.error(errors[j])
        is_always_wrong = error >= 1 or is_wrong[w > 0].all()  # so its opposite is perfect
        if error == 0 or is_always_wrong:
            return m.stop_as_perfect()
        is_chance = at_least(error * K, K - 1) and at_most(error * K, K - 1)  # ε = ½, so α = 0
        if is_chance and order != "listed":
            return m.stop_as_chance()
        w = reweigh(w, is_wrong, error, K, rate, is_halved, m)
    return None


def choose(errors: Array, order: str, round_number: int) -> int:
    """The next in the list, the error furthest from ½, or the least. The first wins a tie."""
    if order == "listed":
        return round_number - 1
    if order == "furthest":
        return first_largest(list(abs(2 * errors - 1)))
    return first_largest(list(-errors))
