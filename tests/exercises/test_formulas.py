"""Boolean formulas into truth tables."""

import random
from contextlib import suppress
from itertools import product

import pytest

import tracer
from tracer.data.formulas import truth_table


def values(formula):
    return [row[-1] == "true" for row in truth_table(formula).rows]


@pytest.mark.parametrize(
    ("formula", "meaning"),
    [
        ("A or B and C", lambda a, b, c: a or (b and c)),
        ("NOT A AND [B OR C]", lambda a, b, c: not a and (b or c)),
        ("¬(A ∧ B) ⊕ C", lambda a, b, c: (not (a and b)) != c),
        ("A -> B <-> !C", lambda a, b, c: (not a or b) == (not c)),
        ("A nand B nor C", lambda a, b, c: not (not (a and b) or c)),
        ("x10 && 1 || x2 & ~x1 + false", lambda a, b, c: c or (b and not a)),
    ],
)
def test_a_formula_means_what_books_mean(formula, meaning):
    assert values(formula) == [meaning(*row) for row in product([False, True], repeat=3)]
    assert values(truth_table(formula).name) == values(formula)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("A and", "ends where it needs a variable"),
        ("(A or B", 'ends where it needs and, or, xor or ")"'),
        ("A B", '"B" at character 3'),
        ("A ^ B", '"^" at character 3'),
        ("__import__('os')", "at character 1"),
        ("A -> B -> C", "Add brackets"),
        ("A and a", 'both "A" and "a"'),
        ("true", "has 0"),
        ("", "ends where"),
        (" or ".join("ABCDEFGHIJK"), "1 to 10 variables, and this has 11"),
        ("(" * 31 + "A" + ")" * 31, "up to 30 deep"),
        ("!" * 900 + "A", "up to 30 deep"),
        ("A or " * 200 + "A", "1,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_formula_is_refused_at_its_place(formula, message):
    with pytest.raises(tracer.TracerError) as error:
        tracer.tree(formula=formula)
    assert message in str(error.value)


def test_any_text_is_read_or_refused():
    chance, read = random.Random(13), 0
    noise = [*"()[]!~&|^<->=,'\"\\{}01_é²\0\n\ud800", " not ", " iff ", " nand ", "f", "A" * 400]

    def formula(depth):
        if depth == 0 or chance.random() < 0.2:
            return chance.choice(["A", "B", "f", "x1", "true", "not C"])
        word = chance.choice(["and", "or", "xor", "->", "iff", "nor"])
        return f"({formula(depth - 1)} {word} {formula(depth - 1)})"

    for _ in range(1500):
        text = formula(4)
        for _ in range(chance.randrange(3)):
            at = chance.randrange(len(text) + 1)
            text = text[:at] + chance.choice(noise) + text[at + chance.randrange(3) :]
        with suppress(tracer.TracerError):
            table = truth_table(text)
            assert len(table) == 2 ** (len(table.columns) - 1)
            read += 1
    assert 400 < read < 1200


def test_the_deepest_and_widest_formulas_are_read():
    assert values("(A and " * 30 + "B" + ")" * 30) == [False, False, False, True]
    assert sum(values(" xor ".join("ABCDEFGHIJ"))) == 512


def test_xor_is_learnt_without_a_preset_and_a_variable_may_be_called_f():
    trace = tracer.tree(formula="f xor g")
    assert len(trace.trees[0].leaves) == 4
    assert list(trace.predict({"f": ["true", "true"], "g": ["false", "true"]})) == ["true", "false"]
    with pytest.raises(tracer.TracerError, match="takes the place of a table"):
        tracer.tree("co2", formula="A")
