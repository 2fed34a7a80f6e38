"""preset j48 against Weka's J48: the tree, each leaf's weights, and each row's class shares."""

import numpy as np
import pytest

from tests.support.random_tables import arff_with_gaps
from tests.support.weka import SAMPLES, j48_trees, needs_weka
from tracer.basics.arithmetic import decimal_text
from tracer.engine.running import run_algorithm
from tracer.engine.setting_up import set_up
from tracer.scoring.splits import Multiway
from tracer.settings.resolve import read_choices
from tracer.steps.estimates import mistakes

pytestmark = needs_weka

NAMES = "weather.numeric contact-lenses labor iris breast-cancer vote glass soybean".split()  # noqa: SIM905
TABLES = 200
USUAL = {"": {}, "-U": {"prune": "none"}}
OTHERS = {
    "-M 1": {"min_samples_leaf": 1},
    "-C 0.1 -M 4": {"confidence": 0.1, "min_samples_leaf": 4},
}


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """By file and options: our run, and Weka's tree."""
    folder = tmp_path_factory.mktemp("tables")
    jobs = [(SAMPLES / f"{name}.arff", options) for name in NAMES for options in USUAL]
    for seed in range(TABLES):
        (path := folder / f"{seed}.arff").write_text(arff_with_gaps(seed))
        jobs += [(path, options) for options in (USUAL | OTHERS if seed % 5 == 0 else USUAL)]
    theirs = j48_trees(jobs)
    return {(p.stem, o): (ours(p, o), tree) for (p, o), tree in zip(jobs, theirs, strict=True)}


def ours(path, options):
    chosen = read_choices("tree", {"preset": "j48", **(USUAL | OTHERS)[options]})
    return run_algorithm(set_up("tree", path, None, chosen))


def printed(node, data, depth=0):
    """As Weka prints a tree."""
    if not node.children and not depth:
        yield f": {data.classes[node.value]}"
    for branch, child in enumerate(node.children):
        feature = data.features[node.best.feature]
        if isinstance(node.best, Multiway):
            test = f"= {feature.categories[branch]}"
        else:
            test = f"{('<=', '>')[branch]} {decimal_text(round(node.best.value, 6) + 0.0)}"
        leaf = "" if child.children else f": {data.classes[child.value]}"
        yield f"{'|   ' * depth}{feature.name} {test}{leaf}"
        yield from printed(child, data, depth + 1)


def differences(run, theirs):
    tree = run.trees[0]
    if list(printed(tree.root, run.problem.data)) != theirs.lines:
        return ["tree"]
    weights = [x for n in tree.leaves() for x in (n.summary.weight, mistakes(n.summary, n.value))]
    checks = {
        # Weka prints two decimals.
        "weights": np.allclose(weights, theirs.weights, rtol=0, atol=0.005001),
        "shares": np.allclose(run.fitted.probabilities.T, theirs.shares, rtol=0, atol=1e-9),
    }
    return [name for name, is_alike in checks.items() if not is_alike]


def test_every_tree_is_wekas(cases):
    assert len(cases) >= 2 * (len(NAMES) + TABLES)
    assert {key: found for key, case in cases.items() if (found := differences(*case))} == {}


def test_the_cases_call_on_every_rule(cases):
    trees = [run.trees[0] for run, _ in cases.values()]
    raisings = [c.raising for tree in trees for c in tree.comparisons if c.raising]
    assert sum(raising.is_made for raising in raisings) > 20
    assert any(again.is_made for raising in raisings for again in raising.again)
    reasons = {leaf.stop_reason for tree in trees for leaf in tree.leaves()}
    assert reasons >= {"collapsed", "empty", "min_samples_leaf", "no_candidates", "no_gain"}


def test_the_comparison_can_fail(cases):
    assert differences(cases["labor", ""][0], cases["labor", "-U"][1]) == ["tree"]
    run, theirs = cases["labor", ""]
    assert differences(run, theirs._replace(weights=np.round(theirs.weights))) == ["weights"]
