"""Sample weights, recast as counts with exposure so that every smoother and band can take them.

A bin's sum of weights S has the variance of their sum of squares Q. With m = Q / S, the effective
count S / m has a variance equal to its mean, as a Poisson count has (Kish, 1965). Over an exposure
of 1 / m, its rate is S again.
"""

import numpy as np
from numpy.typing import ArrayLike

from rootunroot.core.arrays import Floats, as_floats
from rootunroot.errors import InputError

# m may change along x, but is noisy. It is taken from n ** this many points on each side of a bin.
_NEIGHBOURS_EXPONENT = 2 / 3

# Sums of weights are differences of running totals, in which smaller shares are lost to rounding.
_LEAST_RELATIVE_WEIGHT = 1e-4


def weighted_points(x: Floats, sample_weight: ArrayLike | None) -> tuple[Floats, Floats | None]:
    """The points that have any weight, and their weights with a mean of 1; None if all equal."""
    if sample_weight is None:
        return x, None
    weights = as_floats("sample_weight", sample_weight)
    if weights.size != len(x) or weights.size not in (1, *weights.shape):
        raise InputError(
            f"sample_weight must hold one number for each of the {len(x):,} points; "
            f"its shape is {weights.shape}.",
            "sample_weight",
        )
    weights = weights.reshape(-1)
    if unusable := np.count_nonzero(~np.isfinite(weights) | (weights < 0)):
        raise InputError(
            f"sample_weight has {unusable:,} negative, missing or infinite values. "
            "Give 0 to leave a point out.",
            "sample_weight",
        )
    kept = weights > 0
    if not kept.any():
        raise InputError("sample_weight is zero for every point.", "sample_weight")
    relative = weights[kept] / weights.max()
    return x[kept], None if relative.min() == 1 else relative / relative.mean()


def effective_size(weights: Floats) -> float:
    """How many equally weighted points would give a mean as precise: (sum w)^2 / sum w^2."""
    return float(weights.sum() ** 2 / (weights @ weights))


def effective_counts(counts: Floats, sums: Floats, squares: Floats) -> tuple[Floats, Floats]:
    """Each bin's effective count and exposure, from its count and its sums of w and of w^2."""
    ranks = np.append(0, np.cumsum(counts))
    reach = ranks[-1] ** _NEIGHBOURS_EXPONENT

    def nearby(totals: Floats) -> Floats:
        running = np.append(0, np.cumsum(totals))
        above = np.interp(ranks[1:] + reach, ranks, running)
        return above - np.interp(ranks[:-1] - reach, ranks, running)

    typical_weight = nearby(squares) / np.maximum(nearby(sums), _LEAST_RELATIVE_WEIGHT)
    exposure = 1 / np.maximum(typical_weight, _LEAST_RELATIVE_WEIGHT)
    return sums * exposure, exposure
