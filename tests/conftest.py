import numpy as np
import pytest


@pytest.fixture(autouse=True)
def steady_global_draws():
    """A model without a seed draws from numpy's own generator."""
    np.random.seed(0)
