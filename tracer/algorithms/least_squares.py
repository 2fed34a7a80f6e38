"""Fitting y ≈ β₀ + β₁ z₁ + … + βₘ zₘ by least squares, through the normal equations.

In deviations from the means, β₀ drops out and the equations are S β = s:

S  for each pair of columns, the sum of the products of their deviations
s  the same, for each column with y
"""

import numpy as np

from tracer.basics.arithmetic import Array
from tracer.engine.families.regression import Regression


def least_squares(Z: Array, y: Array, w: Array, record: Regression) -> None:
    """Z has a line for each column of the table, and w has the rows' weights."""
    z_means, y_mean = record.means(Z @ w / w.sum(), y @ w / w.sum())
    deviations = Z - z_means[:, None]
    S, s = record.sums((deviations * w) @ deviations.T, (deviations * w) @ (y - y_mean))
    beta = solve(np.column_stack([S, s]), record)
    record.intercept(y_mean - beta @ z_means)


def solve(A: Array, record: Regression) -> Array:
    """Gaussian elimination, and then substitution from the last equation back.

    A column that those before it already explain has nothing left on the diagonal. It is
    collinear with them, and its β is 0.
    """
    M, kept = len(A), []
    for j in range(M):
        if record.has_anything_left(j, A[j, j]):
            kept.append(j)
            A[j + 1 :] -= np.outer(A[j + 1 :, j] / A[j, j], A[j])
    record.triangle(A, kept)

    beta = 0 * A[:, M]
    for j in reversed(range(M)):
        rest = A[j, j + 1 : M] @ beta[j + 1 :]
        beta[j] = record.coefficient(j, (A[j, M] - rest) / A[j, j] if j in kept else 0)
    return beta
