"""Choosing an amount of smoothing from risks on a grid."""

import numpy as np

from rootunroot.core.arrays import Floats


def least_risk(log_amounts: Floats, risk: Floats) -> float:
    """The best of equally spaced log amounts, refined by a parabola through its neighbours."""
    best = int(np.argmin(risk))
    log_amount = log_amounts[best]
    if 0 < best < len(risk) - 1:
        left, middle, right = risk[best - 1 : best + 2]
        shift = (left - right) / (2 * (left - 2 * middle + right))
        log_amount += shift * (log_amounts[1] - log_amounts[0])
    return float(np.exp(log_amount))
