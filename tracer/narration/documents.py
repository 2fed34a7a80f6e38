"""A whole run as a document: which of its pieces are shown, and in what sections."""

import re
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from itertools import chain, groupby

from msgspec import structs

from tracer.basics.errors import TracerError
from tracer.basics.sentences import Sentence, _, pgettext
from tracer.data.bundled import BUNDLED
from tracer.data.dataset import Rows
from tracer.document.blocks import Document, Paragraph, Section, Step
from tracer.document.charts import Chart
from tracer.narration.common import validation
from tracer.narration.common.conventions import plan_conventions
from tracer.narration.common.data import plan_given
from tracer.narration.common.importance import plan_importance
from tracer.narration.common.method import plan_method
from tracer.narration.common.opening import plan_opening
from tracer.narration.common.results import plan_matrices, plan_new_rows, plan_rounds, plan_scores
from tracer.narration.focus import UNFOCUSED, Focus
from tracer.narration.layout import laid_out
from tracer.narration.narrator import Narrator
from tracer.narration.pictures.charts import round_views
from tracer.narration.pictures.placing import illustrated, plan_planes, plan_scatters
from tracer.narration.pieces import (
    ALWAYS,
    IN_STEPS,
    STEP_BY_STEP,
    Piece,
    StepPlan,
    only_in,
)
from tracer.narration.story import Story
from tracer.settings.declared import Settings
from tracer.steps.runs import Run
from tracer.steps.trees import Tree

# The most rounds that are all worked, and how many of a longer run are worked before its last.
_SMALL_TABLE_ROUNDS, _BIG_TABLE_ROUNDS = (5, 2), (3, 1)
# A page shows one step at a time, so it has room for more.
_PAGE_ROUNDS, _PAGE_ROWS = (100, 99), 200
_FILE_ENDING = r"(?i)(?<=.)\.(csv|tsv|tab|txt|arff|xlsx|data|json)$"
_BY_TREE = ("scores", "confusion")


def story_of(
    run: Run,
    showing: Settings,
    new_rows: Rows | None = None,
    focus: Focus = UNFOCUSED,
    *,
    is_read_whole: bool = False,
) -> Story:
    """Each family's folder has a module `story`, with a `story_for(n, run)`."""
    family = showing.algorithm.module_in("tracer.narration")
    n = Narrator(run, showing, new_rows, focus, is_read_whole=is_read_whole)
    story: Story = import_module(f"{family.__name__}.story").story_for(n, run)
    return story


def plans_of(story: Story, rounds: Iterable[int]) -> Iterator[StepPlan]:
    """The steps of these rounds, and all that come before and after the rounds."""
    yield from (plan_given(story, 1), plan_conventions(story), *story.plan_start())
    if story.run.is_ensemble and story.round_count():
        yield plan_method(story, 1)
    for number in rounds:
        yield from story.plan_round(number)
        yield from plan_planes(story, number)
    yield from story.plan_together(story.told_together(shown_rounds(story)))
    yield from _plan_result(story, ())
    yield from plan_new_rows(story)


def narrate(
    run: Run,
    showing: Settings,
    new_rows: Rows | None,
    *,
    for_page: bool = False,
    is_stepped: bool = False,
    with_advice: bool = False,
) -> Document:
    """A page, like a document that `is_stepped` through, shows one step at a time."""
    story = story_of(run, showing, new_rows, is_read_whole=not (for_page or is_stepped))
    n, shown, is_summary = story.n, shown_rounds(story, for_page), showing.detail == "summary"
    whole_table = _PAGE_ROWS if for_page else 1
    has_method = n.is_brief and run.is_ensemble and bool(shown) and not n.is_for_slides
    opening = plan_opening(
        story, 0 if is_summary else whole_table, shown[0] if has_method else None
    )
    views = round_views(story, shown) if for_page and run.is_fitted else {}
    start, new = story.plan_start(), plan_new_rows(story)
    is_a_book = n.is_brief and not (n.is_for_slides or for_page or is_stepped)
    # A lone tree's headings name its nodes, and so keep their own lines.
    has_light_headings = is_a_book and (run.is_ensemble or not run.trees)
    if is_a_book:
        opening[0] = opening[0]._replace(title=None)
    together = story.told_together(shown) if is_a_book and not showing.show_rounds else []
    result = (_plan_summary if is_summary else _plan_result)(story, sorted({*shown, *together}))
    if n.is_brief:
        start, result, new = iter(()), chain(result, new), iter(())
    scores: list[Piece] = []
    if _has_scores_by_tree(story) and not (for_page or is_stepped):
        plans = list(result)
        scores = [one for plan in plans if plan.name.word in _BY_TREE for one in plan.pieces]
        result = (plan for plan in plans if plan.name.word not in _BY_TREE)
    worked = [number for number in shown if number not in together]
    sections = [
        _section(story, "", opening),
        _section(story, pgettext("heading", "Start"), start),
        *(_round(story, number, views.get(number, ()), for_page, scores) for number in worked),
        _section(story, _("The other trees"), story.plan_together(together) if together else ()),
        *(
            _section(story, title, plans, for_page)
            for title, plans in groupby(result, lambda plan: story.section_of(plan.name))
        ),
        _section(story, _("New rows"), new),
    ]
    if has_light_headings:
        sections = [_run_in(n, section) for section in sections]
    if with_advice:
        advice = tuple(n.say(line, tone="aside") for line in n.advice)
        sections.append(Section("", (Step("advice", (), advice),) if advice else ()))
    return Document(str(_title(story)), tuple(section for section in sections if section.steps))


def _title(story: Story) -> Sentence:
    n, name = story.n, story.n.data.name
    if not name:
        return story.title
    title = _("{algorithm} on {data}", algorithm=story.title)
    if n.settings.formula:
        from tracer.data.formulas import read_formula, write_formula

        return title.filled(data=write_formula(read_formula(n.settings.formula)))
    if n.data.credit and name in BUNDLED:
        return title.filled(data=BUNDLED[name].title)
    # A citation names the data better than its file does.
    return story.title if n.settings.citation else title.filled(data=re.sub(_FILE_ENDING, "", name))


def narrate_round(run: Run, showing: Settings, number: int) -> Document:
    story = story_of(run, showing)
    return Document(str(story.title), (_round(story, number),))


def narrate_tree(run: Run, showing: Settings, tree: Tree) -> Document:
    story = story_of(run, showing)
    return Document(str(story.title), (_section(story, "", story.tree_story(tree).plan()),))


def _section(
    story: Story, title: Sentence | str, plans: Iterable[StepPlan], for_page: bool = False
) -> Section:
    return Section(str(title), tuple(laid_out(story.n, plans, for_page)))


def _run_in(n: Narrator, section: Section) -> Section:
    """A step's heading opens its first paragraph, as a book's minor headings do."""

    def run_in(step: Step) -> Step:
        title, first = step.title, step.blocks[0]
        if len(title) != 1 or not isinstance(first, Paragraph) or first.tone != "plain":
            return step
        blocks = n.led_by(_("{title}.", title=title[0]), step.blocks)
        return structs.replace(step, title=(), blocks=tuple(blocks))

    return structs.replace(section, steps=tuple(map(run_in, section.steps)))


def _round(
    story: Story,
    number: int,
    views: Sequence[Chart] = (),
    for_page: bool = False,
    scores: Sequence[Piece] = (),
) -> Section:
    title = str(story.round_title(number))
    # A lone tree is scored when it is finished.
    last = list(story.plan_round(number))[-1].name if scores else None
    plans = (
        _beside_tree(story.n, plan, scores) if plan.name == last else plan
        for plan in story.plan_round(number)
    )
    steps = tuple(laid_out(story.n, illustrated(story, number, plans), for_page))
    is_one_of_many = story.run.is_ensemble
    return Section(title, steps, number if is_one_of_many else None, views=tuple(views))


def _has_scores_by_tree(story: Story) -> bool:
    """In brief, a lone tree's scores are too slight for a section, unless rows are held out."""
    n, run = story.n, story.run
    is_lone = bool(run.trees) and not run.is_ensemble and not n.problem.test
    return n.is_handout and is_lone and run.is_fitted


def _beside_tree(n: Narrator, plan: StepPlan, scores: Sequence[Piece]) -> StepPlan:
    """A table of rules is wide, so it gives up its place there. So does a sum of squares."""
    words = [piece.word for piece in plan.pieces]
    if "tree" not in words:
        return plan._replace(pieces=[*plan.pieces, *scores])
    beside = [word for word in plan.panels[-1].split() if word != "rules"]
    is_long = not n.data.classes and len(n.data) <= n.room.terms
    above = ["tree", *" ".join(plan.panels).split()] if is_long else ["tree"]
    after = 1 + max(at for at, word in enumerate(words) if word in above)
    return plan._replace(
        pieces=[*plan.pieces[:after], *scores, *plan.pieces[after:]],
        panels=plan.panels if is_long else ("tree", " ".join([*beside, *_BY_TREE])),
    )


def shown_rounds(story: Story, for_page: bool = False) -> list[int]:
    n, count = story.n, story.round_count()
    asked, every = n.settings.show_rounds, list(range(1, count + 1))
    if isinstance(asked, tuple):
        if asked[0] > count:
            rounds = "1 round" if count == 1 else f"{count:,} rounds"
            raise TracerError(f"show_rounds asks for round {asked[0]}, but the run has {rounds}.")
        return [number for number in asked if number <= count]
    if n.settings.detail == "summary" and not asked:
        return []
    printed = _SMALL_TABLE_ROUNDS if n.is_small else _BIG_TABLE_ROUNDS
    most, leading = _PAGE_ROUNDS if for_page else printed
    if asked or n.is_full or count <= most:
        return every
    return [*every[:leading], count]


def _plan_result(story: Story, shown: Sequence[int]) -> Iterator[StepPlan]:
    n = story.n
    if story.run.is_ensemble:
        has_more = story.has_figures_by_round or (n.problem.validation and len(shown) > 1)
        adds_nothing = len(shown) == story.round_count() and not has_more
        yield only_in(STEP_BY_STEP if adds_nothing else ALWAYS, plan_rounds(story, shown))
    parts, scores = [story.plan_ending(), plan_scatters(story, shown)], [plan_scores(story)]
    # In brief the learners are drawn before their vote is.
    ending = chain(*(reversed(parts) if n.is_handout else parts))
    # A score is too slight for a slide of its own, and there is room below the rounds.
    is_early = n.is_for_slides and n.is_brief and story.has_figures_by_round
    yield from chain(scores, ending) if is_early else _with_scores(n, ending, scores)
    if story.n.problem.validation:
        yield from validation.plan_validation(story)
    yield from plan_matrices(story)
    is_worked = n.is_full or story.works_importance
    is_a_result = n.problem.library or (story.works_importance and len(story.run.trees) > 1)
    importance = plan_importance(story, is_worked=is_worked)
    yield from (only_in(ALWAYS if is_a_result else IN_STEPS, plan) for plan in importance)


def _with_scores(
    n: Narrator, ending: Iterable[StepPlan], scores: Sequence[StepPlan]
) -> Iterator[StepPlan]:
    """In brief they have no heading, so they go under that of the model's predictions."""
    for plan in ending:
        yield plan
        if n.is_brief and any(piece.word == "model" for piece in plan.pieces):
            yield from scores
            scores = ()
    yield from scores


def _plan_summary(story: Story, shown: Sequence[int]) -> Iterator[StepPlan]:
    if story.run.is_ensemble:
        yield plan_rounds(story, shown)
    elif story.run.trees:
        yield story.tree_story(story.run.trees[0]).plan_drawing()
    else:
        yield from story.plan_ending()
    yield plan_scores(story)
    if story.n.problem.validation:
        yield from validation.plan_validation(story)
    yield from plan_importance(story, is_worked=False)
