"""Running the lesson that a problem names, and making sure that every given value was used."""

from dataclasses import replace

import numpy as np

from tracer.basics.addresses import read_address, read_place
from tracer.basics.errors import TracerError, did_you_mean
from tracer.basics.kinds import Kind
from tracer.engine.lessons import lesson
from tracer.engine.recorder import BaseRecorder, Progress
from tracer.registry import Algorithm
from tracer.steps import figures
from tracer.steps.problem import Problem
from tracer.steps.runs import Run

__all__ = ["Progress", "recorder_of", "run_algorithm", "solve"]


def recorder_of(algorithm: Algorithm) -> type[BaseRecorder]:
    recorder: type[BaseRecorder] = algorithm.module_in("tracer.engine.families").Recorder
    return recorder


def solve(problem: Problem, progress: Progress = iter) -> Run:
    """The run, whether or not it came to every given value."""
    recorder = recorder_of(problem.settings.algorithm).for_problem(problem)
    main = lesson(problem.conventions.lesson or recorder.lesson_of(problem))
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            return recorder(problem, progress).follow(main)
    except (FloatingPointError, OverflowError, ZeroDivisionError):
        raise TracerError(
            "The figures grew too large or too small to work with. "
            "Lower --learning-rate, or check the weights and given values."
        ) from None


def unaided(problem: Problem) -> Run:
    """The run that the same settings make when no figure is given."""
    return solve(replace(problem, settings=replace(problem.settings, given=None)))


def run_algorithm(problem: Problem, progress: Progress = iter) -> Run:
    run = solve(problem, progress)
    for typed in problem.settings.given or ():
        address = read_address(typed)
        # An inner model has made sure of its own.
        is_handed_on = address and address.is_in_model and address.model in run.inner
        if address not in run.replaced and not is_handed_on:
            place, word = read_place(typed)
            raise TracerError(f'The given "{place.named(word)}" {_why_unused(typed, run)}')
    return run


def _why_unused(typed: str, run: Run) -> str:
    if (address := read_address(typed)) and address in figures.Figures(run):
        return "only reports on other figures, so it can't be given. Give those instead."
    word, givable = (
        read_place(typed)[1].rpartition(".")[2],
        [k.word for k in Kind if k.can_be_given],
    )
    if word not in givable:
        return f"doesn't end in a kind of figure that can be given. {did_you_mean(word, givable)}"
    if address and (reason := run.stopped_before(address)):
        return f"is never reached: {reason}. Leave it out, or change an earlier round."
    example = (
        run.trees[0].place.root.of(Kind.SPLIT) if run.trees else next(iter(figures.Figures(run)))
    )
    return (
        "is no figure of this run. Check that its round, row or node exists; "
        f'an address looks like "{example}".'
    )
