"""Upper confidence limits on a leaf's errors (Quinlan 1993; Witten and Frank 2005, section 6.1).

N  the weight of a leaf's rows    E  that of its mistakes    c  the confidence
"""

import math
from functools import cache

from tracer.basics.arithmetic import Number


@cache
def z_score(confidence: Number) -> float:
    """The point that a normal variable exceeds with the chance c."""
    from statistics import NormalDist

    return NormalDist().inv_cdf(1 - float(confidence))


def upper_rate(rows: Number, rate: Number, confidence: Number) -> float:
    """The highest true error rate that could plausibly show as the rate f among N rows."""
    N, f, z = float(rows), float(rate), z_score(confidence)
    spread = math.sqrt(max(f / N - f * f / N, 0) + z * z / (4 * N * N))
    return (f + z * z / (2 * N) + z * spread) / (1 + z * z / N)


def observed_rate(rows: Number, errors: Number, is_corrected: bool) -> Number:
    """f. C4.5 corrects it by half a mistake."""
    return (2 * errors + is_corrected) / (2 * rows)


def normal_errors(rows: Number, errors: Number, confidence: Number) -> float:
    return (
        float(rows) * upper_rate(rows, observed_rate(rows, errors, False), confidence)
        if rows
        else 0.0
    )


def c45_errors(rows: Number, errors: Number, confidence: Number) -> float:
    """U(N, E). It is exact for E = 0, and otherwise corrects the normal limit by ½."""
    N, E = float(rows), float(errors)
    if not N:
        return 0.0
    if E < 1:
        at_none: float = N * (1 - float(confidence) ** (1 / N))
        return at_none + E * (c45_errors(N, 1, confidence) - at_none)
    return max(N, E) if E + 0.5 >= N else N * upper_rate(N, observed_rate(N, E, True), confidence)
