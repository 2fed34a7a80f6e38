"""The examples on offer, which are the recipes in examples/."""

from itertools import takewhile
from pathlib import Path

from msgspec import Struct

from web.playground.inputs import Inputs
from web.playground.recipes import inputs_of

# In the order of the list. The first is on screen while Python loads. Any other goes by its name.
_TITLES = {
    "weather_id3": "Play tennis, by ID3 (Quinlan, Mitchell)",
    "restaurant_id3": "The restaurant (Russell and Norvig)",
    "loan_cart": "Loans, by CART with pruning (Tan)",
    "tan_counts": "A table of class counts (Tan)",
    "tan_counts_given": "The same counts, with the root given (Tan)",
    "golf_j48": "Golf with a missing value, by C4.5 (Quinlan)",
    "mitchell_formula": "A Boolean formula (Mitchell)",
    "sine_tree": "A sine curve, shallow tree",
    "sine_deep_tree": "A sine curve, deep tree",
    "tan_bagging": "Ten given samples (Tan)",
    "sine_bagging": "A sine curve, 100 bagged trees",
    "loan_forest": "Loans, a forest of three",
    "sine_forest": "A sine curve, a forest of 100",
    "diabetes_forest": "Diabetes, as scikit-learn grows it",
    "diabetes_three_features": "Diabetes, three features at a node",
    "co2": "CO2 of six cars",
    "co2_article": "CO2 of six cars, starting from 175",
    "rent_absolute": "Rents, by absolute error (Parr and Howard)",
    "statquest_classification": "Who loves the film (StatQuest)",
    "sine_boosting": "A sine curve, 100 rounds",
    "sine_islr": "A sine curve, as in ISLR",
    "li_hang_adaboost": "Ten points on a line (Li Hang)",
    "co2_adaboost": "CO2 of six cars, by AdaBoost.R2",
    "statquest_xgboost": "Drug dosage (StatQuest)",
    "co2_stack": "CO2 of six cars, stacked",
    "bishop_splits": "Two stumps, from counts (Bishop)",
    "islr_vote": "Ten estimates of red (ISLR)",
    "islr_chance": "Left out of a bootstrap sample (ISLR)",
    "islr_given_tree": "A tree and its partition (ISLR)",
}


class Example(Struct, frozen=True):
    name: str
    title: str
    about: str
    inputs: Inputs


def examples_in(folder: Path) -> list[Example]:
    names = dict.fromkeys([*_TITLES, *sorted(path.stem for path in folder.glob("*.toml"))])
    return [_example(folder / f"{name}.toml") for name in names]


def _example(path: Path) -> Example:
    text = path.read_text("utf-8")
    comment = takewhile(lambda line: line.startswith("#"), text.splitlines())
    about = " ".join(line.lstrip("# ") for line in comment)
    # A sentence about a flag is for those who run the recipe with the command.
    about = ". ".join(sentence for sentence in about.split(". ") if " --" not in sentence)
    title = _TITLES.get(path.stem, path.stem.replace("_", " ").capitalize())
    return Example(path.stem, title, about and about.removesuffix(".") + ".", inputs_of(text, path))
