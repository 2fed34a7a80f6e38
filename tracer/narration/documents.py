"""A whole run as a document: the opening, the rounds that are shown, and the result."""

from collections.abc import Iterator, Sequence

import numpy as np

from tracer.basics.errors import TracerError
from tracer.data.dataset import UNSEEN, Rows
from tracer.document.blocks import Block, Code, Document, Section, Step
from tracer.document.charts import Chart
from tracer.narration.adaboost.story import AdaBoostStory
from tracer.narration.bagging.story import BagStory
from tracer.narration.boosting.story import BoostStory
from tracer.narration.common.conventions import conventions_step
from tracer.narration.common.data import data_step
from tracer.narration.common.importance import importance_step
from tracer.narration.common.scores import ScoreWorking, score_name
from tracer.narration.narrator import Heading, Narrator, Part, joined
from tracer.narration.pictures.charts import fitting_charts, round_views
from tracer.narration.story import Story
from tracer.narration.words import capital, counted, listed, row_list
from tracer.settings.declared import Settings
from tracer.steps.adaboost import AdaRun
from tracer.steps.bagging import BagRun
from tracer.steps.boosting import BoostRun
from tracer.steps.runs import Prediction, Run
from tracer.steps.trees import Tree

# The most rounds that are all worked, and how many of a longer run are worked before its last.
_SMALL_TABLE_ROUNDS, _BIG_TABLE_ROUNDS = (5, 2), (3, 1)
_LINES_OF_ROUNDS = 25
_MILESTONES = (1, 2, 3, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000)
_NEW_ROWS_WORKED = 3
# A page shows one step at a time, so it has room for more.
_PAGE_ROUNDS, _PAGE_ROWS = (100, 99), 200


def story_of(run: Run, showing: Settings, new_rows: Rows | None = None) -> Story:
    n = Narrator(run, showing, new_rows)
    if isinstance(run, BagRun):
        return BagStory(n, run)
    if isinstance(run, BoostRun):
        return BoostStory(n, run)
    return AdaBoostStory(n, run) if isinstance(run, AdaRun) else Story(n, run)


def narrate(
    run: Run, showing: Settings, new_rows: Rows | None, *, for_page: bool = False
) -> Document:
    story = story_of(run, showing, new_rows)
    n, shown = story.n, _shown_rounds(story, for_page)
    whole_table = _PAGE_ROWS if for_page else 1
    data = data_step(n, most_rows=0 if showing.detail == "summary" else whole_table)
    sections = [Section("", (data, conventions_step(n, story)))]
    if start := tuple(story.start()):
        sections.append(Section("Start", start))
    views = round_views(story, shown) if for_page else {}
    sections += [_round(story, number, views.get(number, ())) for number in shown]
    sections.append(Section("Result", tuple(_result(story, shown))))
    if new_rows:
        sections.append(Section("New rows", tuple(new_row_steps(story, new_rows))))
    title = f"{story.title} on {n.data.name}" if n.data.name else story.title
    return Document(title, tuple(sections))


def narrate_round(run: Run, showing: Settings, number: int) -> Document:
    story = story_of(run, showing)
    return Document(story.title, (_round(story, number),))


def narrate_tree(run: Run, showing: Settings, tree: Tree) -> Document:
    story = story_of(run, showing)
    return Document(story.title, (Section("", tuple(story.tree_story(tree).steps())),))


def _is_single(story: Story) -> bool:
    return story.n.settings.algorithm.name == "tree"


def _round(story: Story, number: int, views: Sequence[Chart] = ()) -> Section:
    title = f"{capital(story.unit)} {number} of {story.round_count()}"
    steps = tuple(story.round(number))
    if _is_single(story):
        return Section("Growing the tree", steps, views=tuple(views))
    return Section(title, steps, number, views=tuple(views))


def _shown_rounds(story: Story, for_page: bool) -> list[int]:
    n, count = story.n, story.round_count()
    asked, every = n.settings.show_rounds, list(range(1, count + 1))
    if isinstance(asked, tuple):
        if asked[0] > count:
            raise TracerError(
                f"show_rounds asks for round {asked[0]}, but the run has {counted(count, 'round')}."
            )
        return [number for number in asked if number <= count]
    if n.settings.detail == "summary" and not asked:
        return []
    printed = _SMALL_TABLE_ROUNDS if n.is_small else _BIG_TABLE_ROUNDS
    most, leading = _PAGE_ROUNDS if for_page else printed
    if asked or n.is_full or count <= most:
        return every
    return [*every[:leading], count]


def _result(story: Story, shown: Sequence[int]) -> Iterator[Step]:
    n, run = story.n, story.run
    is_brief = n.settings.detail == "summary"
    if not _is_single(story):
        yield Step("rounds", (f"The {story.unit}s",), tuple(_rounds(story, shown)))
    elif is_brief:
        yield story.tree_story(run.trees[0]).drawing_step()
    if not is_brief:
        yield from story.ending()
    yield Step("scores", ("Scores",), (*score_blocks(story), *fitting_charts(story)))
    is_worked = n.is_full or (not is_brief and story.unit == "tree")
    yield from importance_step(n, run, is_worked)


def _rounds(story: Story, shown: Sequence[int]) -> Iterator[Block]:
    n, count = story.n, story.round_count()
    numbers = list(range(1, count + 1))
    if n.settings.detail == "steps" and count > _LINES_OF_ROUNDS:
        extra = shown if len(shown) <= _LINES_OF_ROUNDS else ()
        numbers = sorted({*(number for number in _MILESTONES if number < count), *extra, count})
    note: Part = ()
    if len(numbers) < count:
        showing = f"Showing {len(numbers)} of {count:,} {story.unit}s; "
        note = showing, Code("--detail summary"), " lists all. "
    yield n.table([Heading(capital(story.unit), numbers), *story.round_columns(numbers)], note)
    if shown and len(shown) < count:
        named = listed(row_list(shown).split(", "))
        worked = f"{story.unit}{'s' * (len(shown) > 1)} {named}"
        hint = Code("--show-rounds"), " picks others."
        yield n.say(f"The working above is for {worked} only; ", hint, tone="aside")


def score_blocks(story: Story) -> Iterator[Block]:
    n, run = story.n, story.run
    parts = [
        ("train", "Training", n.data, run.fitted),
        ("test", "Test", n.problem.test, run.tested),
    ]
    for part, name, data, prediction in parts:
        if data is None or prediction is None:
            continue
        if part == "test" and n.settings.detail != "summary":
            yield n.say("The held-out rows:")
            yield from story.predictions(data, prediction)
        rows = np.flatnonzero(n.problem.weights_of(data) > 0)
        working = ScoreWorking(n, run.scores, data, rows, prediction.values)
        if data.classes:
            yield from working.accuracy(f"{name} accuracy", f"{part}_accuracy")
        else:
            spell = story.prediction_format(prediction.values)
            yield from working.squared_error(f"{name} MSE", f"{part}_mse", spell)
            yield from working.r_squared(f"{name} R²", part)
    if n.settings.detail == "summary":
        for address, score in run.own_scores().items():
            if n.data.classes:
                name, spell = "OOB error", n.format("score", [score], size=1)
            else:
                name, spell = "OOB MSE", n.format("loss", (), size=score)
            yield from n.work(score_name(name, n.data), None, spell(score), address=address)


def new_row_steps(story: Story, rows: Rows) -> Iterator[Step]:
    prediction = story.run.predict(rows)
    worked = len(rows) if story.n.is_full else min(len(rows), _NEW_ROWS_WORKED)
    for position in range(worked):
        blocks = tuple(_new_row(story, rows, prediction, position))
        yield Step(f"new{position + 1}", (f"New row {position + 1}",), blocks)
    if len(rows) > 1:
        yield Step("new", ("All new rows",), tuple(_new_row_table(story, rows, prediction, worked)))


def _new_row(story: Story, rows: Rows, prediction: Prediction, position: int) -> Iterator[Block]:
    n, shown = story.n, rows.features[: story.n.room.features]
    values = joined((f"{feature.name} = ", n.values.cell(feature, position)) for feature in shown)
    yield n.say(values, ", …" if len(shown) < len(rows.features) else ".")
    for feature in rows.features:
        if feature.categories is not None and feature.values[position] == UNSEEN:
            unseen = f"{feature.name} = {feature.text(position)}"
            yield n.say(f"No training row has {unseen}.", tone="notice")
    yield from story.new_row(rows, position)
    if n.data.classes:
        predicted = n.class_name(prediction.values[position])
        yield n.answer(f"Predicted {n.data.target.name}: {predicted}.")


def _new_row_table(
    story: Story, rows: Rows, prediction: Prediction, worked: int
) -> Iterator[Block]:
    n, every = story.n, np.arange(len(rows))
    columns = (*n.feature_columns(rows, every), *story.prediction_columns(prediction, every))
    yield n.table([Heading("New row", list(every + 1)), *columns])
    yield from story.ties(prediction, every + 1, "new row")
    if note := n.left_out(worked, len(rows), "row's path", "rows' paths"):
        yield n.say(note, tone="aside")
