"""What a user asks of a plot."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tracer.basics.arithmetic import Array
from tracer.narration.story import Story

PANELS = 6
BARS = 25
_STAGES = (1, 5, 10, 25, 50, 100)


class Request(NamedTuple):
    story: Story
    round: int | None
    node: str | None
    truth: Callable[[Array], Any] | None
    stages: Sequence[int] | None

    def stage_numbers(self) -> Sequence[int]:
        """The rounds that get a panel each."""
        count, shown = len(self.story.run.rounds), self.story.n.settings.show_rounds
        picked = [number for number in shown if number <= count] if isinstance(shown, tuple) else []
        asked = self.stages or picked
        if asked or count <= PANELS:
            return sorted(set(asked or range(1, count + 1)))
        return [*[number for number in _STAGES if number < count][: PANELS - 1], count]
