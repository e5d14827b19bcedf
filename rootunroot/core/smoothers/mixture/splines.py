"""Penalised splines whose stiffness may vary along the axis.

A P-spline (Eilers and Marx, 1996) is a sum of cubic B-splines with a penalty on the third
differences of their coefficients. Here each difference has its own penalty. A Fellner-Schall step
(Wood and Fasiolo, 2017) sets it to the degrees of freedom that nearby differences use, over their
sum of squares. So the spline stiffens where the curve is calm and loosens at its peaks.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from scipy.linalg.lapack import dpbtrf, dpbtrs

from rootunroot.core.arrays import Floats
from rootunroot.core.density.roots import unroot_exact
from rootunroot.core.numerics.banded import SparseRows, band_of_inverse

from .binned import ROOT_NOISE, BinnedSample, MemberFit

# The four B-splines that overlap an interval, as polynomials in the place within it.
_CUBIC = np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6
_THIRD_DIFFERENCE = np.array([1.0, -3.0, 3.0, -1.0])
_ORDER = 3

_COEFFICIENTS_PER_DF = 4  # Of the pilot's: room to loosen well beyond it.
_SIZE_STEP = 8  # Sizes are multiples of this, so that few bases need to be kept.
_FEWEST_COEFFICIENTS = 32
_MOST_COEFFICIENTS = 384

_WINDOW_REACH = 6  # In standard deviations. A peak's squares are so large that far tails matter.
_OVERRELAXATION = 1.5  # Plain steps fall short, so each is raised to this power.
_LARGEST_STEP = 30  # A penalty changes by at most this factor in one round.
# These keep the system well conditioned.
_LEAST_PENALTY = 1e-3
_MOST_PENALTY = 1e9  # Over the information on one coefficient.
_LEAST_DF_USED = 1e-7
_LEAST_WEIGHT = 1e-4  # As a share of the mean rate, up to an ample one.
_AMPLE_RATE = 10
_TINY = 1e-30


@lru_cache(maxsize=16)
def _basis(bins: int, size: int) -> SparseRows:
    interval, within = np.divmod((np.arange(bins) + 0.5) / bins * (size - 3), 1)
    columns = interval.astype(np.int64)[:, None] + np.arange(4)
    return SparseRows(columns, np.vander(within, 4, increasing=True) @ _CUBIC, size, reach=3)


@lru_cache(maxsize=16)
def _differences(size: int) -> SparseRows:
    columns = np.arange(size - _ORDER)[:, None] + np.arange(_ORDER + 1)
    return SparseRows(columns, np.tile(_THIRD_DIFFERENCE, (size - _ORDER, 1)), size, reach=3)


@dataclass(frozen=True, kw_only=True)
class PSpline:
    """A P-spline with penalties found by Fellner-Schall steps.

    Attributes:
        scale: What the spline stands for: the log of the rate, fitted by Poisson's likelihood, or
            the roots, fitted by least squares.
        nearby: The standard deviation of the window that sets each penalty, as a share of the
            axis.
        rounds: How many steps are taken. Stopping early keeps the penalty from chasing noise.
    """

    scale: Literal["log", "root"]
    nearby: float
    rounds: int

    def fit(self, sample: BinnedSample) -> MemberFit | None:
        """None if the first system cannot be solved."""
        on_logs = self.scale == "log"
        wanted_size = _SIZE_STEP * round(_COEFFICIENTS_PER_DF * sample.pilot_df / _SIZE_STEP)
        size = min(max(wanted_size, _FEWEST_COEFFICIENTS), len(sample) // 2, _MOST_COEFFICIENTS)
        basis = _basis(len(sample), size)
        differences = _differences(size)
        pool = self._pooling(size)

        # Start as stiff as the pilot: a penalty p smooths over (p / information)^(1/6) knots.
        information = (sample.mean_rate if on_logs else 1 / ROOT_NOISE) * len(sample) / size
        width = size / (np.pi * max(sample.pilot_df, _ORDER))
        penalty = np.full(size - _ORDER, information * min(width ** (2 * _ORDER), _MOST_PENALTY))

        curve = sample.log_start
        weights = sample.exposure / ROOT_NOISE
        if not on_logs:
            gram = basis.gram(weights)
            right = basis.transposed @ (weights * sample.roots)
        solved = None
        for _ in range(self.rounds):
            if on_logs:
                expected = np.exp(curve) * sample.exposure
                weights = np.maximum(expected, _LEAST_WEIGHT * min(sample.mean_rate, _AMPLE_RATE))
                gram = basis.gram(weights)
                right = basis.transposed @ (weights * curve + sample.counts - expected)
            cholesky, failed = dpbtrf(gram + differences.gram(penalty), lower=1)
            if failed:
                break
            coefficients, _ = dpbtrs(cholesky, right, lower=1)
            proposed = basis.matrix @ coefficients
            curve = sample.step_toward(curve, proposed) if on_logs else proposed
            covariance = band_of_inverse(cholesky)
            solved = covariance, weights

            used = np.maximum(1 - penalty * differences.quadratic_forms(covariance), _LEAST_DF_USED)
            squares = np.correlate(coefficients, _THIRD_DIFFERENCE) ** 2
            change = (pool(used) / ((pool(squares) + _TINY) * penalty)) ** _OVERRELAXATION
            penalty *= np.minimum(np.maximum(change, 1 / _LARGEST_STEP), _LARGEST_STEP)
            penalty = np.minimum(np.maximum(penalty, _LEAST_PENALTY), _MOST_PENALTY * information)
        if solved is None:
            return None
        covariance, weights = solved
        rate = np.exp(curve) if on_logs else unroot_exact(curve)
        return MemberFit(rate, basis.quadratic_forms(covariance) * weights)

    def _pooling(self, size: int) -> Callable[[Floats], Floats]:
        """A function that sums the values near each difference."""
        deviation = self.nearby * size
        reach = int(_WINDOW_REACH * deviation) + 1
        window = np.exp(-((np.arange(-reach, reach + 1) / deviation) ** 2) / 2)
        return lambda values: np.correlate(values, window, "full")[reach:-reach]
