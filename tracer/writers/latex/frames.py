"""Steps into frames: one idea to a frame, with none left nearly empty."""

from collections.abc import Iterator

from msgspec import Struct, structs

from tracer.basics.sentences import _
from tracer.document.blocks import Section, Text
from tracer.writers.characters import with_curly_quotes
from tracer.writers.latex.blocks import heading, set_blocks
from tracer.writers.latex.page import SQUEEZE, Page, Slab
from tracer.writers.latex.prose import line_count

# How many of its own ems fit a line of the title, for each of the page's; and heights in ems.
_TITLE_EMS, _TITLE_LINE, _SUBHEADING = 0.8, 1.5, 1.9
# A step that takes less than this share of a frame is too slight to stand alone.
_SLIGHT = 0.5
# Heights are estimated on the tall side, so ideas that share a frame may seem a little too much.
_LEEWAY = 1.1


class Frame(Struct, frozen=True):
    """`room` is the height that the title leaves."""

    title: Text
    slabs: list[Slab]
    room: float

    @property
    def height(self) -> float:
        return sum(slab.height for slab in self.slabs)


def frames_of(section: Section, page: Page) -> Iterator[Frame]:
    shared = Frame((section.title,), [], _room((section.title,), page))
    waiting: list[Frame] = []
    for idea in _ideas(section, page):
        together = [*waiting, idea]
        is_slight = min(idea.height, sum(one.height for one in waiting)) < _SLIGHT * idea.room
        fits = sum(one.height + _SUBHEADING for one in together) <= shared.room * _LEEWAY
        if waiting and not (is_slight and fits):
            yield from _shown(waiting, shared, page)
            together = [idea]
        waiting = together
    yield from _shown(waiting, shared, page)


def _ideas(section: Section, page: Page) -> list[Frame]:
    """A step without a title carries on the idea before it, if there is room."""
    ideas: list[Frame] = []
    for step in section.steps:
        title = with_curly_quotes(step.title or (section.title,))
        room = _room(_continued(title), page)
        idea = Frame(title, set_blocks(step.blocks, structs.replace(page, height=room)), room)
        if ideas and not step.title and ideas[-1].height + idea.height <= ideas[-1].room:
            ideas[-1] = structs.replace(ideas[-1], slabs=ideas[-1].slabs + idea.slabs)
        elif idea.slabs:
            ideas.append(idea)
    return ideas


def _shown(ideas: list[Frame], shared: Frame, page: Page) -> Iterator[Frame]:
    """Several ideas go under their section's title. One may need several frames."""
    if len(ideas) > 1:
        title = with_curly_quotes(shared.title) if any(shared.title) else ideas[0].title
        slabs = []
        for idea in ideas:
            if idea.title != title:
                slabs.append(
                    Slab(rf"\traceridea{{{heading(idea.title, page)}}}", _SUBHEADING, "heading")
                )
            slabs += idea.slabs
        yield structs.replace(shared, title=title, slabs=slabs)
    elif ideas:
        (idea,) = ideas
        for position, slabs in enumerate(_evened(idea.slabs, idea.room)):
            yield Frame(_continued(idea.title) if position else idea.title, slabs, idea.room)


def _evened(slabs: list[Slab], room: float) -> list[list[Slab]]:
    """The fewest frames, about equally full. A paragraph stays with what it introduces."""
    # For the slabs from each position on: the frames needed, their unevenness, the first cut.
    best = {len(slabs): (0, 0.0, len(slabs))}
    for start in reversed(range(len(slabs))):
        options: list[tuple[int, float, int]] = []
        height = 0.0
        for stop in range(start + 1, len(slabs) + 1):
            height += slabs[stop - 1].height
            if options and height > room * SQUEEZE:
                break
            frames, cost, _next = best[stop]
            parts_them = stop < len(slabs) and slabs[stop - 1].introduces(slabs[stop])
            options.append((frames + 1, cost + (height / room) ** 2 + parts_them, stop))
        best[start] = min(options)
    runs, start = [], 0
    while start < len(slabs):
        runs.append(slabs[start : best[start][2]])
        start = best[start][2]
    return runs


def _continued(title: Text) -> Text:
    return tuple(_("{title} (continued)", title=title).parts())


def _room(title: Text, page: Page) -> float:
    further_lines = line_count(title, page.width * _TITLE_EMS) - 1
    return max(page.height - _TITLE_LINE * further_lines, page.height / 2)
