"""What the stories of exercises without trees share. Each figure is printed from its address."""

from collections.abc import Callable, Iterable, Iterator

from tracer.basics.addresses import RUN, Address
from tracer.basics.expressions import Expression, Quantity
from tracer.basics.sentences import Sentence, _
from tracer.document.blocks import Block
from tracer.narration.common.data import notes_piece
from tracer.narration.figures.printing import Format
from tracer.narration.narrator import Narrator
from tracer.narration.pieces import Name, Piece, StepPlan
from tracer.narration.story import Story
from tracer.steps.families.worksheet import Worksheet


class WorksheetStory(Story):
    run: Worksheet
    ending_title = _("Solution")

    def __init__(self, n: Narrator, run: Worksheet) -> None:
        super().__init__(n, run)
        self.is_summary = n.settings.detail == "summary"
        self.works_all = n.is_full and not self.is_summary

    def task(self) -> Iterator[Block]:
        """What the exercise is about, in words."""
        raise NotImplementedError

    def given_tables(self, most_rows: int) -> Iterator[Block]:
        return iter(())

    def formulas(self) -> Iterator[Block]:
        """In letters only, so that a problem sheet can print them too."""
        raise NotImplementedError

    def format_of(self, address: Address) -> Format:
        raise NotImplementedError

    def own_data(self, most_rows: int) -> StepPlan:
        pieces = [
            Piece(RUN, "task", _("What the exercise is about"), self.task),
            Piece(RUN, "data", _("What it gives"), lambda: self.given_tables(most_rows)),
            notes_piece(self.n),
        ]
        return StepPlan(Name(RUN, "data"), _("Data"), pieces)

    def plan_formulas(self) -> StepPlan:
        def make() -> Iterable[Block]:
            return () if self.is_summary else self.formulas()

        return one_step("formulas", _("Formulas"), _("The formulas, in letters"), make)

    def figure(self, address: Address) -> Quantity:
        return self.format_of(address)(self.run.figures[address])

    def work(self, name: Expression, working: Expression | None, address: Address) -> list[Block]:
        return self.n.work(name, working, self.figure(address), address=address)

    def is_worked(self, is_example: bool, *addresses: Address) -> bool:
        """A given figure always is, since the working says what it replaced."""
        is_given = any(address in self.n.replaced for address in addresses)
        return is_given or self.works_all or (is_example and not self.is_summary)


def one_step(
    word: str, title: Sentence, summary: Sentence, make: Callable[[], Iterable[Block]]
) -> StepPlan:
    return StepPlan(Name(RUN, word), title, [Piece(RUN, word, summary, make)])
