"""The settings: each one's type, default, kind of value, help and algorithms."""

from collections.abc import Mapping
from dataclasses import field, fields
from typing import Any, NamedTuple, TypeVar

from tracer.basics import limits
from tracer.basics.arithmetic import Number
from tracer.basics.frozen import Frozen
from tracer.languages import SHIPPED, read_language
from tracer.registry import ALGORITHMS, Algorithm
from tracer.registry.formats import FORMATS
from tracer.registry.tree import TREE
from tracer.settings import given_kinds, kinds, models, piece_options
from tracer.settings.kinds import Kind, choice, count_or_share, either, list_of, whole

_T = TypeVar("_T")
# The choices of `missing` under which a feature's cell may be empty.
KEEPS_GAPS = ("fractional", "default_branch")
# The methods of `prune` that judge by the validation rows.
BY_VALIDATION = ("pre", "reduced_error")


def _setting(default: _T, kind: Kind, text: str) -> _T:
    return field(default=default, metadata={"kind": kind, "help": text})


class Reading(Frozen):
    """Reading files"""

    sheet: str | None = _setting(
        None, kinds.NAME, "The sheet of a workbook, by name or number, or the table of a page."
    )
    separator: str | None = _setting(
        None, kinds.NAME, "What parts a file's cells: one character, tab or space. Default: found."
    )
    decimal: str | None = _setting(
        None, choice("point", "comma"), "The decimal mark, where 1,234 could be read either way."
    )
    encoding: str | None = _setting(
        None, kinds.NAME, "The encoding of a file that isn't Unicode, such as gbk or cp1251."
    )
    header: bool | None = _setting(
        None,
        kinds.SWITCH,
        "Whether a file's first row names its columns; if not, they are x1, x2, ... and y. "
        "Default: it does, unless columns names them.",
    )
    columns: tuple[str, ...] | None = _setting(
        None, kinds.NAMES, "Names for all the columns, in order, where the data has no header."
    )
    missing_values: tuple[str, ...] | None = _setting(
        None, kinds.CELLS, "Cells that mean a missing value in any column, such as NA, ? or -999."
    )


class Data(Frozen):
    """Data"""

    features: tuple[str, ...] | None = _setting(
        None, kinds.NAMES, "The columns to split on. Default: all but the target."
    )
    categorical: tuple[str, ...] | None = _setting(
        None, kinds.NAMES, "Columns to read as categories, whatever they hold."
    )
    task: str | None = _setting(
        None,
        choice("regression", "classification"),
        "Whether to predict a number or a class. "
        "Default: classes for text, 0/1 or ±1 targets, or when a setting needs them.",
    )
    sample_weight: Any = _setting(
        None, kinds.COLUMN_OR_VALUES, "The column of row weights; in Python, also the weights."
    )
    missing: str = _setting(
        "error",
        choice("error", "drop", *KEEPS_GAPS),
        "Refuse a table with empty cells, or drop those rows; or divide them among a split's "
        "branches, as C4.5 does, or send them down the better one, as XGBoost does.",
    )
    counts: tuple[str, ...] | None = _setting(
        None,
        kinds.NAMES,
        "In place of a target, the columns that count each class's examples; or beside a target, "
        "the one column that counts each line's.",
    )
    formula: str | None = _setting(
        None, kinds.NAME, 'In place of a table, a Boolean formula such as "A or (B and not C)".'
    )
    test_size: int | float | None = _setting(
        None, count_or_share(1), "Rows to hold out and score, drawn as train_test_split draws them."
    )
    validation: Any = _setting(
        None, kinds.ROWS_OR_FILE, "Rows to score and prune by. Rows of the table are held out."
    )


class Size(Frozen):
    """Size"""

    n_estimators: int = _setting(3, whole(1, limits.TREES), "Trees or rounds.")
    learning_rate: Number = _setting(0.1, kinds.POSITIVE, "Scales each tree's part in the model.")
    max_depth: int | None = _setting(None, whole(1), "The most splits from the root to a leaf.")
    max_leaf_nodes: int | None = _setting(
        None, whole(2), "Grow best-first up to this many leaves. Lifts the default depth."
    )
    min_samples_split: int | float = _setting(
        2, count_or_share(2), "The fewest rows in a node that may split."
    )
    min_samples_leaf: int | float = _setting(1, count_or_share(1), "The fewest rows in a leaf.")
    min_impurity_decrease: Number | None = _setting(
        None,
        kinds.NOT_NEGATIVE,
        "The least gain, times the node's share of the rows, that a split needs. "
        "With none it must gain something; 0 also allows a split that gains nothing.",
    )
    max_features: int | float | str | None = _setting(
        None,
        either(choice("sqrt", "log2", "third"), count_or_share(1)),
        "Features drawn at each node. A forest draws sqrt for classes and a third for regression.",
    )
    max_samples: int | float | None = _setting(
        None, count_or_share(1), "Draws in each bootstrap sample. Default: one per row."
    )
    bootstrap: bool = _setting(
        True, kinds.SWITCH, "Draw a sample for each tree. Without, each learns from every row once."
    )
    subsample: Number = _setting(1.0, kinds.SHARE, "The share of rows that each round's tree sees.")
    random_state: int = _setting(0, whole(0, 2**32 - 1), "The seed of every draw.")


class Members(Frozen):
    """Members"""

    members: tuple[Any, ...] | None = _setting(
        None,
        models.MEMBERS,
        "In stack, the models to combine; with none, trees of depth 1 and 2. "
        "In chance, numbers of members in a vote, each worked with each error.",
    )
    meta: Any = _setting(
        None,
        models.META,
        "What learns from the members' predictions. Default: linear, or for classes tree.",
    )


class Pruning(Frozen):
    """Pruning"""

    ccp_alpha: Any = _setting(
        None,
        either(kinds.NOT_NEGATIVE, choice("cv", "one_se")),
        "Prune by cost-complexity, at this price per leaf. With folds: the price with the least "
        "cross-validated error, or the highest within one standard error of that.",
    )
    prune_cost: str = _setting(
        "impurity",
        choice("impurity", "errors"),
        "What a leaf costs under ccp_alpha. errors is its mistakes, as a share of all rows.",
    )
    folds: int | tuple[int, ...] | None = _setting(
        None,
        kinds.FOLDS,
        "Cross-validate in so many folds of consecutive rows, or in those listed.",
    )
    prune: str | None = _setting(
        None,
        choice("pre", "reduced_error", "pessimistic", "c45", "normal"),
        "Prune by the validation rows, while growing or afterwards; by a penalty for each leaf; "
        "or by C4.5's confidence limit, or Witten and Frank's form of it.",
    )
    prune_tie: str = _setting(
        "cut", choice("cut", "keep"), "What prune does when a leaf and its subtree are as good."
    )
    leaf_penalty: Number = _setting(
        0.5, kinds.NOT_NEGATIVE, "The errors that pessimistic pruning adds for each leaf."
    )
    confidence: Number = _setting(
        0.25,
        kinds.real("a number above 0 and at most 0.5", lambda c: 1e-12 <= c <= 0.5),
        "The confidence of c45 and normal pruning. Less prunes more.",
    )


class Scoring(Frozen):
    """Scoring"""

    criterion: str | None = _setting(
        None,
        kinds.NAME,
        "What scores a split. Default: squared_error; for classes gini, "
        "or in adaboost misclassification.",
    )
    loss: Any = _setting(
        None,
        kinds.NAME_OR_OBJECT,
        "What boosting lowers. Default: squared_error, or log_loss for classes. "
        "AdaBoost.R2 takes absolute_error (its default), squared_error or exponential.",
    )
    quantile: Number = _setting(
        0.9, kinds.PROPER_SHARE, "The quantile of the quantile and Huber losses."
    )
    tol: Number | None = _setting(
        None, kinds.NOT_NEGATIVE, "Stop when a round lowers the training loss by less."
    )
    stop_at_zero_error: bool = _setting(
        False,
        kinds.SWITCH,
        "Stop once the vote gets every training row right. Lifts the default rounds to 100.",
    )
    reg_lambda: Number = _setting(
        1.0, kinds.NOT_NEGATIVE, "λ, which shrinks similarities and leaves."
    )
    min_split_loss: Number = _setting(
        0.0, kinds.NOT_NEGATIVE, "γ: splits that gain less are pruned."
    )
    min_child_weight: Number = _setting(
        0.0, kinds.NOT_NEGATIVE, "The least cover that a child may have."
    )


class Course(Frozen):
    """Course conventions"""

    preset: str | None = _setting(
        None, choice("id3", "c45", "j48", "islr", "sklearn"), "A book's or a library's conventions."
    )
    category_split: str = _setting(
        "one_vs_rest", choice("one_vs_rest", "subsets", "multiway"), "How categories are split."
    )
    threshold: str = _setting(
        "midpoint",
        choice("midpoint", "lower", "upper"),
        "Where to cut between two neighbouring values: halfway, or at one of them.",
    )
    comparison: str = _setting("<=", choice("<=", "<"), "The test against a threshold.")
    tie_break: str = _setting(
        "lowest",
        choice("lowest", "highest"),
        "Among tied splits the earlier feature in the table wins, and then this threshold.",
    )
    class_tie: str | None = _setting(
        None, kinds.NAME, "The class that wins a tied leaf or vote. Default: the first, sorted."
    )
    positive_class: str | None = _setting(
        None,
        kinds.NAME,
        "Which of two classes counts as 1. For listed learners and in vote, + beats - unless you "
        "say otherwise. Default: the last, sorted.",
    )
    log_base: Number | str = _setting(
        2.0,
        either(choice("e"), kinds.real("a number above 1", lambda base: base > 1)),
        "The base of the logarithm in entropy.",
    )
    voting: str = _setting(
        "majority",
        choice("majority", "probability"),
        "Count the trees' votes, or average their class shares. "
        "In vote, probability says that the table holds probabilities.",
    )
    importance: str = _setting(
        "per_tree",
        choice("per_tree", "pooled", "per_split"),
        "Normalise importances in each tree and average them, pool all trees first, "
        "or pool and divide by the number of splits.",
    )
    median: str = _setting(
        "average",
        choice("average", "lower"),
        "A median or quantile that falls between two values: their mean, or the lower.",
    )
    zero_sign: int = _setting(0, kinds.SIGN, "The sign of a zero residual.")
    halve_alpha: bool = _setting(
        True,
        kinds.SWITCH,
        "Put ½ in α, and shrink the weights of right rows too. Off for SAMME unless asked for.",
    )
    halve_gain: bool = _setting(False, kinds.SWITCH, "Put ½ in the gain.")


class Givens(Frozen):
    """Given by the teacher"""

    init: Number | str | tuple[Number, ...] | None = _setting(
        None,
        either(choice("zero"), either(kinds.NUMBER, kinds.NUMBERS)),
        "The start: zero, a number, or for classes a probability. Default: the loss's minimiser.",
    )
    samples: tuple[tuple[int, ...], ...] | None = _setting(
        None, kinds.SAMPLES, "The rows drawn for each tree. Sets n_estimators."
    )
    tree_features: tuple[tuple[str, ...], ...] | None = _setting(
        None,
        given_kinds.NAMES_BY_TREE,
        'The features of each tree, as "a,b;b,c". Sets n_estimators, and lifts max_features.',
    )
    learners: tuple[str, ...] | None = _setting(
        None, given_kinds.RULES, "The only learners allowed, in tie order. No tree is grown."
    )
    learner_order: str = _setting(
        "best",
        choice("best", "furthest", "listed"),
        "Which learner a round takes: that with the least error, that with the error furthest "
        "from ½, or the next in the list.",
    )
    trees: Any = _setting(
        None, given_kinds.TEXT_OR_FILE, "Finished trees, as indented text parted by empty lines."
    )
    split_pool: tuple[str, ...] | None = _setting(
        None, kinds.SPLITS, "The only splits allowed, in tie order."
    )
    given: Mapping[str, Any] | None = _setting(
        None, kinds.GIVEN, "Values that replace computed figures, by address."
    )


class Exercise(Frozen):
    """Given by the exercise"""

    splits: tuple[str, ...] | None = _setting(
        None,
        kinds.COUNTED_SPLITS,
        'Each split as the class counts of its branches, such as "A=3,1|1,3" or '
        '"Wind=Weak:6,2|Strong:3,3". Counts with no | are a single node.',
    )
    classes: tuple[str, ...] | None = _setting(
        None, kinds.CLASSES, "The names of the classes, in order."
    )
    probabilities: tuple[tuple[Number, ...], ...] | None = _setting(
        None,
        kinds.PROBABILITIES,
        "In place of a table, each member's probability of the last of two classes, or of every "
        'class: "0.2,0.5,0.3;0.6,0.3,0.1".',
    )
    weights: tuple[Number, ...] | None = _setting(
        None, kinds.WEIGHTS, "What each member's vote counts for. Default: all alike."
    )
    errors: tuple[Number, ...] | None = _setting(
        None, kinds.CHANCES, "Each member's own error. In vote, it gives the member's weight α."
    )
    rows: tuple[int, ...] | None = _setting(
        None,
        list_of(whole(1, limits.CHANCE_ROWS), "whole numbers from 1 to a billion"),
        "Numbers of rows that a bootstrap sample is drawn from.",
    )
    error: tuple[Number, ...] | None = _setting(
        None, kinds.CHANCES, "Chances of a mistake that all the members share."
    )


class Numbers(Frozen):
    """Arithmetic"""

    arithmetic: str = _setting(
        "float",
        choice("float", "exact", "hand"),
        "Carry full precision, fractions, or values rounded to digits.",
    )
    digits: Mapping[str, int] | None = _setting(
        None, kinds.DIGITS, "Decimal places, for all figures or by quantity. Default: by size."
    )


class Showing(Frozen):
    """Showing"""

    format: str | None = _setting(
        None,
        choice(*FORMATS),
        "What to write. Default: by the ending of the file, or else text.",
    )
    detail: str = _setting(
        "steps",
        choice("steps", "brief", "summary", "full"),
        "One of each calculation, a textbook's short solution, a line per round, or everything.",
    )
    show_rounds: tuple[int, ...] | str | None = _setting(
        None, kinds.ROUNDS, "The rounds to work through. Default: all of a short run."
    )
    predict: Any = _setting(
        None, kinds.NEW_ROWS, 'New rows to trace through the model: a file, or "x=1,colour=red".'
    )
    fragment: bool = _setting(False, kinds.SWITCH, "Write LaTeX to \\input, with no preamble.")
    overlays: bool = _setting(False, kinds.SWITCH, "Reveal each slide a part at a time.")
    only: tuple[str, ...] | None = _setting(
        None, piece_options.PATTERNS, "Show only these pieces, such as data,round*.tree."
    )
    pieces: Mapping[str, Mapping[str, Any]] | None = _setting(
        None,
        piece_options.NAMED_PIECES,
        'Your own names for pieces with options: best = { piece = "root.candidates", top = 3 }.',
    )
    notation: Mapping[str, str] | None = _setting(
        None, kinds.SYMBOLS, "The course's own symbols, such as model=f̂,rate=λ,round=b."
    )
    citation: str | None = _setting(
        None,
        Kind("text", "TEXT", kinds.NAME.read),
        "Where the exercise is from. A solution prints it beside the data.",
    )
    language: str = _setting(
        "en",
        Kind(f"{', '.join(SHIPPED)} or a file", "|".join([*SHIPPED, "FILE"]), read_language),
        "The language of all that a student reads, or the path of your own .po catalogue.",
    )


class Settings(
    Showing, Numbers, Exercise, Givens, Course, Scoring, Pruning, Members, Size, Data, Reading
):
    """All that a run was asked to do."""

    algorithm: Algorithm = TREE

    @property
    def criteria(self) -> tuple[str, ...]:
        """Most algorithms take only one."""
        named = self.criterion or ""
        names = named.split(",") if "criterion" in self.algorithm.several else [named]
        return tuple(dict.fromkeys(map(str.strip, names)))


class Declaration(NamedTuple):
    name: str
    default: Any
    group: str
    kind: Kind
    help: str

    @property
    def algorithms(self) -> tuple[str, ...]:
        return tuple(name for name, algorithm in ALGORITHMS.items() if algorithm.takes(self.name))

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")


_GROUPS = (
    Data,
    Reading,
    Size,
    Members,
    Pruning,
    Scoring,
    Course,
    Givens,
    Exercise,
    Numbers,
    Showing,
)
DECLARATIONS = {
    setting.name: Declaration(setting.name, setting.default, str(group.__doc__), **setting.metadata)
    for group in _GROUPS
    for setting in fields(group)
}
READING = tuple(setting.name for setting in fields(Reading))
SHOWING = tuple(setting.name for setting in fields(Showing))
