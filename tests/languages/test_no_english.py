"""In a made-up language, no English reaches a student. What is tried comes from the registries."""

import pytest

import tracer
from tests.languages.english import english_in
from tests.languages.made_up import respelt
from tests.support.examples import example_trace, one_of_each_kind
from tests.support.random_runs import ALGORITHMS as ON_TABLES
from tests.support.random_runs import random_run
from tracer.registry import ALGORITHMS
from tracer.registry.formats import FORMATS
from tracer.solutions import output
from tracer.solutions.macros import macro_file

DETAILS = ("steps", "brief", "summary", "full")
READ = {name: format for name, format in FORMATS.items() if format.source != "run"}


def own_words(trace):
    """The teacher's names stay as they were typed."""
    data = trace._problem.data
    columns = filter(None, (*data.features, data.target, data.weights))
    return [data.name, *(name for c in columns for name in (c.name, *(c.categories or ())))]


def escapes(trace, language, format, **showing):
    solution = trace._solution.shown_with({"language": language, **showing})
    written = output.render(solution, format, is_saved=True)
    return english_in(FORMATS[format].ending, written, own_words(trace))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_in_every_format(language, algorithm):
    trace = example_trace(algorithm)
    found = {format: escapes(trace, language, format) for format in READ}
    found |= {detail: escapes(trace, language, "text", detail=detail) for detail in DETAILS[1:]}
    assert {where: words for where, words in found.items() if words} == {}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_pieces_macros_and_parts_by_themselves(language, algorithm):
    english = example_trace(algorithm)
    trace = tracer.Trace(english._solution.shown_with({"language": language}))
    pieces = map(trace.piece, one_of_each_kind(trace.pieces)[::4])
    texts = [f"{piece.summary} {piece.to_text()}" for piece in pieces]
    texts += [str(part) for part in (*trace.rounds[:1], *trace.trees[:1])]
    assert english_in(".txt", "\n".join(texts), own_words(trace)) == set()
    macros = macro_file(trace._solution, "x").partition(r"\tracersetrun{x}")[2]
    assert english_in(".tex", macros, own_words(trace)) == set()


@pytest.mark.parametrize("algorithm", ON_TABLES)
def test_random_settings(language, algorithm):
    for seed in range(4):
        table, settings = random_run(seed, algorithm)
        table = table.map(lambda cell: respelt(cell) if isinstance(cell, str) else cell)
        trace = getattr(tracer, algorithm)(table, **settings)
        assert escapes(trace, language, "text", detail=DETAILS[seed % 4]) == set(), seed
