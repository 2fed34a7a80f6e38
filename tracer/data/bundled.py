"""The tables that come with Tracer."""

import csv
import os
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from tracer.basics.errors import TracerError, did_you_mean
from tracer.basics.sentences import Sentence, _, in_english
from tracer.data.readers.layout import lay_out
from tracer.data.table import Column, Record, Table, quoted

if TYPE_CHECKING:
    import pandas as pd


class Bundled(NamedTuple):
    title: Sentence
    description: str
    credit: Sentence
    target: str


BUNDLED = {
    "co2": Bundled(
        _("the CO2 data"),
        "CO2 emissions of 6 cars, in g/km",
        _(
            "An article on gradient boosting by the University of San Diego's applied data science "
            "programme"
        ),
        "CO2",
    ),
    "sine": Bundled(
        _("the sine data"),
        "80 noisy points on a sine curve",
        _("Farhad Pourkamali's lecture notes on random forests and gradient boosting"),
        "y",
    ),
    "diabetes": Bundled(
        _("the diabetes data"),
        "Progress of diabetes in 442 patients, from 10 measurements",
        _("Efron, Hastie, Johnstone and Tibshirani, scaled as in scikit-learn"),
        "target",
    ),
    "weather": Bundled(
        _("the weather data"),
        "Whether to play, on 14 days",
        _("Quinlan's weather table, as in Mitchell, Machine Learning"),
        "Play",
    ),
    "restaurant": Bundled(
        _("the restaurant data"),
        "Whether to wait for a table, on 12 visits",
        _("Russell and Norvig, Artificial Intelligence: A Modern Approach"),
        "WillWait",
    ),
    "loan": Bundled(
        _("the loan data"),
        "Which of 10 borrowers defaulted",
        _("Tan, Steinbach, Karpatne and Kumar, Introduction to Data Mining"),
        "Defaulted",
    ),
    "rent": Bundled(
        _("the rent data"),
        "Rent of 5 flats, by floor area",
        _("Parr and Howard, How to explain gradient boosting"),
        "Rent",
    ),
    "iris": Bundled(
        _("the iris data"),
        "Species of 150 irises, from 4 measurements",
        _("Anderson's measurements, published by Fisher, as in scikit-learn"),
        "species",
    ),
}


def bundled_table(name: str) -> Table:
    if name not in BUNDLED:
        hint = did_you_mean(name, BUNDLED)
        raise TracerError(f"There is no bundled table {quoted(name)}. {hint}")
    path = os.path.join(os.path.dirname(__file__), "tables", f"{name}.csv")
    with open(path, encoding="utf-8") as file:
        records = [Record(line, cells) for line, cells in enumerate(csv.reader(file), 1)]
    return replace(lay_out(records, name), credit=in_english(BUNDLED[name].credit))


def bundled_frame(name: str) -> "pd.DataFrame":
    import pandas as pd

    columns = bundled_table(name).columns
    return pd.DataFrame({column.name: _values(column) for column in columns})


def _values(column: Column) -> list[int] | list[float] | list[str]:
    cells = column.texts()
    if all(map(str.isdigit, cells)):
        return list(map(int, cells))
    return list(map(float, cells)) if column.marks else cells
