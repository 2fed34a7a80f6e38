"""Which figures a sheet asks for: those that courses ask, or those that the teacher picked."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from tracer.basics import addresses
from tracer.basics.errors import TracerError, did_you_mean
from tracer.coursework.answers import Answers, in_tree, rank_of, round_of
from tracer.coursework.options import Options
from tracer.coursework.papers.paper import FIGURE, Question
from tracer.coursework.questions.possible_nodes import possible_nodes
from tracer.settings.declared import GRADIENT

# Each kind of question, with its usual points.
KINDS = {
    "init": 1,
    "out_of_bag": 1,
    "residuals": 2,
    "impurity": 1,
    "split": 4,
    "tree": 4,
    "update": 2,
    "loss": 1,
    "error_and_alpha": 2,
    "weights": 2,
    "predictions": 2,
    "oob_error": 2,
    "new_rows": 2,
    "importance": 2,
    FIGURE: 1,
}
_NAMED_KINDS = [kind for kind in KINDS if kind != FIGURE]
_OF_WHOLE_MODEL = ("predictions", "oob_error", "new_rows", "importance")
_OF_FIRST_TREE = ("impurity", "split")
_OF_TREES = (*_OF_FIRST_TREE, "tree")
_BAGGED = ("out_of_bag", *_OF_TREES, "oob_error", "new_rows")
_BOOSTED = ("init", "residuals", *_OF_TREES, "update", "new_rows")
_USUAL = {
    "tree": (*_OF_TREES, "new_rows", "importance"),
    "bagging": (*_BAGGED, "predictions"),
    "forest": (*_BAGGED, "importance"),
    "boost": _BOOSTED,
    "xgboost": _BOOSTED,
    "adaboost": ("split", "tree", "error_and_alpha", "weights", "predictions", "new_rows"),
}
# A longer run is asked about only for its first rounds.
MOST_TREES, _FIRST_TREES = 3, 2
_FEWER_ROUNDS = {"residuals": 1, "update": 2}
_MOST_CANDIDATES, _MOST_IMPORTANCES, _MOST_NEW_ROWS = 14, 5, 3
_PLACED_KIND = re.compile(r"((?:round\d+\.)?(?:class\d+\.)?)(\w+)", re.ASCII)


def choose_questions(answers: Answers, options: Options) -> tuple[Question, ...]:
    rounds = _rounds_to_ask(answers, options)
    if options.questions is None:
        picked = list(_usual(answers, rounds))
    else:
        picked = [q for entry in options.questions for q in _picked(answers, entry, rounds)]
    picked.sort(key=_rank)
    questions = tuple(_with_points(q, options.points) for q in _without_repeats(answers, picked))
    if not questions:
        raise TracerError("There is nothing to ask. List some questions under [homework].")
    return questions


def rounds_needed(answers: Answers, questions: Sequence[Question]) -> int:
    asked = (address for question in questions for address in question.figures)
    return int(min(max(map(round_of, asked)), len(answers.run.rounds)))


def nodes_to_give(answers: Answers, question: Question) -> tuple[str, ...]:
    return tuple(node for node in answers.nodes(question.prefix) if node not in question.settled)


def check_points(options: Options, questions: Sequence[Question]) -> None:
    known = {name for question in questions for name in _names(question)} | set(KINDS)
    for name in options.points if isinstance(options.points, Mapping) else ():
        if name not in known:
            hint = did_you_mean(name, sorted(known))
            raise TracerError(f'points names "{name}", which is no question of this sheet. {hint}')


def _rounds_to_ask(answers: Answers, options: Options) -> int:
    run = answers.run
    if not run.rounds:
        raise TracerError(
            "The first tree is no better than chance, so there is no round to ask about. "
            "Change the table, or raise max_depth."
        )
    usual = len(run.rounds)
    if len(run.trees) > MOST_TREES:
        usual = max(1, _FIRST_TREES // len(run.rounds[0].trees))
    return min(options.rounds or usual, len(run.rounds))


def _usual(answers: Answers, rounds: int) -> Iterator[Question]:
    for kind in _USUAL[answers.problem.settings.algorithm.name]:
        if kind in _OF_WHOLE_MODEL and rounds < len(answers.run.rounds):
            continue
        # To keep a sheet of three rounds short, the row-by-row tables stop early.
        is_cut = rounds == MOST_TREES
        yield from _of_kind(answers, kind, _FEWER_ROUNDS.get(kind, rounds) if is_cut else rounds)


def _picked(answers: Answers, entry: str, rounds: int) -> list[Question]:
    name = addresses.tidy(entry)
    placed = _PLACED_KIND.fullmatch(name)
    if placed and placed[2] in _NAMED_KINDS:
        found = list(_of_kind(answers, placed[2], rounds, placed[1]))
        if found:
            return found
    if answers.get(name) is not None:
        if _is_given(answers, name):
            raise TracerError(f'questions asks for "{entry}", but the recipe gives it. Drop one.')
        return [Question(FIGURE, "", (name,), (name,))]
    if placed and placed[2] in _NAMED_KINDS:
        raise TracerError(
            f'questions asks for "{entry}", but this run has none to work out. '
            f"The usual ones are: {', '.join(_USUAL[answers.problem.settings.algorithm.name])}."
        )
    hint = "Check that its round, row or node exists."
    if not in_tree(name) and "row" not in name.replace("new_row", ""):
        hint = did_you_mean(addresses.kind_of(name), _NAMED_KINDS)
    raise TracerError(f'questions has "{entry}", which is no kind of question or figure. {hint}')


def _of_kind(answers: Answers, kind: str, rounds: int, place: str = "") -> Iterator[Question]:
    """With a `place`, the questions of that round or tree. Without, those of the first rounds."""
    asked = answers.run.rounds if place else answers.run.rounds[:rounds]
    prefixes = [addresses.in_round(number) for number in range(1, len(asked) + 1)]
    if kind == "init" or kind in _OF_WHOLE_MODEL:
        prefixes = [""]
    elif kind in _OF_TREES or kind == "residuals":
        prefixes = [tree.prefix for round_ in asked for tree in round_.trees]
    if not place and kind in _OF_FIRST_TREE:
        prefixes = prefixes[:1]
    if not place and kind == "weights":
        # Nothing uses the last weights, and their absence would betray a perfect tree.
        prefixes = prefixes[:-1] or prefixes
    for prefix in prefixes:
        if prefix.startswith(place):
            wanted = _figures(answers, kind, prefix)
            figures = tuple(
                a for a in wanted if answers.get(a) is not None and not _is_given(answers, a)
            )
            if figures:
                yield Question(kind, prefix, figures, figures)


def _figures(answers: Answers, kind: str, prefix: str) -> list[str]:
    """Those that the run lacks are dropped afterwards."""
    data, trees = answers.problem.data, answers.run.rounds[0].trees
    scores = [addresses.in_class(prefix, score, len(trees)) for score in range(len(trees))]
    is_gradient = answers.problem.settings.algorithm.name in GRADIENT

    figures: tuple[str, ...]

    def rows(at: str, figure: str) -> list[str]:
        return [addresses.of_row(at, number, figure) for number in sorted(data.numbers.tolist())]

    match kind:
        case "init":
            is_stated = answers.problem.settings.init is not None
            return [at + name for name in ("init", "probability") for at in scores if not is_stated]
        case "residuals":
            return rows(prefix, "residual")
        case "impurity":
            return [f"{prefix}root.impurity"]
        case "split":
            gains = _candidates(answers, f"{prefix}root")
            # To list the only candidate would be to name the split.
            if len(gains) == 1:
                return [f"{prefix}root.split", f"{prefix}root.gain"]
            return [*gains, f"{prefix}root.split"]
        case "tree":
            return answers.nodes(prefix)
        case "update":
            figures = ("prediction", "probability")[: 1 + bool(data.classes)] if is_gradient else ()
            return [a for figure in figures for at in scores for a in rows(at, figure)]
        case "error_and_alpha":
            return [f"{prefix}error", f"{prefix}alpha"]
        case "weights":
            return rows(prefix, "weight")
        case "predictions":
            return rows("", "prediction")
        case "oob_error":
            return ["oob_mse", "oob_error"]
        case "new_rows":
            figures = ("probability", "prediction") if is_gradient else ("prediction",)
            count = min(len(answers.new_rows or ()), _MOST_NEW_ROWS)
            return [f"new{k}.{name}" for k in range(1, count + 1) for name in figures]
        case "importance":
            has_ranking = len(data.features) > 1 and any(t.root.children for t in answers.run.trees)
            return [
                f"feature{k}.importance" for k in range(1, _MOST_IMPORTANCES + 1) if has_ranking
            ]
        case _:
            return [prefix + kind]


def _candidates(answers: Answers, record: str) -> list[str]:
    """All, or an even spread. Picking the best ones would point to the winner."""
    node = answers.node(f"{record}.split")
    count = len(node.listing.gains) if node else 0
    numbers = range(1, count + 1, math.ceil(count / _MOST_CANDIDATES) or 1)
    return [addresses.of_candidate(record, number, "gain") for number in numbers]


def _is_given(answers: Answers, address: str) -> bool:
    givens = answers.problem.givens
    return bool(givens.values) and answers.figure_of(address) in givens


def _rank(question: Question) -> tuple[object, ...]:
    last = rank_of(question.figures[-1])
    if question.kind == "tree":
        # After any figure of its nodes.
        return *last[:3], 2
    return last


def _without_repeats(answers: Answers, questions: Sequence[Question]) -> Iterator[Question]:
    """A figure is asked for once. A tree leaves out the nodes that are settled elsewhere."""
    asked = set(answers.problem.givens.values)
    for question in questions:
        figures = tuple(a for a in question.figures if a not in asked)
        lines, settled = figures, frozenset[str]()
        if question.kind == "tree":
            settled = frozenset(
                node
                for node in answers.nodes(question.prefix)
                if {node, answers.figure_of(node)} & asked
            )
            figures = tuple(a for a in figures if a not in settled)
            possible = possible_nodes(answers.problem, question.prefix)
            lines = tuple(node for node in possible if node not in settled)
        asked.update(figures)
        if figures:
            yield question._replace(figures=figures, lines=lines, settled=settled)


def _names(question: Question) -> tuple[str, ...]:
    """What `points` may call the question, from the narrowest name to the widest."""
    if question.kind == FIGURE:
        return question.figures[0], FIGURE
    in_round = question.prefix.partition("class")[0]
    return question.prefix + question.kind, in_round + question.kind, question.kind


def _with_points(question: Question, points: Fraction | Mapping[str, Fraction] | None) -> Question:
    if isinstance(points, Fraction):
        return question._replace(points=points)
    named = (points[name] for name in _names(question) if points and name in points)
    return question._replace(points=next(named, Fraction(KINDS[question.kind])))
