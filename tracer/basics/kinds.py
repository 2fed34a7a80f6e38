"""The kinds of figure, each declared once, in the order in which a working comes to them."""

from enum import Enum
from math import inf
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from tracer.basics.sentences import Sentence, _, pgettext

# An outcome is a number, or a class where classes are predicted. A feature is one of several
# named contenders: a split that is given by its counts, or a listed learner.
Form: TypeAlias = Literal["number", "outcome", "split", "rows", "features", "feature"]


class Facts(NamedTuple):
    """`digits` is the entry of that setting which rounds the figure.

    A teacher can give only the figures that a run is built on. `most` is the largest that such a
    figure may be, if it can't be negative either. `word` ends its address, if its name doesn't.
    """

    noun: Sentence
    digits: str = ""
    can_be_given: bool = False
    form: Form = "number"
    most: float | None = None
    word: str = ""


class Kind(Enum):
    INIT = Facts(_("the starting prediction"), "init", True)
    MISTAKES = Facts(_("the rows that it gets wrong"), form="rows")
    UNDOMINATED = Facts(_("the learners that are not dominated"), form="rows")
    SAMPLE = Facts(_("the rows drawn"), can_be_given=True, form="rows")
    OUT_OF_BAG = Facts(_("the out-of-bag rows"), form="rows")
    DELTA = Facts(_("Huber's threshold"), "residual", True, most=inf)
    RESIDUAL = Facts(_("the pseudo-residual"), "residual", True)
    HESSIAN = Facts(_("the Hessian"), "probability", most=inf)

    ROWS = Facts(_("the rows"), form="rows")
    TOTAL_WEIGHT = Facts(_("the total weight"), "weight", most=inf)
    IMPURITY = Facts(_("the impurity"), "impurity", True, most=inf)
    FEATURES = Facts(_("the features drawn"), can_be_given=True, form="features")
    KNOWN_SHARE = Facts(_("the share of the weight whose value is known"), "weight", most=1)
    NET_GAIN = Facts(_("the information gain, less any charge"), "gain")
    AVERAGE_GAIN = Facts(_("the candidates' average gain"), "gain")
    SPLIT = Facts(pgettext("a figure", "the split"), can_be_given=True, form="split")
    WEIGHTED_IMPURITY = Facts(_("the weighted impurity"), "impurity", True, most=inf)
    INFORMATION_GAIN = Facts(_("the information gain"), "gain", True)
    SPLIT_INFORMATION = Facts(_("the split information"), "impurity", True, most=inf)
    GAIN = Facts(_("the gain"), "gain", True)
    OTHER_GAIN = Facts(_("the gain by the other criterion"), "gain")
    OTHER_SPLIT = Facts(_("the split by the other criterion"), form="split")
    WINNER = Facts(_("the best split"), can_be_given=True, form="feature")
    FIRST_ALPHA = Facts(_("the pruning alpha before any cut"), "gain")
    PRUNING_ALPHA = Facts(_("the pruning alpha"), "gain", word="alpha")
    LEAF_ERRORS = Facts(_("the errors as a leaf"), "error", most=inf)
    SUBTREE_ERRORS = Facts(_("the errors as a subtree"), "error", most=inf)
    BRANCH_ERRORS = Facts(_("the errors with its heaviest branch raised"), "error", most=inf)
    RAISED_SPLIT = Facts(_("the split that is raised into its place"), form="split")
    CV_ERROR = Facts(_("the cross-validated error"), "error", most=inf)
    STANDARD_ERROR = Facts(_("the standard error"), "error")
    CCP_ALPHA = Facts(_("the price of a leaf"), "gain", most=inf)
    LEAVES_LEFT = Facts(_("the number of leaves after pruning"))
    OPTIMISTIC_ERROR = Facts(_("the optimistic error rate before pruning"), "error")
    ESTIMATED_ERROR = Facts(_("the estimated error rate before pruning"), "error")
    VALIDATION_ERROR = Facts(_("the validation error before pruning"), "error")
    VALUE = Facts(_("the value"), "leaf", True, "outcome")

    OUT_OF_FOLD = Facts(_("the out-of-fold prediction"), "prediction", True, "outcome")
    AVERAGE = Facts(_("the mean"), "prediction")
    PRODUCTS = Facts(_("the sum of products"), "loss", True)
    SLIP_LINE = Facts(_("the number of the line with the slip"))
    CORRECTION = Facts(_("the right result of the line with the slip"))
    COEFFICIENT = Facts(_("the coefficient"), "weight", True)
    INTERCEPT = Facts(_("the intercept"), "prediction", True)

    LEARNER = Facts(_("the learner"), can_be_given=True, form="feature")
    OUTPUT = Facts(_("the tree's prediction"), "leaf", form="outcome")
    RELATIVE_LOSS = Facts(_("the relative loss"), "error", most=1)
    ERROR = Facts(_("the weighted error"), "error", True, most=1)
    # Translators: a learner's weight in the vote.
    ALPHA = Facts(_("the say (alpha)"), "alpha", True)
    HEAVIER_ROWS = Facts(_("the rows that gain weight"), form="rows")
    RAW_WEIGHT = Facts(_("the weight before normalising"), "weight", most=inf)
    NORMALISER = Facts(_("the total of the weights before normalising"), "weight", most=inf)
    WEIGHT = Facts(_("the new weight"), "weight", True, most=inf)
    VOTES = Facts(_("the total of the votes"), "alpha")
    MARGIN = Facts(_("the sum of the signed votes"), "alpha")
    PREDICTION = Facts(_("the prediction"), "prediction", True, "outcome")
    PROBABILITY = Facts(_("the probability"), "probability", True, most=1)
    MEAN = Facts(_("the mean probability"), "probability", True, most=1)
    MEAN_PREDICTION = Facts(_("the class that the mean favours"), "prediction", True, "outcome")
    LOSS = Facts(_("the mean loss after the update"), "loss", True)

    OOB_PREDICTION = Facts(_("the out-of-bag prediction"), "prediction", form="outcome")
    TRAIN_MSE = Facts(_("the training MSE"), "loss")
    TRAIN_R2 = Facts(_("the training R²"), "score")
    TRAIN_ACCURACY = Facts(_("the training accuracy"), "score")
    TEST_MSE = Facts(_("the test MSE"), "loss")
    TEST_R2 = Facts(_("the test R²"), "score")
    TEST_ACCURACY = Facts(_("the test accuracy"), "score")
    VALIDATION_MSE = Facts(_("the validation MSE"), "loss")
    VALIDATION_R2 = Facts(_("the validation R²"), "score")
    VALIDATION_ACCURACY = Facts(_("the validation accuracy"), "score")
    OOB_MSE = Facts(_("the out-of-bag MSE"), "loss")
    OOB_ERROR = Facts(_("the out-of-bag error rate"), "score")
    LEFT_OUT_SHARE = Facts(_("the share of rows that were left out"), "probability")
    CONFUSION = Facts(_("the number of rows"), "score")
    PROXIMITY = Facts(_("the proximity"), "score")
    IMPORTANCE = Facts(_("the importance"), "importance")
    ERROR_RATE = Facts(_("the error rate"), "score")
    ACCURACY = Facts(_("the accuracy"), "score")
    MEAN_ERROR_RATE = Facts(_("the error rate of the mean"), "score")
    MSE = Facts(_("the mean squared error"), "loss")

    LEFT_OUT = Facts(_("the chance that a row is left out"), "probability", True, most=1)
    DRAWN = Facts(_("the chance that a row is drawn"), "probability", True, most=1)
    LIMIT = Facts(_("the limit of the chance of being left out"), "probability", most=1)
    CHANCE = Facts(_("the chance"), "probability", most=1)
    MAJORITY_WRONG = Facts(_("the chance that most are wrong"), "probability", True, most=1)
    EVEN_SPLIT = Facts(_("the chance of an even split"), "probability", True, most=1)
    VOTE_ERROR = Facts(_("the vote's error"), "probability", True, most=1)
    ERROR_BOUND = Facts(_("the bound on the vote's error"), "probability", most=1)
    MOST_ERROR = Facts(_("the most that the vote's error can be"), "probability", most=1)
    LEAST_ERROR = Facts(_("the least that the vote's error can be"), "probability", most=1)

    def __new__(cls, *_facts: Any) -> Self:
        # Facts can't be hashed, so as values each would be compared with all the others.
        kind = object.__new__(cls)
        kind._value_ = len(cls.__members__)
        return kind

    def __init__(self, *facts: Any) -> None:
        self.noun, self.digits, self.can_be_given, self.form, self.most, word = facts
        self.word: str = word or self.name.lower()

    # Every lookup by address hashes a kind, and Enum's own way is slow.
    __hash__ = object.__hash__

    noun: Sentence
    digits: str
    can_be_given: bool
    form: Form
    most: float | None


PRUNING_KINDS = (
    *(Kind.PRUNING_ALPHA, Kind.LEAF_ERRORS, Kind.SUBTREE_ERRORS, Kind.BRANCH_ERRORS),
    *(Kind.RAISED_SPLIT, Kind.FIRST_ALPHA, Kind.LEAVES_LEFT),
    *(Kind.CV_ERROR, Kind.STANDARD_ERROR, Kind.CCP_ALPHA),
    *(Kind.OPTIMISTIC_ERROR, Kind.ESTIMATED_ERROR, Kind.VALIDATION_ERROR),
)
