"""From a recipe to the paper that it sets."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from tracer.basics import files
from tracer.basics.errors import TracerError, blaming
from tracer.coursework.answers import Answers
from tracer.coursework.families.apply import near_the_tests
from tracer.coursework.options import MOST_FEATURES, MOST_ROWS, Options
from tracer.coursework.own_words.parts import own_parts, rounds_solved
from tracer.coursework.own_words.placeholders import check_nodes
from tracer.coursework.papers.paper import Paper
from tracer.coursework.papers.parts import Part
from tracer.coursework.precision import Terms, places_to_ask
from tracer.coursework.questions.choosing import choose_questions, ready_for, rounds_needed
from tracer.coursework.questions.possible_nodes import feature_draws
from tracer.coursework.tables import invented_row
from tracer.data.dataset import Rows
from tracer.data.new_rows import read_new_rows
from tracer.data.reading import read_table
from tracer.engine.running import run_algorithm
from tracer.engine.setting_up import set_up
from tracer.settings.declared import Settings
from tracer.settings.resolve import read_choices
from tracer.steps.problem import Problem
from tracer.steps.runs import Run
from tracer.storage.recipes import Recipe, parse_recipe, refuse_table


class Assignment(NamedTuple):
    """A teacher's recipe, read and checked, but not yet run."""

    recipe: Recipe
    options: Options
    problem: Problem


def read_assignment(
    path: files.FilePath, changes: Mapping[str, Any] = {}, language: files.FilePath | None = None
) -> Assignment:
    """The `changes` beat the recipe's [homework] table, and the `language` beats its own."""
    refuse_table(path)
    text, name = files.read_text(path), files.name_of(path)
    if text.lstrip().startswith("{"):
        raise TracerError(f"{name} is a saved trace. Homework is set and marked from a recipe.")
    recipe = parse_recipe(text, path)
    recipe = recipe._replace(homework={**recipe.homework, **changes})
    if language is not None:
        recipe = recipe._replace(settings={**recipe.settings, "language": language})
    with blaming(f"{name}:"):
        options = Options().changed(recipe.homework)
    chosen = read_choices(recipe.algorithm, recipe.settings)
    # Students get the rows alone, so the key can't rest on categories that a file only lists.
    table = recipe.data and read_table(recipe.data, Settings(**chosen)).without_lists()
    return Assignment(recipe, options, set_up(recipe.algorithm, table, recipe.target, chosen))


def answers_to(problem: Problem) -> Answers:
    return Answers(run_algorithm(problem), _new_rows(problem))


def paper_on(answers: Answers, options: Options, *, asks_all: bool = False) -> Paper:
    answers = ready_for(answers, options)
    if options.parts:
        parts = own_parts(answers, options)
    else:
        parts = tuple(Part((q,)) for q in choose_questions(answers, options, asks_all=asks_all))
    questions = [question for part in parts for question in part.questions]
    rounds = rounds_needed(answers, questions) if questions else 0
    rounds = max(rounds, rounds_solved(answers, parts))
    paper = Paper(
        answers,
        parts,
        terms_of(answers.run, options, rounds),
        rounds,
        title=options.title,
        instructions=options.instructions,
        student=options.student,
        follow_through=options.follow_through,
        text=options.text,
        leave_out=options.leave_out,
    )
    check_nodes(paper)
    return paper


def terms_of(run: Run, options: Options, rounds: int) -> Terms:
    problem = run.problem
    # Nobody can follow scikit-learn's rule by hand, since it rests on a random order.
    is_random = problem.conventions.visits_features_at_random and len(problem.data.features) > 1
    return Terms(
        places_to_ask(problem),
        feature_draws(run, rounds),
        options.tie_rule and not is_random,
        options.tolerance,
    )


def why_too_big(rows: int, features: int) -> str | None:
    if features > MOST_FEATURES:
        return (
            f"The table has {features:,} features, too many to work by hand. "
            f"List at most {MOST_FEATURES} in the recipe's features."
        )
    if rows > MOST_ROWS:
        return (
            f"The table has {rows:,} rows, too many to work by hand: a sheet takes up to "
            f"{MOST_ROWS}. Add rows = 8 under [homework] for a smaller table like it."
        )
    return None


def _new_rows(problem: Problem) -> Rows | None:
    if not problem.settings.algorithm.takes("predict"):
        return None
    source = problem.settings.predict
    if source is not None:
        return read_new_rows(source, problem.data, problem.settings)
    if not problem.settings.trees:
        return invented_row(problem.data, problem.settings.comparison)
    # These cells have decimal points, whatever the teacher's file has.
    return read_new_rows(near_the_tests(problem), problem.data, Settings(decimal="point"))
