"""Which figures a sheet asks for: those that courses ask, or those that the teacher picked."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from tracer.basics.addresses import RUN, Address, read_address, read_place
from tracer.basics.errors import TracerError, did_you_mean
from tracer.basics.kinds import Kind
from tracer.coursework.answers import Answers, is_decision, rank_of, round_of
from tracer.coursework.families import family_of
from tracer.coursework.options import Options
from tracer.coursework.questions.additions import with_additions
from tracer.coursework.questions.giveaways import refuse_giveaways
from tracer.coursework.questions.possible_nodes import possible_nodes
from tracer.coursework.questions.question import Question, QuestionKind
from tracer.coursework.questions.registry import FIGURE, KINDS, kind_named
from tracer.coursework.questions.rows_to_classify import with_rows_to_classify

# A longer run is asked about only for its first rounds.
MOST_TREES, _FIRST_TREES = 3, 2
# These mean nothing without the question that they are the answers to.
_OF_A_QUESTION = (Kind.SLIP_LINE, Kind.CORRECTION, Kind.OTHER_GAIN, Kind.OTHER_SPLIT)


def ready_for(answers: Answers, options: Options) -> Answers:
    """With the figures, and the rows to predict, that the questions may call for."""
    entries = *(options.questions or ()), *(entry for part in options.parts for entry in part.ask)
    kinds = (KINDS.get(read_place(entry)[1]) for entry in entries)
    if any(kind and kind.wants_new_rows for kind in kinds):
        answers = with_rows_to_classify(answers)
    return with_additions(answers, options)


def choose_questions(
    answers: Answers, options: Options, *, asks_all: bool = False
) -> tuple[Question, ...]:
    """`asks_all` keeps the questions that give an answer away, as the first release did."""
    rounds = _rounds_to_ask(answers, options)
    if options.questions is None:
        picked = [
            q
            for q in _usual(answers, rounds)
            if asks_all or not q.kind.gives_away(answers, q.place)
        ]
    else:
        picked = [q for entry in options.questions for q in _picked(answers, entry, rounds)]
    picked.sort(key=_rank)
    if not asks_all:
        picked = [_discreet(answers, question, picked) for question in picked]
    questions = tuple(_with_points(q, options.points) for q in _without_repeats(answers, picked))
    if options.drawings == "by_hand":
        questions = tuple(_by_hand(q) if q.kind.is_drawing else q for q in questions)
    refuse_giveaways(answers, questions)
    if not questions:
        raise TracerError("There is nothing to ask. List some questions under [homework].")
    return questions


def may_leave_out(answers: Answers) -> bool:
    return any(k.gives_away(answers, t.place) for k in KINDS.values() for t in answers.run.trees)


def rounds_needed(answers: Answers, questions: Sequence[Question]) -> int:
    asked = (address for question in questions for address in question.about)
    return int(min(max(map(round_of, asked)), len(answers.run.rounds)))


def figures_to_give(own: Answers, question: Question) -> tuple[Address, ...]:
    """After a wrong split, the nodes to give are those of the student's own tree."""
    nodes = own.nodes(question.place) if question.kind.asks_nodes else ()
    if not nodes or not question.figures:
        return question.figures
    others = (address for address in question.figures if not address.is_node)
    return (*(node for node in nodes if node not in question.settled), *others)


def check_points(options: Options, questions: Sequence[Question]) -> None:
    known = {*(name for question in questions for name in _names(question)), *KINDS, FIGURE.name}
    for name in options.points if isinstance(options.points, Mapping) else ():
        if name not in known:
            hint = did_you_mean(name, sorted(known))
            raise TracerError(f'points names "{name}", which is no question of this sheet. {hint}')


def _rounds_to_ask(answers: Answers, options: Options) -> int:
    run = answers.run
    if not (run.rounds or run.inner) and run.is_fitted:
        raise TracerError(
            "The first tree is no better than chance, so there is no round to ask about. "
            "Change the table, or raise max_depth."
        )
    usual = len(run.rounds)
    if len(run.trees) > MOST_TREES and run.problem.settings.algorithm.grows_trees:
        usual = max(1, _FIRST_TREES // len(run.rounds[0].trees))
    return min(options.rounds or usual, len(run.rounds))


def _usual(answers: Answers, rounds: int) -> Iterator[Question]:
    names = *family_of(answers.problem).usual_questions(answers.problem), "validation"
    if answers.additions and answers.additions.options.compares_criteria:
        names += ("other_split",)
    for kind in map(kind_named, names):
        if not kind.scope.needs_every_round or rounds == len(answers.run.rounds):
            yield from _of_kind(answers, kind, kind.in_three_rounds if rounds == 3 else rounds)


def _picked(answers: Answers, entry: str, rounds: int) -> list[Question]:
    (place, word), address, problem = read_place(entry), read_address(entry), answers.problem
    kind = KINDS.get(word) if place == place.tree else None
    if kind and (found := list(_of_kind(answers, kind, rounds, place))):
        return found
    if address and address.kind not in _OF_A_QUESTION and answers.get(address) is not None:
        if _is_given(answers, address):
            raise TracerError(f'"{entry}" is asked for, but the recipe gives it. Drop one.')
        return [Question(FIGURE, RUN, (address,), (address,))]
    if kind:
        raise TracerError(
            f'"{entry}" is asked for, but this run has none to work out. '
            f"The usual ones are: {', '.join(family_of(problem).usual_questions(problem))}. "
            "The manual's page on questions says what each kind needs."
        )
    hint = "Check that its round, row or node exists."
    if not (place.is_in_tree or place.row):
        hint = did_you_mean(word, KINDS)
    raise TracerError(f'"{entry}" is no kind of question or figure. {hint}')


def _of_kind(
    answers: Answers, kind: QuestionKind, rounds: int, within: Address = RUN
) -> Iterator[Question]:
    """The questions `within` a round or a tree, or else the usual ones of the first rounds."""
    if within == RUN:
        places = kind.scope.usual(kind.scope.places(answers.run.rounds[:rounds]))
    else:
        every = kind.scope.places(answers.run.rounds)
        places = [place for place in every if within in (place, Address(place.round))]
    for place in places:
        found = tuple(kind.figures_at(answers, place))
        figures = tuple(a for a in found if not _is_given(answers, a))
        if figures or (found and kind.is_drawing):
            worked = found if kind.is_drawing else tuple(kind.worked(answers, place))
            shown = frozenset(kind.shown(answers, place))
            question = Question(kind, place, figures, figures, worked=worked, shown=shown)
            # A given tree has no figures to stand for its drawing.
            yield (
                _by_hand(question)
                if kind.is_drawing and answers.problem.settings.trees
                else question
            )


def _by_hand(question: Question) -> Question:
    return question._replace(figures=(), lines=())


def _is_given(answers: Answers, address: Address) -> bool:
    givens = answers.problem.givens
    is_correction = address.kind is Kind.CORRECTION
    return bool(givens) and not is_correction and answers.figure_of(address) in givens


def _rank(question: Question) -> tuple[object, ...]:
    """A whole tree comes after any figure of its nodes, and a drawing of it after that."""
    if not question.kind.asks_nodes:
        return rank_of(question.about[-1])
    return (*rank_of(question.about[0])[:3], 2 + question.kind.is_drawing)


def _without_repeats(answers: Answers, questions: Sequence[Question]) -> Iterator[Question]:
    """A figure is asked for once. A tree leaves out the nodes that are settled elsewhere."""
    asked = set(answers.problem.givens)
    for question in questions:
        figures = tuple(a for a in question.figures if a not in asked)
        lines, settled = figures, frozenset[Address]()
        if question.kind.asks_nodes and figures:
            nodes = answers.nodes(question.place)
            settled = frozenset(node for node in nodes if {node, answers.figure_of(node)} & asked)
            figures = tuple(a for a in figures if a not in settled)
            possible = possible_nodes(answers.problem, question.place)
            possible = possible if len(settled) < len(nodes) else ()
            others = (address for address in figures if not address.is_node)
            lines = (*(node for node in possible if node not in settled), *others)
        asked.update(figures)
        if figures or question.kind.is_drawing:
            yield question._replace(figures=figures, lines=lines, settled=settled)


def _discreet(answers: Answers, question: Question, picked: Sequence[Question]) -> Question:
    """The teacher picked it, so it stays. Its decision is left to the question on the tree."""
    has_tree = any(other.kind.asks_nodes and other.place == question.place for other in picked)
    if not (has_tree and question.kind.gives_away(answers, question.place)):
        return question
    return question._replace(figures=tuple(a for a in question.figures if not is_decision(a)))


def _names(question: Question) -> Iterator[str]:
    """What `points` may call the question, from the narrowest name to the widest."""
    if question.kind is FIGURE:
        yield str(question.figures[0])
    for place in (question.place, Address(question.place.round), RUN):
        yield place.named(question.kind.name)


def _with_points(question: Question, points: Fraction | Mapping[str, Fraction] | None) -> Question:
    if isinstance(points, Fraction):
        return question._replace(points=points)
    named = [points[name] for name in _names(question) if name in points] if points else []
    return question._replace(points=named[0] if named else Fraction(question.kind.points))
