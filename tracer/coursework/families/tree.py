"""Homework on a single tree."""

from tracer.coursework.families.defaults import Family
from tracer.steps.problem import Problem


class Tree(Family):
    carried = ("leaf",)

    def usual_questions(self, problem: Problem) -> tuple[str, ...]:
        return (
            *super().usual_questions(problem),
            "average_gain",
            "divided_rows",
            "pruning",
            "error_rates",
            "cross_validation",
            "importance",
        )

    def extent(self, asked: int, rounds: int) -> None:
        return None


FAMILY = Tree()
