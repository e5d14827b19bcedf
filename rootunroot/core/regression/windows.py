"""Local polynomials at any places, from the weights that each gives the points round it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import perm

import numpy as np
from numpy.polynomial.polynomial import polyval

from rootunroot.core.arrays import Floats, Ints
from rootunroot.core.numerics.kernels import KERNELS
from rootunroot.core.numerics.local import solve_moments

from .groups import MOST_EXACT_POINTS, Points

_BLOCK_CELLS = 26_000  # Arrays this small stay in the cache, and need no fresh memory.
_MOST_EXACT_CELLS = 1 << 22
_PAIRS_PER_BANDWIDTH = (3, 3, 5, 6, 6, 6)  # by degree

# Beyond these the fit would magnify the noise, or the curve's bends, too much to mean anything.
# The second of each pair holds in a gap, over half a kernel's deviation from the nearest point.
_MOST_NOISE_GAIN = (3.0, 1.3)
_MOST_ABSOLUTE_WEIGHT = (30.0, 8.0)


def _rows(values: Floats, starts: Ints, width: int) -> Floats:
    """values[start : start + width] for each start. `sliding_window_view` is slow to set up."""
    shape = (len(values) - width + 1, width)
    return np.ndarray(shape, np.float64, np.ascontiguousarray(values), strides=(8, 8))[starts]


@dataclass(frozen=True)
class Block:
    """Some places' windows. Row i is for `rows[i]`, over the points from `starts[i]` on."""

    rows: slice
    starts: Ints
    unit: Floats
    """The fit's weight on each point, for each unit of that point's own weight."""
    polynomial: Floats
    """`unit` over the kernel, in powers of the scaled distance from the nearest point."""
    nearest: Floats

    def window(self, values: Floats) -> Floats:
        return _rows(values, self.starts, self.unit.shape[1])

    def total(self, values: Floats, power: int = 1) -> Floats:
        return np.einsum(
            "ij,ij->i", self.unit if power == 1 else self.unit**power, self.window(values)
        )


class LocalFit:
    """Minimises sum K((x_i - t)/h) w_i (y_i - polynomial(x_i))^2 at each t."""

    def __init__(self, points: Points, bandwidth: float, degree: int, kernel: str) -> None:
        self.points, self.bandwidth, self.degree, self.kernel = points, bandwidth, degree, kernel

    @cached_property
    def reduced(self) -> Points:
        if self.kernel != "gaussian" or len(self.points) < 600:
            return self.points
        return self.points.paired(self.bandwidth / _PAIRS_PER_BANDWIDTH[self.degree])

    def points_for(self, places: int) -> Points:
        is_cheap = len(self.points) <= min(MOST_EXACT_POINTS, _MOST_EXACT_CELLS / max(places, 1))
        return self.points if is_cheap else self.reduced

    @property
    def _scale(self) -> float:
        return min(self.bandwidth, self.points.x[-1] - self.points.x[0]) or 1.0

    def _kernel(self, x: Floats, t: Floats | float, nearest: Floats) -> Floats:
        if self.kernel != "gaussian":
            return KERNELS[self.kernel].height((x - t) / self.bandwidth)
        # Relative to the nearest point's, so that it does not underflow in a gap.
        exponent = x - nearest
        exponent *= x + (nearest - 2 * t)
        exponent *= -0.5 / self.bandwidth**2
        return np.exp(exponent, out=exponent)

    def _windows(self, points: Points, t: Floats) -> tuple[Ints, Ints, Floats]:
        """Where each window starts and stops, and the x nearest to its place."""
        x = points.x
        above = np.minimum(np.searchsorted(x, t), len(x) - 1)
        below = np.maximum(above - 1, 0)
        nearest = np.where(t - x[below] < x[above] - t, x[below], x[above])
        reach: Floats | float = self.bandwidth * (1 + 1e-9)
        if self.kernel == "gaussian":
            # Round a lone point the polynomial leans on far ones, however little they weigh.
            distinct = x[np.concatenate([[True], x[1:] != x[:-1]])]
            around = np.searchsorted(distinct, t)[:, None] + np.arange(
                -self.degree - 1, self.degree + 1
            )
            distance = np.abs(distinct.take(around, mode="clip") - t[:, None])
            distance[(around < 0) | (around >= len(distinct))] = np.inf
            # Go out until all the other points together would hardly count beside the nearest.
            outweighed = np.log(
                points.weight.sum() / np.minimum(points.weight[above], points.weight[below])
            )
            margin = 22 if points is self.points else 8 + 2 * self.degree
            tail = self.bandwidth * np.sqrt(2 * (outweighed + margin))
            reach = np.hypot(np.sort(distance, axis=1)[:, self.degree], tail)
        return np.searchsorted(x, t - reach), np.searchsorted(x, t + reach, side="right"), nearest

    def blocks(
        self, t: Floats, derivative: int = 0, points: Points | None = None
    ) -> Iterator[Block]:
        """`t` must be finite. Where the data cannot support a fit, `unit` is NaN."""
        points = self.points_for(len(t)) if points is None else points
        starts, stops, nearest = self._windows(points, t)
        cost, first = np.cumsum(np.maximum(stops - starts, 8)), 0
        while first < len(t):
            last = max(int(np.searchsorted(cost, cost[first] + _BLOCK_CELLS)), first + 1)
            width = max(int((stops - starts)[first:last].max()), 1)
            rows = slice(first, min(last, first + 1 + 8 * _BLOCK_CELLS // width))
            yield self._block(
                points,
                rows,
                np.minimum(starts[rows], len(points) - width),
                width,
                t[rows],
                nearest[rows],
                derivative,
            )
            first = rows.stop

    def _block(
        self,
        points: Points,
        rows: slice,
        starts: Ints,
        width: int,
        t: Floats,
        nearest: Floats,
        derivative: int,
    ) -> Block:
        x, weight = _rows(points.x, starts, width), _rows(points.weight, starts, width)
        # Powers are taken about the nearest point, which keeps tiny weights on the others exact.
        scale = self._scale
        v, here = (x - nearest[:, None]) / scale, (t - nearest) / scale
        kernel = self._kernel(x, t[:, None], nearest[:, None])
        term, moments = kernel * weight, []
        for power in range(2 * self.degree + 1):
            moments.append(term.sum(axis=1))
            term = term * v if power < 2 * self.degree else term
        target = [
            perm(j, derivative) * here ** max(j - derivative, 0) for j in range(self.degree + 1)
        ]
        stacked = np.array(moments)
        least_pivots = np.maximum(1e-11 * stacked[::2], 1e-80 * stacked[0])
        coefficients, is_short = solve_moments(stacked, np.array(target), least_pivots)

        unit = np.broadcast_to(coefficients[-1][:, None], v.shape)
        for coefficient in coefficients[-2::-1]:
            unit = unit * v + coefficient[:, None]
        unit = unit * kernel
        gain = np.sqrt(np.einsum("ij,ij,ij->i", unit, unit, _rows(points.square, starts, width)))
        absolute = np.einsum("ij,ij->i", np.abs(unit), weight)
        in_gap = (np.abs(t - nearest) > self.bandwidth * KERNELS[self.kernel].deviation / 2) * 1
        slack = (
            10.0 * max(1, scale / self.bandwidth / KERNELS[self.kernel].deviation)
        ) ** derivative
        is_wild = gain > slack * np.take(_MOST_NOISE_GAIN, in_gap)
        is_wild |= absolute > slack * np.take(_MOST_ABSOLUTE_WEIGHT, in_gap)
        # With too few points for the degree, the fit is still determined at the points themselves.
        is_gap = is_wild | (is_short & ((here != 0) | (derivative > 0)))
        factor = np.where(is_gap, np.nan, scale**-derivative)
        return Block(rows, starts, unit * factor[:, None], coefficients * factor, nearest)

    def _unit_at(self, block: Block, t: Floats | float, x: Floats) -> Floats:
        heights = polyval((x - block.nearest) / self._scale, block.polynomial, tensor=False)
        return heights * self._kernel(x, t, block.nearest)

    def unit_weights(self, t: float, x: Floats, derivative: int) -> Floats:
        """The fit at `t` gives a point at each `x` this much for each unit of its own weight."""
        return self._unit_at(next(self.blocks(np.array([t]), derivative)), t, x)

    def predict(self, t: Floats, derivative: int = 0) -> Floats:
        values, points = np.empty(len(t)), self.points_for(len(t))
        weighted = points.weight * points.y
        for block in self.blocks(t, derivative, points):
            values[block.rows] = block.total(weighted)
        return values

    def nodes(self) -> Floats:
        """Places among the points at which to fit, close enough to interpolate between."""
        x = self.points.x
        if len(x) ** 2 <= _MOST_EXACT_CELLS:
            return np.unique(x)
        starts = self.points.cell_starts(self.bandwidth / 16)
        return np.unique(x[np.concatenate([starts, starts - 1])])

    def at_own_places(self, nodes: Floats) -> tuple[Floats, Floats, Floats]:
        """The fit, the leverage per unit of a point's weight, and the sum of squared weights."""
        fit, leverage, squares = np.empty((3, len(nodes)))
        points = self.points_for(len(nodes))
        weighted = points.weight * points.y
        for block in self.blocks(nodes, 0, points):
            fit[block.rows], squares[block.rows] = (
                block.total(weighted),
                block.total(points.square, 2),
            )
            leverage[block.rows] = self._unit_at(block, nodes[block.rows], nodes[block.rows])
        return fit, leverage, squares


def kernel_sums(points: Points, values: Floats, t: Floats, bandwidth: float) -> Floats:
    """sum_i exp(-(x_i - t)^2 / 2 h^2) values_i."""
    x, sums = points.x, np.empty(len(t))
    starts, stops = np.searchsorted(x, t - 7 * bandwidth), np.searchsorted(x, t + 7 * bandwidth)
    width = max(int((stops - starts).max()), 1)
    starts = np.minimum(starts, len(x) - width)
    for first in range(0, len(t), step := 1 + _BLOCK_CELLS // width):
        rows = slice(first, first + step)
        near, own = (_rows(v, starts[rows], width) for v in (x, values))
        sums[rows] = np.einsum(
            "ij,ij->i", np.exp(-(((near - t[rows, None]) / bandwidth) ** 2) / 2), own
        )
    return sums
