"""P-splines of the log rate or of the roots, whose penalty may vary along the axis."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import comb

import numpy as np
from scipy.linalg.lapack import dpbtrf, dpbtrs

from rootunroot.core.arrays import Floats
from rootunroot.core.density.roots import unroot_exact
from rootunroot.core.numerics.banded import SparseRows, band_of_inverse

from .binned import BinnedSample, MemberFit

_CUBIC = np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6
_LARGEST_STEP = 30  # A penalty changes by at most this factor in one round.


@lru_cache(maxsize=16)
def _basis(bins: int, size: int) -> SparseRows:
    interval, within = np.divmod((np.arange(bins) + 0.5) / bins * (size - 3), 1)
    columns = interval.astype(np.int64)[:, None] + np.arange(4)
    return SparseRows(columns, np.vander(within, 4, increasing=True) @ _CUBIC, size, reach=3)


@lru_cache(maxsize=16)
def _differences(size: int, order: int) -> SparseRows:
    signed = [(-1.0) ** k * comb(order, k) for k in range(order + 1)]
    columns = np.arange(size - order)[:, None] + np.arange(order + 1)
    return SparseRows(columns, np.tile(signed, (size - order, 1)), size, reach=3)


@dataclass(frozen=True)
class PSpline:
    """Each difference of the coefficients has its own penalty, found by Fellner-Schall steps.

    A step sets it to the degrees of freedom that nearby differences use over their sum of squares.
    """

    on_logs: bool
    order: int
    nearby: float | None
    """The width of "nearby", as a share of the axis. None makes the penalty the same throughout."""
    rounds: int
    fine: bool = False
    """A coefficient for every bin, to follow cusps and narrow spikes."""

    def __call__(self, problem: BinnedSample) -> MemberFit | None:
        bins, pilot_df = len(problem), problem.pilot.leverage.sum()
        size = (
            min(bins, 512) if self.fine else min(max(8 * round(pilot_df / 2), 32), bins // 2, 384)
        )
        basis, differences = _basis(bins, size), _differences(size, self.order)
        information = (problem.mean_rate if self.on_logs else 4) * bins / size
        width = size / (np.pi * max(pilot_df, 3))
        penalty = np.full(size - self.order, information * min(width ** (2 * self.order), 1e9))
        pool = self._pooling(size)

        curve, weights = problem.log_start, 4 * problem.exposure
        gram, right = basis.gram(weights), basis.transposed @ (weights * problem.roots)
        solved = None
        for _ in range(self.rounds):
            if self.on_logs:
                expected = np.exp(curve) * problem.exposure
                # The floor keeps the system well conditioned where the rate heads for zero.
                weights = np.maximum(expected, 1e-4 * min(problem.mean_rate, 10))
                gram = basis.gram(weights)
                right = basis.transposed @ (weights * curve + problem.counts - expected)
            cholesky, failed = dpbtrf(gram + differences.gram(penalty), lower=1)
            if failed:
                break
            coefficients, _ = dpbtrs(cholesky, right, lower=1)
            proposed = basis.matrix @ coefficients
            curve = problem.step_toward(curve, proposed) if self.on_logs else proposed
            covariance = band_of_inverse(cholesky)
            solved = covariance, weights

            used = np.clip(1 - penalty * differences.quadratic_forms(covariance), 1e-7, 1)
            wanted = pool(used) / (pool((differences.matrix @ coefficients) ** 2) + 1e-30)
            wanted = np.clip(wanted, penalty / _LARGEST_STEP, penalty * _LARGEST_STEP)
            penalty = np.clip(wanted, 1e-3, 1e9 * information)
        if solved is None:
            return None
        rate = np.exp(curve) if self.on_logs else unroot_exact(curve)
        return MemberFit(rate, basis.quadratic_forms(solved[0]) * solved[1])

    def _pooling(self, size: int) -> Callable[[Floats], Floats | float]:
        if self.nearby is None:
            return np.sum
        deviation = self.nearby * size
        reach = int(6 * deviation) + 1
        window = np.exp(-((np.arange(-reach, reach + 1) / deviation) ** 2) / 2)
        return lambda values: np.convolve(values, window)[reach:-reach]
