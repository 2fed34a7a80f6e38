"""Small random tables and settings, each a function of its seed alone."""

import random

import pandas as pd

ALGORITHMS = ("tree", "bagging", "forest", "boost", "adaboost", "xgboost")


def random_table(draw, classes):
    rows = draw.randint(4, 11)
    columns = {}
    for name in "abc"[: draw.randint(1, 3)]:
        if draw.random() < 0.35:
            columns[name] = draw.choices(["red", "green", "blue", "grey"], k=rows)
        else:
            scale = draw.choice([1, 1, 10, 100])
            columns[name] = [draw.randint(-3, 12) / scale for _ in range(rows)]
    if classes:
        labels = ["no", "yes", "maybe"][:classes]
        columns["y"] = draw.sample(labels + draw.choices(labels, k=rows - classes), rows)
    else:
        scale, reach = draw.choice([1, 1, 10, 1000]), draw.choice([4, 30, 900])
        columns["y"] = [draw.randint(-reach // 3, reach) / scale for _ in range(rows)]
    return pd.DataFrame(columns)


def random_run(seed, algorithm):
    """A table, and settings for everything but the arithmetic."""
    draw = random.Random(f"{algorithm} {seed}")
    classes = draw.choice([0, 0, 2, 2, 3])
    table = random_table(draw, classes)
    settings = {"task": "classification" if classes else "regression", "random_state": seed}

    def maybe(name, *values, chance=0.3):
        if draw.random() < chance:
            settings[name] = draw.choice(values)

    maybe("category_split", "subsets", "multiway", chance=0.6)
    maybe("max_depth", 1, 2, chance=0.6)
    maybe("max_leaf_nodes", 2, 3, 4, chance=0.15)
    maybe("min_samples_leaf", 2, chance=0.1)
    maybe("threshold", "lower", "upper", chance=0.15)
    maybe("tie_break", "lowest", "highest")
    maybe("importance", "pooled", "per_split")
    maybe("sample_weight", [draw.choice([1, 2, 0.5, 3]) for _ in table.index], chance=0.2)
    if algorithm != "tree":
        settings["n_estimators"] = draw.randint(1, 3)
    if algorithm != "xgboost":
        for_classes = classes and algorithm != "boost"
        criteria = ["gini", "entropy", "gain_ratio", "misclassification"]
        maybe("criterion", *(criteria if for_classes else ["sse", "std"]), chance=0.6)
        maybe("log_base", "e", 10, chance=0.2)
        maybe("ccp_alpha", 0, 0.01, 0.1, 5, chance=0.2)
        maybe("preset", "sklearn", chance=0.1)
    if algorithm in ("bagging", "forest") and classes:
        maybe("voting", "probability")
    if algorithm in ("boost", "xgboost", "adaboost"):
        maybe("learning_rate", 1, 0.5, 0.8, 0.25, chance=0.5)
    if algorithm in ("boost", "xgboost"):
        maybe("subsample", 0.7, chance=0.15)
        maybe("init", "zero", 0.4, chance=0.2)
    if algorithm == "boost":
        losses = {0: ["absolute_error", "huber", "quantile"], 2: ["exponential"], 3: ["log_loss"]}
        maybe("loss", *losses[classes], chance=0.6)
        maybe("quantile", 0.25, 0.5, 0.6)
        maybe("median", "lower")
        maybe("zero_sign", 1, -1)
    if algorithm == "adaboost":
        if classes:
            maybe("halve_alpha", True, False)
        else:
            maybe("loss", "squared_error", "exponential", chance=0.5)
    if algorithm == "xgboost":
        maybe("reg_lambda", 0, 0.5, 2, chance=0.5)
        maybe("min_split_loss", 0.2, 3, 50)
        maybe("min_child_weight", 0.3, 2, chance=0.15)
        maybe("halve_gain", True)
    return table, settings
