"""The books and courses to choose from. Each is some settings, as docs/books.md gives them."""

from msgspec import Struct


class Book(Struct, frozen=True):
    title: str
    algorithms: tuple[str, ...]
    settings: dict[str, str]


_TREE = ("tree",)
_PLAIN_TREES = ("tree", "bagging", "forest")

BOOKS = (
    Book("ID3: Mitchell, Russell and Norvig", _PLAIN_TREES, {"preset": "id3"}),
    Book("C4.5, as textbooks shorten it", _PLAIN_TREES, {"preset": "c45"}),
    Book("C4.5 in full: Weka's J48", _TREE, {"preset": "j48"}),
    Book("CART: Breiman, Tan and others", _PLAIN_TREES, {"category_split": "subsets"}),
    Book(
        "Regression by standard deviation",
        _TREE,
        {"criterion": "std", "category_split": "multiway"},
    ),
    Book("James and others (ISLR)", (*_PLAIN_TREES, "boost"), {"preset": "islr"}),
    Book("Li Hang", ("adaboost",), {"notation": "model=f\nlearner=G\nerror=e"}),
    Book("Hastie and others (AdaBoost.M1)", ("adaboost",), {"halve_alpha": "false"}),
    Book("MIT 6.034", ("adaboost",), {"arithmetic": "exact", "stop_at_zero_error": "true"}),
    Book("Friedman; Parr and Howard", ("boost",), {"learning_rate": "1", "max_depth": "1"}),
    Book("StatQuest", ("boost",), {"arithmetic": "hand", "digits": "1"}),
    Book("StatQuest", ("xgboost",), {"init": "0.5"}),
    Book("Chen and Guestrin", ("xgboost",), {"halve_gain": "true"}),
    Book("scikit-learn", (*_PLAIN_TREES, "boost", "adaboost"), {"preset": "sklearn"}),
)
