"""Seeded fuzzing that a reader can't pass by refusing everything."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tracer.basics.errors import TracerError


def share_accepted(attempt, *strategies, examples=150):
    """The share of drawn arguments that `attempt` takes. Only a TracerError may refuse the rest."""
    outcomes = []

    @settings(derandomize=True, deadline=None, database=None, max_examples=examples)
    @given(st.tuples(*strategies))
    def fuzz(arguments):
        try:
            attempt(*arguments)
        except TracerError:
            outcomes.append(False)
        else:
            outcomes.append(True)

    fuzz()
    return sum(outcomes) / len(outcomes)


@st.composite
def damaged(draw, content, pieces):
    """The bytes, with a few of them replaced by noise or by one of the pieces."""
    start = draw(st.integers(0, len(content)))
    insert = draw(st.binary(max_size=4) | pieces.map(str.encode))
    return content[:start] + insert + content[start + draw(st.integers(0, 8)) :]
