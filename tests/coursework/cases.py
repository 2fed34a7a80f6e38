"""Recipes that cover every algorithm and task, and students who answer them."""

import csv
import json
from fractions import Fraction
from random import Random

from tracer.coursework.model_answers import written
from tracer.coursework.papers.assignment import answers_to, paper_on, read_assignment

ARITHMETIC = {
    "float": {},
    "exact": {"arithmetic": "exact"},
    "hand": {"arithmetic": "hand", "digits": 3},
}
CASES = {
    "tree": ("tree", 0, {}),
    "gini tree": ("tree", 2, {"max_depth": 3}),
    "id3": ("tree", 3, {"preset": "id3"}),
    "pruned tree": ("tree", 0, {"ccp_alpha": 20, "criterion": "sse"}),
    "bagging": ("bagging", 0, {"max_depth": 2}),
    "voting": ("bagging", 3, {"max_depth": 2}),
    "forest": ("forest", 0, {"n_estimators": 2}),
    "forest of classes": ("forest", 2, {"max_depth": 2, "voting": "probability"}),
    "boost": ("boost", 0, {"n_estimators": 2, "max_depth": 2}),
    "huber": ("boost", 0, {"n_estimators": 2, "max_depth": 1, "loss": "huber", "subsample": 0.8}),
    "log loss": ("boost", 2, {"n_estimators": 2, "max_leaf_nodes": 3}),
    "softmax": ("boost", 3, {"n_estimators": 1, "max_depth": 1}),
    "adaboost": ("adaboost", 2, {}),
    "samme": ("adaboost", 3, {"n_estimators": 2}),
    "adaboost.r2": ("adaboost", 0, {"n_estimators": 2}),
    "xgboost": ("xgboost", 0, {"n_estimators": 2, "max_depth": 2, "min_split_loss": 50}),
    "xgboost of classes": ("xgboost", 2, {"n_estimators": 2, "max_depth": 2}),
}


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {toml(v)}" for k, v in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def write_recipe(folder, algorithm="boost", data="co2", name="recipe.toml", **settings):
    path = folder / name
    lines = {"algorithm": algorithm, "data": data, **settings}
    path.write_text("".join(f"{k} = {toml(v)}\n" for k, v in lines.items()), encoding="utf-8")
    return path


def co2(folder, **settings):
    return write_recipe(folder, **{"n_estimators": 2, "max_depth": 2, **settings})


def random_table(seed, classes, rows=8):
    chance = Random(seed)
    size = [chance.randrange(1, 30) / 2 for _ in range(rows)]
    noisy = [5 * x + chance.randrange(60) for x in size]
    ranks = [sorted(range(rows), key=noisy.__getitem__).index(row) for row in range(rows)]
    return {
        "size": size,
        "colour": [chance.choice(["red", "green", "blue"]) for _ in range(rows)],
        "age": [chance.randrange(5) for _ in range(rows)],
        "y": ["abc"[rank * classes // rows] for rank in ranks] if classes else noisy,
    }


def random_recipe(folder, case, mode, seed, **homework):
    algorithm, classes, settings = CASES[case]
    settings = {**settings, **ARITHMETIC[mode], "random_state": seed}
    table = random_table(f"{case} {seed}", classes)
    return write_recipe(folder, algorithm, table, **settings, homework={"title": case, **homework})


def paper_of(recipe):
    assignment = read_assignment(recipe)
    return paper_on(answers_to(assignment.problem), assignment.options)


def key_to(paper):
    return {str(address): written(paper.answers, address, paper.terms) for address in paper.figures}


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def statuses(report):
    return {mark.address: mark.status for mark in report.marks}


def number(text):
    return float(Fraction(text))
