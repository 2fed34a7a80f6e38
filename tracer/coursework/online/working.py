"""The worked solution of a quiz: in brief for all of it, or in steps for each part."""

from collections.abc import Iterator
from dataclasses import replace

from tracer.coursework.papers.key import key_story
from tracer.coursework.papers.paper import Paper, story_for
from tracer.document.blocks import Section, Step
from tracer.narration.documents import narrate, story_of
from tracer.narration.layout import laid_out
from tracer.narration.pictures.placing import illustrated
from tracer.narration.story import Story
from tracer.narration.workings import ending_steps, step_name, working_of


def brief_working(paper: Paper) -> Iterator[Section]:
    """Without the data and conventions, which the question has, or rounds that it doesn't reach."""
    run, new_rows = paper.answers.run, paper.answers.new_rows
    rounds = tuple(range(1, paper.rounds + 1)) or None
    showing = replace(
        run.problem.settings, detail="brief", digits=paper.terms.places, show_rounds=rounds
    )
    if not any(address.new for question in paper.questions for address in question.about):
        new_rows = None
    story = story_of(run, showing, new_rows, is_read_whole=True)
    yield Section("", tuple(laid_out(story.n, story.plan_start())))
    _opening, *sections = narrate(run, showing, new_rows).sections
    yield from sections if paper.rounds == len(run.rounds) else sections[: paper.rounds]


def workings_by_part(paper: Paper) -> list[list[Step]]:
    """Each in no more detail than its own figures need."""
    details = [key_story(paper._replace(parts=(part,))).n.settings.detail for part in paper.parts]
    told = {detail: list(_by_part(paper, detail)) for detail in set(details)}
    return [told[detail][at] for at, detail in enumerate(details)]


def _by_part(paper: Paper, detail: str) -> Iterator[list[Step]]:
    """Each part takes the steps up to its last one, and again any of its own that went before."""
    story = story_for(paper.answers, paper.terms, detail)
    about = [[address for q in part.questions for address in q.about] for part in paper.parts]
    needed = [[step_name(story, address) for address in own] for own in about]
    steps = [*_until_the_end(story, paper.rounds), *ending_steps(story, set().union(*needed))]
    taken = 0
    for figures, names in zip(about, needed, strict=True):
        own = [at for at, step in enumerate(steps) if step.name in names]
        end = max([taken, *(at + 1 for at in own)])
        # A tree that the student was handed needs no growing.
        leading_up = () if paper.hands_out_trees else range(taken, end)
        shown = [steps[at] for at in sorted({*own, *leading_up})]
        # A lone figure gets only its own lines, so that the next part isn't given away.
        if len(names) == 1 and sum(names[0] in other for other in needed) > 1:
            alone = working_of(story_for(paper.answers, paper.terms, detail), figures[0])
            shown = [alone if alone and alone.name == step.name else step for step in shown]
        yield shown
        taken = end


def _until_the_end(story: Story, rounds: int) -> Iterator[Step]:
    yield from laid_out(story.n, story.plan_start())
    for number in range(1, rounds + 1):
        yield from laid_out(story.n, illustrated(story, number, story.plan_round(number)))
