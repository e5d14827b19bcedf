"""From one root a bin to a continuous curve in the data's units."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from rootunroot.core.arrays import Floats
from rootunroot.errors import InputError

from .scatter import Scatter

_FEWEST_SEGMENTS = 512


@cache
def _cubic_weights(parts: int) -> Floats:
    """Catmull-Rom weights of four neighbours at `parts` places between the middle two."""
    powers = np.vander(np.arange(parts) / parts, 4, increasing=True)
    basis = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
    return (powers @ basis).T


class Grid:
    """Points that hold every bin's edges and centre, close enough to join with straight lines."""

    def __init__(self, scatter: Scatter) -> None:
        self._scatter = scatter
        self.parts = 2 * -(-_FEWEST_SEGMENTS // (2 * len(scatter)))
        self.x = scatter.data.axis.edges(len(scatter) * self.parts)
        self.has_gaps = scatter.size < len(scatter)

    def interpolate(self, values: Floats) -> Floats:
        """One value a bin, carried to the grid by cubic interpolation."""
        size, periodic = len(values), self._scatter.periodic
        if self.has_gaps:
            known = np.flatnonzero(self._scatter.observed)
            period = size if periodic else None
            values = np.interp(np.arange(size), known, values[known], period=period)
        if periodic:
            before, after = values[-2:], values[:2]
        else:
            before, after = 2 * values[0] - values[2:0:-1], 2 * values[-1] - values[-2:-4:-1]
        padded = np.concatenate([before, values, after])
        neighbours = np.array([padded[:-3], padded[1:-2], padded[2:-1], padded[3:]])
        fine = (neighbours.T @ _cubic_weights(self.parts)).ravel()
        return fine[self.parts // 2 :][: len(self.x)]

    def per_unit(self, counts: Floats) -> Floats:
        """Counts a bin, on the grid, as counts per unit of x."""
        return counts * (self._scatter.data.axis.jacobian(self.x) / self._scatter.step)

    def areas(self, heights: Floats) -> Floats:
        """The area under each segment, had it been observed."""
        return (heights[1:] + heights[:-1]) * (self.x[1:] - self.x[:-1]) / 2

    def segment_of(self, t: Floats) -> np.ndarray:
        return np.clip(np.searchsorted(self.x, t, side="right") - 1, 0, len(self.x) - 2)

    def evaluate(self, heights: Floats, t: Floats, in_gaps: float) -> Floats:
        values = np.interp(t, self.x, heights, left=0.0, right=0.0)
        if not self.has_gaps:
            return values
        absent = ~self._scatter.observed[self.segment_of(t) // self.parts]
        return np.where(absent & (t >= self.x[0]) & (t <= self.x[-1]), in_gaps, values)


class Curve:
    """Fitted roots, unrooted and scaled: to integrate to 1, or to account for every arrival."""

    def __init__(
        self, scatter: Scatter, grid: Grid, fitted: Floats, unroot: Callable[[Floats], Floats]
    ) -> None:
        self._grid, self._unroot = grid, unroot
        self.heights = self.unrooted(fitted)
        self._areas = grid.areas(self.heights)
        if grid.has_gaps:
            self._areas *= np.repeat(scatter.observed, grid.parts)
        area = float(self._areas.sum())
        if not area > 0:
            raise InputError(
                "The fitted roots are nowhere above an empty bin's, so they give no density. "
                "Use less smoothing, fewer bins or weaker design weights."
            )
        if scatter.evenly_exposed:
            expected = area * scatter.mean_exposure
        else:
            expected = float(self._areas @ np.repeat(scatter.data.exposure, grid.parts))
        self.factors = {"density": 1 / area, "rate": scatter.total / expected}

    def unrooted(self, roots: Floats) -> Floats:
        return self._grid.per_unit(self._unroot(self._grid.interpolate(roots)))

    @cached_property
    def _area_below(self) -> Floats:
        return np.concatenate([[0.0], np.cumsum(self._areas)])

    def cdf(self, t: Floats) -> Floats:
        x = self._grid.x
        inside = np.clip(t, x[0], x[-1])
        segment = self._grid.segment_of(inside)
        heights = self.heights[segment] + np.interp(inside, x, self.heights)
        part = np.minimum(heights * (inside - x[segment]) / 2, self._areas[segment])
        return (self._area_below[segment] + part) / self._area_below[-1]
