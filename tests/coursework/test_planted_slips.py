"""A student works with a pencil, and slips once. None of their working comes from Tracer."""

import math
from functools import partial
from itertools import combinations, pairwise
from random import Random

import pytest

import tracer
from tests.coursework.cases import statuses, write_recipe

X = {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6}
NUMBERS = {1: 12, 2: 19, 3: 47, 4: 41, 5: 66, 6: 90}
BITS = {1: 0, 2: 1, 3: 0, 4: 0, 5: 1, 6: 1}
WEIGHTS = {1: 9, 2: 7, 3: 4, 4: 2, 5: 6, 6: 5}
SAMPLES = [[1, 1, 2, 4, 5, 5], [2, 3, 3, 4, 6, 6], [1, 3, 4, 4, 5, 6]]


class Page(dict):
    """What the student writes down, and so goes on from."""

    def __init__(self, *slips):
        self.slips = slips

    def write(self, address, value, wrong=None):
        if address in self.slips:
            value = 0.8 * value - 0.002 if wrong is None else wrong
        self[address] = value
        return value

    def column(self, place, kind, figure):
        return {row: self.write(f"{place}row{row}.{kind}", figure(row)) for row in X}

    def stump(self, place, rows, merit, leaf):
        """Each row's leaf. A slip takes the second best cut."""

        def sides(cut):
            return [r for r in rows if X[r] < cut], [r for r in rows if X[r] > cut]

        cuts = [(a + b) / 2 for a, b in pairwise(sorted({X[row] for row in rows}))]
        cuts.sort(key=lambda cut: -sum(map(merit, sides(cut))))
        cut = cuts[f"{place}root" in self.slips]
        self[f"{place}root"] = f"x < {cut}"
        left, right = (leaf(f"{place}root.{k}", side) for k, side in enumerate(sides(cut), 1))
        return {row: left if X[row] < cut else right for row in X}


def total(values, rows=X):
    return sum(values[row] for row in rows)


def mean_stump(page, place, rows, y):
    return page.stump(
        place,
        rows,
        lambda side: total(y, side) ** 2 / len(side),
        lambda address, side: page.write(address, total(y, side) / len(side)),
    )


def tree(page):
    fitted = page.column("", "prediction", mean_stump(page, "", list(X), NUMBERS).get)
    page.write("train_mse", sum((NUMBERS[row] - fitted[row]) ** 2 for row in X) / 6)


def bagging(page):
    votes, unseen = [], []
    for m, rows in enumerate(SAMPLES, 1):
        missed = [row for row in X if row not in rows]
        unseen.append(page.write(f"round{m}.out_of_bag", missed, wrong=missed[1:]))
        leaves = mean_stump(page, f"round{m}.", rows, NUMBERS)
        votes.append(page.column(f"round{m}.", "prediction", leaves.get))
    page.column("", "prediction", lambda row: sum(vote[row] for vote in votes) / 3)
    errors = []
    for row in X:
        if own := [vote[row] for vote, rows in zip(votes, unseen, strict=True) if row in rows]:
            guess = page.write(f"row{row}.oob_prediction", sum(own) / len(own))
            errors.append((NUMBERS[row] - guess) ** 2)
    page.write("oob_mse", sum(errors) / len(errors))


def boost(page):
    def update(place, F):
        r = page.column(place, "residual", lambda row: NUMBERS[row] - F[row])
        step = mean_stump(page, place, list(X), r)
        return page.column(place, "prediction", lambda row: F[row] + 0.5 * step[row])

    update("round2.", update("round1.", dict.fromkeys(X, page.write("init", total(NUMBERS) / 6))))


def xgboost(page):
    def update(place, F, p):
        r = page.column(place, "residual", lambda row: BITS[row] - p[row])
        h = page.column(place, "hessian", lambda row: p[row] * (1 - p[row]))
        step = page.stump(
            place,
            list(X),
            lambda side: total(r, side) ** 2 / (total(h, side) + 1),
            lambda address, side: page.write(address, total(r, side) / (total(h, side) + 1)),
        )
        F = page.column(place, "prediction", lambda row: F[row] + 0.5 * step[row])
        return F, page.column(place, "probability", lambda row: 1 / (1 + math.exp(-F[row])))

    update("round2.", *update("round1.", dict.fromkeys(X, 0), dict.fromkeys(X, 0.5)))


def adaboost(page):
    def held(w, side, bit):
        return sum(w[row] for row in side if BITS[row] == bit)

    def leaf(w, address, side):
        bit = int(held(w, side, 1) > held(w, side, 0))
        return page.write(address, bit, wrong=1 - bit)

    def reweigh(at, w):
        leaves = page.stump(
            at, list(X), lambda side: max(held(w, side, 0), held(w, side, 1)), partial(leaf, w)
        )
        said = {r: page.write(f"{at}row{r}.output", leaves[r], wrong=1 - leaves[r]) for r in X}
        error = page.write(f"{at}error", sum(w[row] for row in X if said[row] != BITS[row]))
        alpha = page.write(f"{at}alpha", math.log((1 - error) / error) / 2)
        signs = {row: -1 if said[row] == BITS[row] else 1 for row in X}
        raw = page.column(at, "raw_weight", lambda row: w[row] * math.exp(signs[row] * alpha))
        normaliser = page.write(f"{at}normaliser", total(raw))
        page.column(at, "weight", lambda row: raw[row] / normaliser)

    reweigh("round1.", {row: WEIGHTS[row] / total(WEIGHTS) for row in X})


TWO_ROUNDS = {"n_estimators": 2, "learning_rate": 0.5}
WORKINGS = {
    tree: (NUMBERS, {}),
    bagging: (NUMBERS, {"samples": SAMPLES}),
    boost: (NUMBERS, TWO_ROUNDS),
    xgboost: (BITS, TWO_ROUNDS | {"min_child_weight": 0}),
    adaboost: (BITS, {"n_estimators": 1, "sample_weight": "w"}),
}


def worked(working, *slips):
    working(page := Page(*slips))
    return page


def is_far(ours, right):
    if isinstance(ours, float) and right is not None:
        return abs(ours - right) > 0.02 + 0.02 * abs(right)
    return ours != right


def recipe_for(folder, working):
    y, settings = WORKINGS[working]
    table = {"x": list(X.values()), "w": list(WEIGHTS.values()), "y": list(y.values())}
    return write_recipe(folder, working.__name__, table, features=["x"], max_depth=1, **settings)


@pytest.mark.parametrize("working", WORKINGS, ids=lambda working: working.__name__)
def test_two_slips_lose_only_those(tmp_path, working):
    recipe = recipe_for(tmp_path, working)
    pairs = list(combinations(worked(working), 2))
    for slips in [pairs[0], *Random(0).sample(pairs, 8)]:
        marks = statuses(tracer.check(recipe, worked(working, *slips)))
        lost = {address for address in marks if marks[address] not in ("correct", "follows")}
        assert lost and lost <= set(slips), slips


@pytest.mark.parametrize("working", WORKINGS, ids=lambda working: working.__name__)
def test_a_planted_slip_is_found_and_followed_through(tmp_path, working):
    recipe = recipe_for(tmp_path, working)
    right, followed = worked(working), 0
    assert set(statuses(tracer.check(recipe, right)).values()) == {"correct"}
    # One row of each column will do.
    for slip in (a for a in right if "row" not in a or "row3" in a):
        page = worked(working, slip)
        marks = statuses(tracer.check(recipe, page))
        assert marks.pop(slip) == "wrong", slip
        for address, status in marks.items():
            if page[address] == right.get(address):
                assert status == "correct", (slip, address)
            elif is_far(page[address], right.get(address)):
                assert status == "follows", (slip, address)
                followed += 1
            else:
                assert status in ("correct", "follows"), (slip, address)
    assert followed >= 10
