from fractions import Fraction

import pytest

import tracer


@pytest.fixture(scope="module")
def tree():
    return tracer.boost("co2", max_depth=2).trees[0]


def test_nodes_are_in_preorder_and_leaves_run_left_to_right(tree):
    places = [node.address.removeprefix("round1.root") for node in tree.nodes]
    assert places == ["", ".1", ".1.1", ".1.2", ".2", ".2.1", ".2.2"]
    assert [leaf.rows for leaf in tree.leaves] == [(1, 4), (3,), (6,), (2, 5)]
    assert tree.root.children == (tree.nodes[1], tree.nodes[4])


def test_a_split_and_its_rivals(tree):
    root = tree.root
    assert root.impurity == pytest.approx(6363.89, abs=0.01)
    assert [round(each.gain, 2) for each in root.candidates] == [177.78, 5625, 4592.01, 3042.22]
    assert root.split == root.candidates[1]
    assert (root.split.feature, root.split.categories) == ("Fuel type", ("Gasoline",))
    assert (root.split.threshold, root.split.child_sizes) == (None, (3, 3))
    assert root.split.child_impurities == pytest.approx((1372.22, 105.56), abs=0.01)
    assert (root.ties, root.stop_reason) == ((), None)
    assert [str(tie) for tie in root.children[0].ties] == ["Cylinders <= 7"]


def test_a_leaf_s_value_comes_before_the_learning_rate(tree):
    leaf = tree.leaves[1]
    assert leaf.value == pytest.approx(285 - 970 / 6)
    assert (leaf.split, leaf.children, leaf.ties, leaf.stop_reason) == (None, (), (), "pure")


@pytest.mark.parametrize(("arithmetic", "kind"), [("float", float), ("exact", Fraction)])
def test_numbers_are_plain(arithmetic, kind):
    root = tracer.tree([[0.1], [0.2], [0.7]], [1, 2, 9], arithmetic=arithmetic).trees[0].root
    split = root.split
    numbers = (root.value, root.impurity, split.gain, split.threshold, *split.child_impurities)
    assert set(map(type, numbers)) == {kind}
    assert split.threshold == kind("0.45")
    assert set(map(type, (*root.rows, *split.child_sizes))) == {int}


def test_a_multiway_split_of_classes():
    root = tracer.tree("weather", preset="id3").trees[0].root
    assert (root.address, root.value) == ("root", "Yes")
    assert root.split.categories == ("Sunny", "Overcast", "Rain")
    assert root.split.child_sizes == (5, 4, 5)


def test_a_row_that_was_drawn_twice_is_listed_twice():
    root = tracer.bagging("co2", samples=[[6, 1, 1, 3]]).trees[0].root
    assert root.rows == (1, 1, 3, 6)
    assert sum(root.split.child_sizes) == 4


def test_a_pruned_node_is_a_leaf():
    tree = tracer.tree("co2", ccp_alpha=1000).trees[0]
    assert [(leaf.stop_reason, leaf.split) for leaf in tree.leaves] == [("pruned", None)] * 2
