"""Which figures to ask for before each step of a trace is shown, and how the answers fare."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from tracer.basics import addresses
from tracer.coursework.answers import Answers, is_node
from tracer.coursework.figure_names import described, written
from tracer.coursework.marking.answer_files import Entry
from tracer.coursework.marking.feedback import Mark, verdict
from tracer.coursework.marking.marker import Marker
from tracer.coursework.options import Options
from tracer.coursework.papers.assignment import terms_of
from tracer.coursework.papers.working import step_name
from tracer.document.blocks import Step
from tracer.narration.documents import story_of
from tracer.narration.tree.candidates import shown_candidates
from tracer.narration.words import capital
from tracer.scoring.losses import SquaredLoss
from tracer.solutions.solution import Solution
from tracer.steps.boosting import BoostRun
from tracer.steps.nodes import PlacedNode
from tracer.steps.runs import Figure


class Quiz:
    """A figure is asked for at the first step that would show it, and only once."""

    def __init__(self, solution: Solution) -> None:
        self._key = Answers(solution.run, solution.new_rows)
        self._story = story_of(solution.run, solution.showing, solution.new_rows)
        terms = terms_of(solution.run, Options(), 0)
        self._terms = terms._replace(is_stated=False)
        self._shown_rows = set(self._story.n.numbers(self._story.n.rows))
        self._asked: set[str] = set()
        self.marks: list[Mark] = []

    def waiting(self, step: Step) -> list[str]:
        figures = dict.fromkeys(self._figures_in(step.name))
        given = self._key.problem.givens
        return [a for a in figures if a not in self._asked and a not in given]

    def hints(self, step: Step) -> list[str]:
        """The draws that the step would show, without which its figures can't be worked out."""
        drawn = step.name if step.name.endswith("sample") else f"{step.name}.features"
        value = self._key.get(drawn)
        is_everything = is_node(step.name) and len(value or ()) == len(self._story.n.data.features)
        if value is None or is_everything:
            return []
        return [f"{capital(described(self._key, drawn))}: {', '.join(map(str, value))}."]

    def question(self, address: str) -> str:
        return f"Give {described(self._key, address)}."

    def last_verdict(self) -> str:
        return verdict(self.marks[-1])

    def is_class(self, text: str) -> bool:
        return text in self._key.problem.data.classes

    def answer(self, address: str, text: str) -> Mark:
        """An answer that can't be read leaves the question open."""
        mark = Marker(self._key, self._terms, [Entry(address, text)]).marks[address]
        if mark.status == "blank":
            mark = replace(mark, expected=written(self._key, address, self._terms))
        if mark.status != "unreadable":
            self._asked.add(address)
            self.marks.append(mark)
        return mark

    def _figures_in(self, name: str) -> Iterator[str]:
        run = self._key.run
        if is_node(name) and (node := self._key.node(f"{name}.split")):
            yield from self._in_search(node)
        elif name.endswith("leaves") and (
            root := self._key.node(f"{name.removesuffix('leaves')}root")
        ):
            yield from (
                f"{leaf.address}.value" for leaf in root.leaves()[: self._story.n.room.leaves]
            )
        elif name.endswith("pruning") and (
            root := self._key.node(f"{name.removesuffix('pruning')}root")
        ):
            cuts = root.tree.cuts[: None if self._story.n.is_full else 1]
            yield from filter(self._key.figures.__contains__, (f"{c.address}.alpha" for c in cuts))
        elif number := addresses.number_in(name, "round"):
            yield from self._of_step(name, self._in_round(number))
            # The update's table ends with y − F, which is the next round's residual.
            is_squared = isinstance(run, BoostRun) and isinstance(run.problem.loss, SquaredLoss)
            if name.endswith("update") and is_squared and number < len(run.rounds):
                following = f"{addresses.in_round(number + 1)}residuals"
                yield from self._of_step(following, self._in_round(number + 1))
        elif name == "init":
            start = [address for address, _ in run.figures_at_start()]
            is_uniform = (
                run.problem.settings.algorithm.name == "adaboost" and not run.problem.data.weights
            )
            yield from start[:1] if is_uniform else self._of_step(name, start)
        else:
            yield from self._of_step(name, self._at_end)

    def _in_search(self, node: PlacedNode) -> Iterator[str]:
        """The step shows the children's impurities too, and the means that become leaves."""
        if not node.parent:
            yield f"{node.address}.impurity"
        if node.record.features is None:
            return
        for index in shown_candidates(node, self._story.n.room.candidates):
            yield addresses.of_candidate(node.address, index + 1, "gain")
        yield f"{node.address}.split"
        for child in node.children:
            final, is_searched = self._key.node(child.address), child.record.features is not None
            if is_searched or self._story.n.is_full:
                yield f"{child.address}.impurity"
            if final and not final.children and not is_searched:
                yield f"{child.address}.value"

    def _in_round(self, number: int) -> list[str]:
        run = self._key.run
        if number > len(run.rounds):
            return []
        return _addresses([*run.figures_before_trees(number), *run.figures_after_trees(number)])

    @cached_property
    def _at_end(self) -> list[str]:
        run, n = self._key.run, self._story.n
        # Boosting's last update has shown its predictions, and their loss.
        is_known = isinstance(run, BoostRun) and not n.data.classes
        trees = (
            range(1, min(len(run.rounds), n.room.trees) + 1)
            if n.settings.algorithm.name != "tree"
            else ()
        )
        votes = [a for number in trees for a in self._in_round(number)]
        rows = [] if is_known else _addresses(list(run.figures_at_end()))
        scores = [name for name in run.scores if not (is_known and name == "train_mse")]
        features = range(1, min(len(n.data.features), n.room.features) + 1)
        new = (
            f"new{position + 1}.{kind}"
            for position in range(len(self._key.new_rows or ()))
            for kind in ("probability", "prediction")[not isinstance(run, BoostRun) :]
        )
        return [
            *(*votes, *rows, *scores),
            *(f"feature{number}.importance" for number in features),
            *filter(self._key.figures.__contains__, new),
        ]

    def _of_step(self, name: str, figures: list[str]) -> Iterator[str]:
        for address in figures:
            row = addresses.number_in(address, "row")
            is_shown = row is None or row in self._shown_rows
            is_drawn = addresses.kind_of(address) == "sample"
            if is_shown and not is_drawn and step_name(self._story, address) == name:
                yield address


def _addresses(figures: list[Figure]) -> list[str]:
    return [address for address, _ in figures]
