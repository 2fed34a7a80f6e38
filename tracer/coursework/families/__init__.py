"""What homework does differently for each family of algorithms, in a module named after it."""

from functools import cache
from typing import TYPE_CHECKING

from tracer.registry import Algorithm
from tracer.steps.problem import Problem

if TYPE_CHECKING:
    from tracer.coursework.families.defaults import Family


def family_of(problem: Problem) -> "Family":
    return _family(problem.settings.algorithm)


@cache
def _family(algorithm: Algorithm) -> "Family":
    family: Family = algorithm.module_in(__name__).FAMILY
    return family
