"""Splits and candidates in a file, with features and categories by name."""

from msgspec import structs

from tracer.scoring.splits import TESTS, Membership, Multiway, Split, Threshold, category_names
from tracer.steps.problem import Problem
from tracer.steps.trees import Candidate
from tracer.storage import schema
from tracer.storage.faults import require
from tracer.storage.numbers import read_number, read_numbers, write_number, write_numbers
from tracer.storage.tables import read_features, read_names


def write_split(problem: Problem, split: Split) -> schema.Split:
    test = _write_test(problem, split)
    return test if split.missing is None else structs.replace(test, missing=split.missing + 1)


def _write_test(problem: Problem, split: Split) -> schema.Split:
    features = problem.data.features
    name = features[split.feature].name
    if isinstance(split, Threshold):
        return schema.Split(feature=name, test=split.comparison, threshold=float(split.value))  # type: ignore[arg-type]
    return schema.Split(
        feature=name,
        test="in" if isinstance(split, Membership) else "each",
        categories=list(category_names(split, features)),
    )


def read_split(problem: Problem, saved: schema.Split) -> Split:
    split = _read_test(problem, saved)
    if saved.missing is None:
        return split
    require(saved.missing <= split.width, f"A test of {saved.feature} has no such child.")
    return structs.replace(split, missing=saved.missing - 1)


def _read_test(problem: Problem, saved: schema.Split) -> Split:
    (feature,) = read_features(problem, [saved.feature])
    categories = problem.data.features[feature].categories
    misfit = f'The test "{saved.test}" of {saved.feature} doesn\'t suit that feature.'
    if categories is None:
        require(saved.test in TESTS and saved.threshold is not None, misfit)
        return Threshold(feature, saved.threshold or 0.0, saved.test)
    codes = read_names(saved.categories or (), categories, "category")
    if saved.test == "in":
        return Membership(feature, codes)
    require(saved.test == "each" and len(codes) == len(categories), misfit)
    return Multiway(feature, codes)


def write_candidate(problem: Problem, candidate: Candidate) -> schema.Candidate:
    return schema.Candidate(
        **structs.asdict(write_split(problem, candidate.split)),
        number=candidate.number,
        gain=write_number(problem, candidate.gain),
        child_sizes=list(candidate.sizes),
        child_impurities=write_numbers(problem, candidate.impurities),
    )


def read_candidate(problem: Problem, saved: schema.Candidate) -> Candidate:
    split, sizes = read_split(problem, saved), tuple(saved.child_sizes)
    impurities = read_numbers(problem, saved.child_impurities, len(sizes), "child_impurities")
    gain = read_number(problem, saved.gain)
    return Candidate(saved.number, split, gain, sizes, tuple(impurities.tolist()))
