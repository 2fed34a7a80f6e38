"""What homework on the exercises without trees shares."""

from collections.abc import Iterable

from tracer.coursework.families.defaults import Family
from tracer.document.blocks import Block
from tracer.narration.worksheet import WorksheetStory


class WorksheetFamily(Family):
    carried: tuple[str, ...] = ()

    def method_before_trees(self, story: WorksheetStory) -> Iterable[Block]:
        return story.formulas()
