"""What the rounds of every algorithm have."""

from functools import cached_property
from typing import Any

from tracer.basics.errors import counted
from tracer.document.blocks import Document
from tracer.solutions.solution import Solution
from tracer.views.display import Displayed
from tracer.views.trees import Tree


class Round(Displayed):
    """One round of an ensemble. A single tree has one too."""

    def __init__(self, solution: Solution, number: int) -> None:
        self._solution, self._number = solution, number
        self._problem = solution.run.problem
        self._record: Any = solution.run.rounds[number - 1]

    def __repr__(self) -> str:
        trees = counted(len(self.trees), "tree")
        return f"<Round {self._number} of {self._problem.settings.algorithm.name}: {trees}>"

    def __getattr__(self, name: str) -> Any:
        """Reached only for a member that this round lacks."""
        if name.startswith("_"):
            raise AttributeError(name)
        if name == "tree" and not self._record.trees:
            raise AttributeError("This round grew no tree.")
        if name == "tree":
            raise AttributeError("This round has a tree for each class. Use its trees.")
        members = ", ".join(member for member in dir(self) if not member.startswith("_"))
        algorithm = self._problem.settings.algorithm.name
        raise AttributeError(f'A round of {algorithm} has no "{name}". It has: {members}.')

    @cached_property
    def trees(self) -> tuple[Tree, ...]:
        """One tree, or in gradient boosting of many classes one for each class, sorted."""
        return tuple(Tree(self._solution, tree) for tree in self._record.trees)

    @property
    def tree(self) -> Tree:
        """The round's tree, where it has only one."""
        if len(self.trees) != 1:
            raise AttributeError("tree")
        return self.trees[0]

    def _document(self) -> Document:
        from tracer.narration.documents import narrate_round

        return narrate_round(self._solution.run, self._solution.showing, self._number)
