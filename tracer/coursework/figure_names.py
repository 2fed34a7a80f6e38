"""A figure in words: what it is, without giving away any other."""

from tracer.basics.addresses import RUN, Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _
from tracer.coursework.answers import Answers
from tracer.coursework.families import family_of
from tracer.coursework.marking.reading.vocabulary import typed_split
from tracer.steps.families.worksheet import Worksheet
from tracer.steps.problem import Problem

_OF_NODE = {
    None: _("the split or leaf value at {node}"),
    Kind.ROWS: _("the rows in {node}"),
    Kind.IMPURITY: _("the {impurity} of {node}"),
    Kind.FEATURES: _("the features drawn at {node}"),
    Kind.SPLIT: _("the split at {node}"),
    Kind.GAIN: _("the {gain} of the split at {node}"),
    Kind.PRUNING_ALPHA: _("the pruning alpha of {node}"),
    Kind.LEAF_ERRORS: _("the errors of {node} as a leaf"),
    Kind.SUBTREE_ERRORS: _("the errors of {node} as a subtree"),
    Kind.BRANCH_ERRORS: _("the errors of {node} with its heaviest branch raised"),
    Kind.RAISED_SPLIT: _("the split that is raised to {node}"),
    Kind.TOTAL_WEIGHT: _("the total weight of {node}"),
    Kind.AVERAGE_GAIN: _("the average gain at {node}"),
    Kind.VALUE: _("the value of {node}"),
    Kind.FIRST_ALPHA: _("the pruning alpha of {node} before any cut"),
    Kind.OTHER_SPLIT: _("the split that the other criterion takes at {node}"),
}
_OF_CANDIDATE = {
    Kind.IMPURITY: _("the {impurity} of branch {branch} of candidate {number} at {node}"),
    Kind.WEIGHTED_IMPURITY: _(
        "the branches' {impurity} together, for candidate {number} at {node}"
    ),
    Kind.OTHER_GAIN: _("the score by the other criterion of candidate {number} at {node}"),
    Kind.KNOWN_SHARE: _("the known share of the weight for candidate {number} at {node}"),
    Kind.NET_GAIN: _("the gain, less any charge, of candidate {number} at {node}"),
    Kind.SPLIT_INFORMATION: _("the split information of candidate {number} at {node}"),
}


def described(
    answers: Answers, address: Address, within: Address = RUN, *, by_row: bool = False
) -> Sentence:
    """Such as: the pseudo-residual for row 3 in round 1. The place `within` goes without saying."""
    if isinstance(answers.run, Worksheet):
        what, whose = family_of(answers.problem).what_and_whose(answers, address)
        return _("{figure}, for {place}", figure=what, place=whose) if whose else what
    term = _of_node(answers, address) if address.is_in_tree else _noun(answers.problem, address)
    if address.row and by_row:
        term = _("{figure}, by row", figure=term)
    elif address.row:
        term = _("{figure} for row {number}", figure=term, number=address.row)
    elif address.validation:
        term = _("{figure} for validation row {number}", figure=term, number=address.validation)
    elif address.subtree:
        term = _("{figure} of subtree {number}", figure=term, number=address.subtree)
    elif address.new:
        term = _("{figure} for new row {number}", figure=term, number=address.new)
    rest = Address(0 if within.round else address.round, 0 if within.score else address.score)
    return placed(answers.problem, term, rest)


def placed(problem: Problem, term: Sentence, place: Address) -> Sentence:
    """With the round and the class that the place names."""
    if place.round:
        term = _("{figure} in {round}", figure=term, round=tree_name(problem, Address(place.round)))
    return _with_class(problem, term, place)


def tree_name(problem: Problem, place: Address) -> Sentence:
    return _with_class(problem, family_of(problem).round_name.filled(number=place.round), place)


def node_name(node: Address) -> Sentence:
    return _("node {path}", path=".".join(map(str, node.path))) if node.path else _("the root")


def _with_class(problem: Problem, term: Sentence, place: Address) -> Sentence:
    if not place.score:
        return term
    return _("{figure} (class {name})", figure=term, name=problem.data.classes[place.score - 1])


def _noun(problem: Problem, address: Address) -> Sentence:
    classes = problem.data.classes
    match address.kind:
        case Kind.IMPORTANCE:
            feature = problem.data.features[address.feature - 1]
            return _("the importance of {feature}", feature=feature.name)
        case Kind.MISTAKES:
            return _("the rows that learner {number} gets wrong", number=address.part("learner"))
        case Kind.ERROR if address.part("learner"):
            return _("the error of learner {number}", number=address.part("learner"))
        case Kind.OUTPUT if problem.settings.learners:
            return _("the learner's prediction")
        case Kind.CONFUSION:
            actual, predicted = (classes[address.part(p) - 1] for p in ("actual", "predicted"))
            said = _("the count of rows of class {actual} that are predicted as {predicted}")
            return said.filled(actual=actual, predicted=predicted)
        case Kind.PROXIMITY:
            first, second = address.part("from"), address.part("to")
            return _("the proximity of rows {first} and {second}", first=first, second=second)
        case Kind.TRAIN_MSE if problem.settings.trees:
            return Kind.MSE.noun
        case Kind.INIT if classes:
            return _("the starting score")
        case Kind.WEIGHT if not address.round:
            return _("the starting weight")
        case Kind.PROBABILITY:
            return _probability(address).filled(name=classes[problem.positive_class])
        case Kind.PREDICTION if not address.round:
            return _("the model's prediction")
        case Kind.PREDICTION if family_of(problem).is_round_a_tree:
            return Kind.OUTPUT.noun
        case Kind.PREDICTION:
            return _("the updated score") if classes else _("the updated prediction")
    assert address.kind
    return address.kind.noun


def _probability(address: Address) -> Sentence:
    if address.score:
        return _("the updated probability") if address.round else _("the starting probability")
    if address.round:
        return _("the updated probability of {name}")
    return (
        _("the probability of {name}") if address.new else _("the starting probability of {name}")
    )


def _of_node(answers: Answers, address: Address) -> Sentence:
    if address.candidate and address.kind in _OF_CANDIDATE:
        return _OF_CANDIDATE[address.kind].filled(
            number=address.candidate,
            node=node_name(address),
            branch=address.part("branch"),
            impurity=answers.problem.criterion.noun,
        )
    if address.kind and address.kind not in _OF_NODE:
        return address.kind.noun
    criterion, term = answers.problem.criterion, _OF_NODE[address.kind]
    if address.candidate:
        candidate = _("candidate {number}", number=address.candidate)
        term = _("{candidate} at {node}", candidate=candidate)
        if address.kind is Kind.GAIN:
            split = answers.get(address.of(Kind.SPLIT))
            test = typed_split(split, answers.problem.data.features) if split else candidate
            term = _("the {gain} of {split} at {node}", split=test)
    return term.filled(node=node_name(address), impurity=criterion.noun, gain=criterion.gain_noun)
