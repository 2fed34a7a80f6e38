"""Given trees in a file. They are among its settings, and its rounds must be those same trees."""

from collections.abc import Sequence
from typing import Any

from tracer.engine.running import solve
from tracer.steps.runs import Round, Run
from tracer.storage import schema
from tracer.storage.families import Family
from tracer.storage.faults import require


class Apply(Family):
    def read_round(self, saved: Any, number: int) -> Round:
        return Round(())

    def read_run(self, saved: Any, rounds: Sequence[Any]) -> Run:
        """Given trees are not fitted, so sending the rows down them again changes nothing."""
        run = solve(self.problem)
        written = [self.write_trees(round_, lists_all=False) for round_ in run.rounds]
        own = [round_.trees for round_ in saved.rounds]
        require(_outlines(written) == _outlines(own), "Its rounds are not the trees that it gives.")
        return run


def _outlines(rounds: Sequence[Sequence[schema.Tree]]) -> list[Any]:
    """All but the figures, which another program may have rounded."""
    nodes = (node for trees in rounds for tree in trees for node in tree.nodes)
    return [(node.address, node.rows, node.children) for node in nodes]


FAMILY = Apply
