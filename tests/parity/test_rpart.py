"""Cost-complexity pruning and its cross-validation, against R's rpart."""

import io
import os
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import tracer
from tracer.steps.pruning import relative_to_root, subtrees

pytestmark = pytest.mark.skipif(
    not shutil.which("Rscript") and not os.environ.get("CI"),
    reason="needs R (Debian: r-cran-rpart)",
)

SEEDS = range(40)
RULES = {"max_depth": 3, "min_samples_leaf": 6, "comparison": "<"}
SCRIPT = """
for (file in commandArgs(TRUE)) {
  rows <- read.csv(file, stringsAsFactors = TRUE)
  rules <- rpart::rpart.control(
    cp = 0, minsplit = 12, minbucket = 6, maxdepth = 3, xval = rows$fold, maxsurrogate = 0)
  fit <- rpart::rpart(y ~ a + b + c, rows, control = rules)
  write.table(cbind(basename(file), fit$cptable), sep = ",", col.names = FALSE, row.names = FALSE)
}
"""


def table_of(seed):
    draw = np.random.default_rng(seed)
    table = pd.DataFrame(draw.normal(size=(90, 3)).round(5), columns=list("abc"))
    signal = table.a + table.b * (table.c > 0) + draw.normal(scale=0.7, size=90)
    table["y"] = np.where(signal > 0, "yes", "no") if seed % 2 else signal.round(5)
    return table.assign(fold=draw.permutation(90) % 5 + 1)


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rpart")
    for seed in SEEDS:
        table_of(seed).to_csv(folder / str(seed), index=False)
    command = ["Rscript", "-e", SCRIPT, *(str(folder / str(seed)) for seed in SEEDS)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    names = ["seed", "CP", "nsplit", "rel error", "xerror", "xstd"]
    return dict(list(pd.read_csv(io.StringIO(printed), names=names).groupby("seed")))


def ours(seed):
    table = table_of(seed)
    run = tracer.tree(
        table.drop(columns="fold"),
        **RULES,
        prune_cost="errors" if seed % 2 else "impurity",
        folds=table.fold.tolist(),
    )._run
    lines = pd.DataFrame(
        relative_to_root(run.problem, run.trees[0]), columns=["CP", "rel error", "xerror", "xstd"]
    )
    lines["nsplit"] = [subtree.splits for subtree in subtrees(run.problem, run.trees[0])]
    return lines[::-1]


def agree(first, second, columns):
    return len(first) == len(second) and np.allclose(first[columns], second[columns], atol=1e-9)


def has_a_tie(table):
    return any(node.ties for node in tracer.tree(table, **RULES).trees[0].nodes)


def test_the_table_is_rpart_s_but_where_its_rounding_error_settles_a_tie(theirs):
    same = 0
    for seed in SEEDS:
        table, lines = table_of(seed), ours(seed)
        folds = table.pop("fold")
        if agree(lines, theirs[seed], ["CP", "nsplit", "rel error", "xerror", "xstd"]):
            same += 1
        elif agree(lines, theirs[seed], ["CP", "nsplit", "rel error"]):
            assert any(has_a_tie(table[folds != fold]) for fold in set(folds)), seed
        else:
            assert has_a_tie(table), seed
    assert same >= 0.9 * len(SEEDS)
