"""What is kept for speed changes no result, and holds nothing for longer than it is used."""

import gc
import weakref
from fractions import Fraction
from pathlib import Path

from tracer.basics.arithmetic import round_half_away
from tracer.basics.expressions import Cases, Numeral, Relation, Symbol
from tracer.coursework.papers.assignment import answers_to, read_assignment
from tracer.document.blocks import Equation
from tracer.languages import speaking
from tracer.steps.nodes import PlacedNode
from tracer.writers.latex import write_latex_blocks


def test_one_block_is_set_in_each_language_in_turn():
    x, zero = Symbol("x"), Numeral("0")
    block = Equation(Symbol("y"), Cases(Relation(x, ">", zero), x, zero))
    english = write_latex_blocks([block])
    with speaking("de"):
        german = write_latex_blocks([block])
    assert "otherwise" in english and "sonst" in german and "otherwise" not in german
    assert write_latex_blocks([block]) == english


def test_a_float_and_an_equal_fraction_are_each_rounded_in_their_own_way():
    # The float is stored as 1.00499999…, and only in a float is that noise.
    assert str(round_half_away(1.005, 2)) == "1.01"
    assert str(round_half_away(Fraction(1.005), 2)) == "1.00"


def test_a_trees_nodes_are_shared_only_while_someone_holds_them():
    run = answers_to(read_assignment(Path(__file__).parents[1] / "examples/co2.toml").problem).run
    root = PlacedNode.root(run.problem, run.trees[0])
    assert PlacedNode.root(run.problem, run.trees[0], before_pruning=True) is root
    held = weakref.ref(root.children[0])
    del root
    gc.collect()
    assert held() is None
