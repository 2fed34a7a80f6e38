"""A figure in words: what it is, without giving away any other, and how its answer is written."""

from fractions import Fraction

from tracer.basics import addresses
from tracer.basics.arithmetic import round_half_away
from tracer.coursework.answers import Answers, form_of, in_tree
from tracer.coursework.papers.paper import Terms
from tracer.steps.problem import Problem

_LONGEST_FRACTION = 12
_NAMES = {
    "sample": "the rows drawn",
    "out_of_bag": "the out-of-bag rows",
    "delta": "Huber's threshold",
    "residual": "the pseudo-residual",
    "hessian": "the Hessian",
    "output": "the tree's prediction",
    "relative_loss": "the relative loss",
    "error": "the weighted error",
    "alpha": "the say (alpha)",
    "raw_weight": "the weight before normalising",
    "normaliser": "the total of the weights before normalising",
    "weight": "the new weight",
    "loss": "the mean loss after the update",
    "oob_prediction": "the out-of-bag prediction",
    "oob_mse": "the out-of-bag MSE",
    "oob_error": "the out-of-bag error rate",
    "train_mse": "the training MSE",
    "train_r2": "the training R²",
    "train_accuracy": "the training accuracy",
    "test_mse": "the test MSE",
    "test_r2": "the test R²",
    "test_accuracy": "the test accuracy",
}
_OF_NODE = {
    "rows": "the rows in",
    "features": "the features drawn at",
    "split": "the split at",
    "value": "the value of",
    "alpha": "the pruning alpha of",
    "": "the split or leaf value at",
}


def described(answers: Answers, address: str) -> str:
    """Such as: the pseudo-residual for row 3 in round 1."""
    problem = answers.problem
    return _figure(answers, address) + where(problem, address)


def where(problem: Problem, address: str) -> str:
    """The round and the class that an address or a prefix names, to follow a noun."""
    number, score = (addresses.number_in(address, place) for place in ("round", "class"))
    of_class = f" (class {problem.data.classes[score - 1]})" if score else ""
    return (f" in {unit_of(problem)} {number}" if number else "") + of_class


def unit_of(problem: Problem) -> str:
    return "tree" if problem.settings.algorithm.name in ("tree", "bagging", "forest") else "round"


def node_words(path: tuple[int, ...]) -> str:
    return f"node {'.'.join(map(str, path))}" if path else "the root"


def written(answers: Answers, address: str, terms: Terms) -> str:
    """The answer as a student would type it."""
    problem, figure = answers.problem, answers.figure_of(address)
    value = answers.get(address)
    match form_of(figure, problem):
        case "number":
            if isinstance(value, Fraction) and len(str(value)) <= _LONGEST_FRACTION:
                return str(value)
            return f"{round_half_away(value, terms.places_of(figure)):f}"
        case "class":
            return problem.data.classes[problem.data.labels.index(value)]
        case "rows":
            return " ".join(map(str, value)) or "none"
        case "features":
            return ", ".join(value)
        case _:
            return str(value)


def _figure(answers: Answers, address: str) -> str:
    problem, kind = answers.problem, addresses.kind_of(address)
    if place := in_tree(address):
        return f"{_of_node(answers, address, place[2])} {node_words(place[1])}"
    if feature := addresses.number_in(address, "feature"):
        return f"the importance of {problem.data.features[feature - 1].name}"
    row, new = (addresses.number_in(address, place) for place in ("row", "new"))
    whose = f" for row {row}" if row else f" for new row {new}" if new else ""
    is_in_round = address.startswith("round")
    score = "score" if problem.data.classes else "prediction"
    if kind == "init":
        return f"the starting {score}"
    if kind == "probability":
        when = "updated " if is_in_round else "" if new else "starting "
        positive = "" if "class" in address else problem.data.classes[problem.positive_class]
        return f"the {when}probability{f' of {positive}' if positive else ''}{whose}"
    if kind == "prediction":
        if not is_in_round:
            return f"the model's prediction{whose}"
        return (
            f"{_NAMES['output'] if unit_of(problem) == 'tree' else 'the updated ' + score}{whose}"
        )
    if kind == "weight" and not is_in_round:
        return f"the starting weight{whose}"
    return _NAMES[kind] + whose


def _of_node(answers: Answers, address: str, part: str) -> str:
    criterion = answers.problem.criterion
    if number := addresses.number_in(address, "candidate"):
        if part.endswith("split"):
            return f"candidate {number} at"
        split = answers.get(f"{addresses.place_of(address)}.split") or f"candidate {number}"
        return f"the {criterion.gain_noun} of {split} at"
    if part == "impurity":
        return f"the {criterion.noun} of"
    return f"the {criterion.gain_noun} of the split at" if part == "gain" else _OF_NODE[part]
