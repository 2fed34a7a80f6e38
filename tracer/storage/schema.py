"""The saved file, part by part. Its JSON Schema is made from these, docstrings included.

They are kept apart from the engine's records, so that those can change while files stay valid.
`families.file_type` adds each family's parts, and so makes the whole.
"""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct, field

FORMAT_VERSION = 1

FractionText: TypeAlias = Annotated[
    str, Meta(pattern=r"^-?[0-9]+(/[1-9][0-9]*)?$", max_length=10**5)
]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=10**12)]
Ordinal: TypeAlias = Annotated[int, Meta(ge=1, le=10**12)]


class Part(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Logarithm(Part):
    """multiple × ln(argument), as exact arithmetic keeps it. value is the nearest float."""

    value: float
    multiple: FractionText
    argument: FractionText


Figure: TypeAlias = float | FractionText | Logarithm
Figures: TypeAlias = list[Figure]


class Column(Part, kw_only=True):
    """Numbers, or names if it has categories. typed has the numbers as the source spelt them.

    A missing cell is null.
    """

    name: str
    categories: list[str] | None = None
    values: list[float | str | None]
    typed: list[str] | None = None


class Table(Part):
    """Columns of equal length. rows are their row numbers in the source, counting from 1."""

    rows: Annotated[list[Ordinal], Meta(min_length=1)]
    features: Annotated[list[Column], Meta(min_length=1)]
    target: Column | None = None
    weights: Column | None = None


class Data(Part, kw_only=True):
    """The table that was learnt from. labels are the classes as predict returns them.

    classes names them where the rows have no target. note_facts are what the notes were worded
    from, for wording them in another language.
    """

    name: str
    credit: str = ""
    notes: list[str] = []
    note_facts: list[dict[str, Any]] = []
    labels: list[str | int | float | bool] = []
    classes: list[str] = []
    training: Table
    test: Table | None = None
    validation: Table | None = None


class Split(Part, kw_only=True):
    """A test of one feature. The first child is where it holds.

    "in" holds for the categories listed. "each" has a child for each of them. missing is the
    child, counting from 1, that a row without a value goes to.
    """

    feature: str
    test: Literal["<=", "<", ">", ">=", "in", "each"]
    threshold: float | None = None
    categories: list[str] | None = None
    missing: Ordinal | None = None


class Candidate(Split, kw_only=True):
    """A split with its score. number is null for a given split that was no candidate."""

    number: Ordinal | None
    gain: Figure
    child_sizes: list[Count]
    child_impurities: Figures


class Node(Part, kw_only=True):
    """A split or a leaf. A row that was drawn twice is listed twice.

    centre is the mean, each class's weight, or in xgboost the leaf weight. value is a number or
    the name of a class. features are those searched. best won the search, and is the node's
    split if it has children. turn is its place in best-first growth. undone has the mistakes of
    each leaf that grew below it, before C4.5 collapsed it.
    """

    address: str
    rows: list[Ordinal]
    weight: Figure
    impurity: Figure
    centre: Figure | Figures
    value: float | str | Logarithm
    features: list[str] | None = None
    best: Candidate | None = None
    ties: list[Candidate] = []
    candidates: list[Candidate] | None = None
    children: list[str] = []
    stop_reason: (
        Literal[
            "pure",
            "max_depth",
            "min_samples_split",
            "min_samples_leaf",
            "no_candidates",
            "no_gain",
            "min_impurity_decrease",
            "max_leaf_nodes",
            "empty",
            "pruned",
            "given",
            "validation",
            "collapsed",
            "raised",
        ]
        | None
    ) = None
    turn: Count = 0
    undone: Figures = []


class Cut(Part):
    """A split that pruning weighed. worth is its alpha, or in xgboost its gain."""

    address: str
    worth: Figure
    made: bool


class Raising(Part):
    """C4.5's third choice at a node: its heaviest branch, counting from 1, in place of its split.

    weights and mistakes are those of the branch's leaves, with all the node's rows sent down it.
    errors is their estimate. A branch that is raised is pruned again.
    """

    split: Split
    branch: Ordinal
    weights: Figures
    mistakes: Figures
    errors: Figure
    made: bool = False
    again: list["Comparison"] = []


class Comparison(Part):
    """A node's estimated errors as a leaf, and as a subtree unless it never was one."""

    address: str
    as_leaf: Figure
    as_subtree: Figure | None = None
    made: bool = False
    raising: Raising | None = None


class Trial(Part):
    """The subtree that is best from alpha up, cross-validated. errors has each fold's total."""

    alpha: Figure
    errors: Figures
    error: Figure
    standard_error: Figure


class Tree(Part, kw_only=True):
    """Nodes in preorder, and what they learnt from, with a figure for each training row.

    Without residuals it learnt the target, and without weights every row has weight 1.
    Targets that are closer than noise differ only by floating-point error.
    """

    residuals: Figures | None = None
    hessians: Figures | None = None
    weights: Figures | None = None
    noise: Annotated[float, Meta(ge=0)]
    nodes: list[Node]
    nodes_before_pruning: list[Node] | None = None
    cuts: list[Cut] = []
    comparisons: list[Comparison] = []
    trials: list[Trial] = []
    price: Figure | None = None


class Round(Part, tag_field="kind"):
    """Each family's module in `families` has a subclass, whose tag is the round's kind."""


class TreeRound(Round, tag="tree"):
    """The one round of a single tree."""

    trees: list[Tree]


class Replaced(Part):
    """What was computed where a given value took its place. Only an address means: nothing."""

    address: str
    number: Figure | None = None
    split: Split | None = None
    features: list[str] | None = None
    rows: list[Ordinal] | None = None
    class_: str | None = field(default=None, name="class")


class Results(Part):
    """What follows from the steps. Predictions are numbers or the names of classes."""

    scores: dict[str, Figure]
    feature_importances: dict[str, Figure]
    predictions: list[float | str | Logarithm]
    test_predictions: list[float | str | Logarithm] | None = None
    new_predictions: list[float | str | Logarithm] | None = None


class Heading(Part, kw_only=True):
    """A saved trace. Rows, rounds and candidates count from 1. A run with no table has no data.

    In exact arithmetic a figure is a fraction such as "485/3", and a JSON number is approximate.
    library names the one whose fitted model was followed. init has a start for each tree of a
    round. rejected_round is a learner of AdaBoost that was no better than chance.
    """

    format_version: Literal[1]
    algorithm: str
    library: Literal["sklearn", "sklearn-1.6", "xgboost"] | None = None
    settings: dict[str, Any]
    data: Data | None = None
    new_rows: Table | None = None
    candidates_listed: Literal["all", "winners_and_ties"]
