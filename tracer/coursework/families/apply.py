"""Homework on given trees."""

from collections.abc import Iterator
from itertools import cycle, islice
from typing import Any

from tracer.basics.arithmetic import decimal_text, round_half_away
from tracer.basics.sentences import Sentence, _
from tracer.coursework.families.defaults import Family
from tracer.coursework.tables import Columns, columns_of, places_in
from tracer.coursework.variants.drafts import Chance
from tracer.coursework.variants.sources import Source
from tracer.data.new_rows import read_new_rows
from tracer.document.blocks import Block
from tracer.narration.apply.trees import as_given
from tracer.narration.story import Story
from tracer.settings.kinds import read_number
from tracer.steps.problem import Problem

_NEW_ROWS, _MOST_PLACES, _CHANCE_OF_OTHER_CELL = 3, 3, 0.4


class Apply(Family):
    is_round_a_tree = True
    round_name, round_heading = _("tree {number}"), _("Tree")

    def usual_questions(self, problem: Problem) -> tuple[str, ...]:
        # To name the leaves of a pruned tree would give away where it is cut.
        first = ("pruning", "error_rates") if problem.settings.prune else ("leaves",)
        by_row = () if problem.settings.counts else ("predictions",)
        return *first, *by_row, "model_error", "confusion", "new_rows", "proximity"

    def extent(self, asked: int, rounds: int) -> Sentence | None:
        return None

    def given_tables(self, story: Story) -> Iterator[Block]:
        for number, tree in enumerate(story.run.trees, start=1):
            if story.run.is_ensemble:
                yield story.n.say(_("Tree {number}:", number=number))
            yield as_given(story.n, tree)

    def source(self, problem: Problem, chance: Chance | None) -> Source:
        """The trees stay. The rows change, and so do those to predict."""
        data = problem.data
        own: dict[str, Any] = {"trees": problem.settings.trees, "task": problem.settings.task}
        if data.weights:
            own["sample_weight"] = data.weights.name
        columns = columns_of(problem) if len(data) else {}
        if not data.is_labelled:
            columns.pop(data.target.name, None)
        if "" in columns.get(data.features[0].name, ()):
            own["missing"] = "drop"
        if chance:
            columns = {name: _redrawn(cells, chance) for name, cells in columns.items()}
            own["predict"] = near_the_tests(problem, _count_of_new_rows(problem), chance)
        is_named = data.is_labelled or not len(data)
        return Source(columns, data.target.name if is_named else None, own)


def _count_of_new_rows(problem: Problem) -> int:
    source = problem.settings.predict
    return (
        _NEW_ROWS if source is None else len(read_new_rows(source, problem.data, problem.settings))
    )


def _redrawn(cells: list[str], chance: Chance) -> list[str]:
    filled = list(filter(None, cells))
    return [
        chance.among(filled) if cell and chance.share() < _CHANCE_OF_OTHER_CELL else cell
        for cell in cells
    ]


def near_the_tests(
    problem: Problem, count: int = _NEW_ROWS, chance: Chance | None = None
) -> Columns:
    """Rows of the known categories, and of numbers a little to either side of the thresholds."""
    columns, chance = {}, chance or Chance("new rows")
    for feature in problem.data.features:
        choices = list(feature.categories or ())
        if not choices:
            tests = (
                node for node in problem.written_nodes.values() if node.feature == feature.name
            )
            cuts = [float(read_number(test.operands[0])) for test in tests] or [0.0]
            places = min(places_in(list(map(decimal_text, cuts))), _MOST_PLACES)
            near = (cut + side * 10**-places for cut in cuts for side in (-2, -1, 1, 2))
            choices = [f"{round_half_away(float(value), places):f}" for value in near]
        columns[feature.name] = list(islice(cycle(chance.shuffled(choices)), count))
    return columns


FAMILY = Apply()
