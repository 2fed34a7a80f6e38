import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor

import tracer


def test_a_model_of_dummy_columns_predicts_from_the_same_frame():
    cars = tracer.dataset("co2")
    y, X = cars.pop("CO2"), pd.get_dummies(cars)
    model = DecisionTreeRegressor(random_state=0).fit(X, y)
    assert tracer.explain(model, X, y).predict(X) == pytest.approx(model.predict(X))
