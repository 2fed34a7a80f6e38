"""Homework on a vote of given members."""

from collections.abc import Iterator, Sequence

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Number, decimal_text
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _
from tracer.coursework.answers import Answers
from tracer.coursework.families.defaults import Slips
from tracer.coursework.families.worksheet import WorksheetFamily
from tracer.coursework.marking.slips import other_logarithms, wrong_half
from tracer.coursework.tables import cells_of
from tracer.coursework.variants.drafts import Chance, Grid
from tracer.coursework.variants.sources import Source, as_written, nearby_chance, nearby_count
from tracer.narration.story import Story
from tracer.steps.families.vote import Members, VoteRun
from tracer.steps.problem import Problem

_CHANCE_OF_OTHER_CLASS, _REACH = 0.3, 0.25


class Vote(WorksheetFamily):
    carried = ("alpha", "probability", "prediction")

    def usual_questions(self, problem: Problem) -> tuple[str, ...]:
        return "alphas", "votes", "combined", "means", "combined_error"

    def carries(self, problem: Problem, quantity: str) -> bool:
        if quantity == "alpha":
            return bool(problem.settings.errors)
        if quantity == "probability":
            return Members(problem, problem.data).are_probabilities
        return not problem.data.classes

    def essentials(self, story: Story, rounds: int) -> Iterator[Sentence]:
        if story.n.settings.errors and story.n.problem.halves_alpha:
            yield _("A member's weight is AdaBoost's α, with the factor ½.")
        elif story.n.settings.errors:
            yield _("A member's weight is AdaBoost's α, with no factor ½.")

    def what_and_whose(
        self, answers: Answers, address: Address
    ) -> tuple[Sentence, Sentence | None]:
        run, data = answers.run, answers.problem.data
        assert isinstance(run, VoteRun) and address.kind
        what, code = address.kind.noun, address.score - 1 if address.score else None
        if address.kind is Kind.VOTES:
            what = _("the votes for {name}", name=data.classes[address.score - 1])
        elif address.kind is Kind.MEAN:
            name = data.classes[run.members.positive_class if code is None else code]
            what = _("the mean probability of {name}", name=name)
        if number := address.part("member"):
            return what, _("member {name}", name=run.members.names[number - 1])
        is_by_row = address.row and len(data) > 1
        return what, _("row {number}", number=address.row) if is_by_row else None

    def likely_slips(self, answers: Answers, run: VoteRun, address: Address, right: float) -> Slips:
        if address.kind is Kind.ALPHA:
            yield wrong_half(right, is_halved=run.problem.halves_alpha)
            yield from other_logarithms(right)

    def source(self, problem: Problem, chance: Chance | None) -> Source:
        """The true values stay. What the members say changes, and so do their weights or errors."""
        data, settings = problem.data, problem.settings
        own = as_written(settings, "task", "errors", "weights", "probabilities")
        if data.classes:
            own["classes"] = list(data.classes)
        if chance and settings.errors:
            own["errors"] = [nearby_chance(error, chance) for error in settings.errors]
        if chance and settings.weights:
            own["weights"] = _nearby(list(map(decimal_text, settings.weights)), chance)
        if settings.probabilities:
            if chance:
                own["probabilities"] = [_shifted(each, chance) for each in settings.probabilities]
            return Source({}, None, own)

        columns = cells_of(data)
        own["features"] = list(columns)
        if Members(problem, data).are_probabilities:
            own["voting"] = "probability"
        if chance:
            columns = {
                name: _other_cells(problem, cells, chance) for name, cells in columns.items()
            }
        if data.is_labelled:
            columns[data.target.name] = data.target.texts()
        return Source(columns, data.target.name if data.is_labelled else None, own)


def _other_cells(problem: Problem, cells: list[str], chance: Chance) -> list[str]:
    classes = list(problem.data.classes)
    if problem.categorical:
        return [
            chance.among(classes) if chance.share() < _CHANCE_OF_OTHER_CLASS else c for c in cells
        ]
    if classes:
        return [nearby_chance(float(cell), chance) for cell in cells]
    grid = Grid.of([cell for column in cells_of(problem.data).values() for cell in column])
    return [grid.near(cell, chance, _REACH) for cell in cells]


def _nearby(cells: list[str], chance: Chance) -> list[str]:
    grid = Grid.of(cells)
    return [grid.near(cell, chance, 2 * _REACH) for cell in cells]


def _shifted(chances: Sequence[Number], chance: Chance) -> list[str]:
    """One probability, or several that total 1. These are counted in hundredths."""
    if len(chances) == 1:
        return [nearby_chance(chances[0], chance)]
    parts = [5 * nearby_count(round(20 * float(each)), chance) + 1 for each in chances]
    hundredths = [5 * (20 * part // sum(parts)) for part in parts]
    hundredths[parts.index(max(parts))] += 100 - sum(hundredths)
    return [decimal_text(count / 100) for count in hundredths]


FAMILY = Vote()
