"""Points reduced to far fewer weighted ones, so that a fit's cost does not grow with n."""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from rootunroot.core.arrays import Floats, Ints
from rootunroot.core.binning.passes import in_threads, scattered_indices

MOST_EXACT_POINTS = 6000

_CELLS_PER_WIDTH = 384
_MOST_CELLS = 1 << 19
_CHUNK = 1 << 15
_THIN_PER_WIDTH = 2500  # Below this many points, one on the wrong side of a kernel's edge shows.


@dataclass(frozen=True, eq=False)
class Points:
    """In order of x. One may stand for several: `weight` is their sum, and `y` their mean."""

    x: Floats
    y: Floats
    weight: Floats
    square: Floats
    """The sum of their squared weights."""

    def __len__(self) -> int:
        return len(self.x)

    def times(self, factors: Floats) -> "Points":
        return Points(self.x, self.y, self.weight * factors, self.square * factors**2)

    def cell_starts(self, width: float) -> Ints:
        cells = np.floor((self.x - self.x[len(self) // 2]) * (1 / width))
        return np.flatnonzero(np.concatenate([[True], cells[1:] != cells[:-1]]))

    def paired(self, width: float) -> "Points":
        """Two points for each cell, with its weight, means, spread in x and covariance.

        For a smooth kernel the error is of third order in the width, and none for a lone point.
        """
        starts = self.cell_starts(width)
        sizes = np.concatenate([starts[1:], [len(self)]]) - starts
        offset = self.x - np.repeat(self.x[starts], sizes)
        moment = self.weight * offset
        terms = (
            self.weight,
            moment,
            self.weight * self.y,
            moment * offset,
            moment * self.y,
            self.square,
        )
        weight, sum_x, sum_y, sum_xx, sum_xy, square = (np.add.reduceat(t, starts) for t in terms)
        x, y = sum_x / weight, sum_y / weight
        spread = np.sqrt(np.maximum(sum_xx / weight - x * x, 0))
        spread[spread < 1e-6 * width] = 0
        rise = (sum_xy / weight - x * y) / np.where(spread > 0, spread, np.inf)
        sides = np.array([-1.0, 1.0])
        xs, ys = (
            ((mid[:, None] + sides * step[:, None]).ravel())
            for mid, step in ((x + self.x[starts], spread), (y, rise))
        )
        order = np.argsort(xs, kind="stable")
        return Points(
            xs[order], ys[order], np.repeat(weight / 2, 2)[order], np.repeat(square / 2, 2)[order]
        )


@dataclass(frozen=True, eq=False)
class Sample:
    """Finite points in any order, with their own positive weights if they have any."""

    x: Floats
    y: Floats
    weights: Floats | None
    least: float
    greatest: float

    def __len__(self) -> int:
        return len(self.x)

    @cached_property
    def glimpse(self) -> Floats:
        """Sorted x: all of it, or a fixed random sample."""
        few = len(self) <= MOST_EXACT_POINTS
        return np.sort(self.x if few else self.x[scattered_indices(len(self))])

    def quantile(self, share: float) -> float:
        return float(self.glimpse[round(share * (len(self.glimpse) - 1))])

    def subset(self, kept: np.ndarray | slice) -> Points:
        weights = np.ones(len(self.x[kept])) if self.weights is None else self.weights[kept]
        order = np.argsort(self.x[kept], kind="stable")
        return Points(self.x[kept][order], self.y[kept][order], weights[order], weights[order] ** 2)

    def grouped(self, width: float, sharp_edges: bool) -> Points:
        """Dense stretches in cells far finer than `width`, and all other points as they are."""
        step = width / _CELLS_PER_WIDTH
        low, high = self.least, self.greatest
        if (high - low) / step > min(_MOST_CELLS, 2 * len(self)):
            low, high = self.quantile(0.002), self.quantile(0.998)
        if len(self) <= MOST_EXACT_POINTS or (high - low) / step > _MOST_CELLS:
            return self.subset(slice(None))
        cells = Cells(self, low, step, int((high - low) / step) + 1)
        weight, total = cells.sums(self.y)
        x = cells.centers
        if sharp_edges:  # Tied x must land on the right side of the edge together.
            x = x + cells.sums(self.x - x[cells.index])[1] / np.maximum(weight, 1e-300)
        square = weight if self.weights is None else cells.sums(self.weights)[1]

        is_exact = np.zeros(len(x), dtype=bool)
        is_exact[[0, -1]] = True
        if sharp_edges:
            counts = np.add.reduceat(
                np.bincount(cells.index, minlength=len(x)),
                np.arange(0, len(x), _CELLS_PER_WIDTH // 4),
            )
            is_exact |= np.repeat(4 * counts < _THIN_PER_WIDTH, _CELLS_PER_WIDTH // 4)[: len(x)]
        kept = np.flatnonzero((weight > 0) & ~is_exact)
        points = Points(x[kept], total[kept] / weight[kept], weight[kept], square[kept])
        if not weight[is_exact].any():
            return points
        rest = self.subset(np.flatnonzero(is_exact[cells.index]))
        merged = [
            np.concatenate(pair)
            for pair in zip(vars(points).values(), vars(rest).values(), strict=True)
        ]
        order = np.argsort(merged[0], kind="stable")
        return Points(*(values[order] for values in merged))


class Cells:
    """`count` equal cells from `low`, with one more at each end for all that lies beyond."""

    def __init__(self, sample: Sample, low: float, step: float, count: int) -> None:
        self._sample, self._step, self._count = sample, step, count + 2
        self._origin = low - step * 1.000001
        self._overflows = sample.least < low or sample.greatest >= low + step * (count - 0.001)
        self.centers: Floats = self._origin + step * np.arange(0.5, self._count)

    def _index_of(self, x: Floats) -> Ints:
        position = x - self._origin
        position *= 1 / self._step
        if self._overflows:
            np.clip(position, 0, self._count - 1, out=position)
        return position.astype(np.int64)

    @cached_property
    def index(self) -> Ints:
        return self._index_of(self._sample.x)

    def sums(self, values: Floats) -> tuple[Floats, Floats]:
        """Each cell's total weight, and its weighted sum of `values`."""
        x, weights = self._sample.x, self._sample.weights

        def of_part(part: slice) -> np.ndarray:
            # As real and imaginary parts, both sums take one scattered addition.
            size = _CHUNK if len(x) > 1_000_000 else _CHUNK // 2
            totals, pairs = np.zeros(self._count, dtype=complex), np.ones(size, dtype=complex)
            for start in range(part.start, part.stop, size):
                chunk = slice(start, min(start + size, part.stop))
                pair = pairs[: chunk.stop - start]
                if weights is None:
                    pair.imag = values[chunk]
                else:
                    pair.real, pair.imag = weights[chunk], weights[chunk] * values[chunk]
                np.add.at(totals, self._index_of(x[chunk]), pair)
            return totals

        totals = reduce(np.add, in_threads(of_part, len(x)))
        return totals.real, totals.imag
