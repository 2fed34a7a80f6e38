"""What a variant may be required to do, beyond being fair."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from tracer.basics.addresses import Address
from tracer.coursework.papers.paper import Paper


class Condition(NamedTuple):
    """The search changes a table until every condition is met.

    unmet    how far a paper is from meeting it, or 0. A count that falls by steps guides the search
    failure  what no table could be found to do, and the mend, for the error
    is_slow  whether it should wait until nothing else is wrong
    ties     the decisions that it wants tied, which screening then lets pass
    """

    name: str
    unmet: Callable[[Paper], int]
    failure: str
    is_slow: bool = False
    ties: Callable[[Paper], Iterable[Address]] = lambda paper: ()
