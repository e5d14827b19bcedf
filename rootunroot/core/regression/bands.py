"""Bands for a local polynomial whose noise may vary with x."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import ndtr, stdtrit

from rootunroot.core.arrays import Floats, runs
from rootunroot.core.inference.bands import tube_multiplier

from .groups import Points, Sample
from .windows import LocalFit, kernel_sums

_PRIOR_POINTS = 3.0  # Where points are few, the variance leans on the overall one.
_NOISE_WIDTHS = 1.5


@dataclass(frozen=True)
class Noise:
    """The variance at some x, and the degrees of freedom behind each."""

    x: Floats
    variance: Floats
    freedom: Floats

    @classmethod
    def of(
        cls, sample: Sample, residuals: Floats, freedom: Floats, nodes: Floats, deviation: float
    ) -> "Noise":
        """A kernel average of squared residuals, each over its expected share of the variance."""
        known = np.isfinite(residuals) & (freedom > 1e-6)
        if not known.any():
            return cls(nodes, np.full(len(nodes), np.nan), np.ones(len(nodes)))
        shares = replace(
            sample,
            x=sample.x[known],
            y=residuals[known] ** 2 / freedom[known],
            weights=freedom[known],
        )
        width = min(
            _NOISE_WIDTHS * deviation, (sample.quantile(0.9) - sample.quantile(0.1)) / 8 or np.inf
        )
        points = shares.grouped(16 * width, sharp_edges=False).paired(width / 4)
        squares, count = (
            kernel_sums(points, v, nodes, width) for v in (points.weight * points.y, points.weight)
        )
        overall = points.weight @ points.y / points.weight.sum()
        variance = (squares + _PRIOR_POINTS * overall) / (count + _PRIOR_POINTS)
        return cls(
            nodes,
            variance,
            np.minimum(np.sqrt(2) * count + _PRIOR_POINTS, max(points.weight.sum(), 1)),
        )


def half_width(
    fit: LocalFit, noise: Noise, t: Floats, level: float, derivative: int, simultaneous: bool
) -> Floats:
    """For a simultaneous band, `t` must be in order and close together."""
    points: Points = fit.reduced
    deviation = np.sqrt(points.square * np.interp(points.x, noise.x, noise.variance))
    pieces = []
    for block in fit.blocks(t, derivative, points):
        rows, width = block.unit.shape
        columns = block.starts[:, None] + np.arange(width)
        parts = (
            (block.unit * block.window(deviation)).ravel(),
            columns.ravel(),
            width * np.arange(rows + 1),
        )
        pieces.append(csr_array(parts, shape=(rows, len(points))))
    weights = vstack(pieces, format="csr")
    error = np.sqrt(weights.power(2).sum(axis=1))
    chance = (1 + level) / 2
    if simultaneous:
        joined = error[1:] * error[:-1] > 0
        correlation = (
            weights[1:].multiply(weights[:-1]).sum(axis=1)[joined]
            / (error[1:] * error[:-1])[joined]
        )
        length = np.arccos(np.clip(correlation, -1, 1)).sum()
        chance = ndtr(tube_multiplier(level, length, max(1, len(runs(error > 0)))))
    return stdtrit(np.interp(t, noise.x, noise.freedom), chance) * error
