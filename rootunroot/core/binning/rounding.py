"""Values rounded to a unit, which would draw a comb if bins held unequal numbers of units."""

from dataclasses import dataclass

import numpy as np

from rootunroot.core.arrays import Floats

from .axis import Axis
from .passes import count_equal_bins

# With more units than this across the data, no number of bins shows a comb above the noise.
_MOST_UNITS = 1 << 17
_TOLERANCE = 0.02


def rounding_unit(ordered: Floats, needs_ties: bool) -> float | None:
    """The unit that every gap in a sorted sample is a multiple of, if there is one."""
    bulk = ordered[len(ordered) * 9 // 10] - ordered[len(ordered) // 10]
    gaps = ordered[1:] - ordered[:-1]
    gaps = gaps[gaps > 1e-9 * bulk]
    if len(gaps) < 3 or (needs_ties and len(gaps) == len(ordered) - 1):
        return None
    smallest = gaps.min()
    if bulk > smallest * _MOST_UNITS:
        return None
    short = gaps[gaps < 10.5 * smallest]
    unit = short.sum() / np.rint(short / smallest).sum()
    steps = np.rint(gaps / unit)
    if np.abs(gaps / unit - steps).max() > _TOLERANCE:
        return None
    return float(gaps.sum() / steps.sum())


@dataclass(frozen=True)
class Rounded:
    """Distinct rounded values and how often each occurs."""

    values: Floats
    counts: Floats
    unit: float

    @classmethod
    def tally(cls, x: Floats, least: float, greatest: float, unit: float) -> "Rounded":
        units = round((greatest - least) / unit) + 1
        if units > _MOST_UNITS:
            values, counts = np.unique(x, return_counts=True)
            return cls(values, counts.astype(float), unit)
        counts = count_equal_bins(x, least - unit / 2, greatest + unit / 2, units)
        return cls(np.linspace(least, greatest, units), counts.astype(float), unit)

    def _rounded_down(self, axis: Axis) -> bool:
        """Whether a value stands for [v, v + unit), as a clock reading does, or for v +- unit/2."""
        below, above = (self.values[0] - axis.low), (axis.high - self.values[-1])
        if abs(below / self.unit - round(below / self.unit)) > _TOLERANCE:
            return False
        if above < self.unit * (1 - _TOLERANCE):
            return False
        # Rounding to the nearest unit leaves the value on the lower edge only half its share.
        return bool(axis.periodic or self.counts[0] >= 0.75 * self.counts[1] or below > 0)

    def spread_over_bins(self, axis: Axis, bins: int) -> Floats:
        """Whole counts a bin, with each value's count spread evenly over what it stands for."""
        starts = self.values - (0 if self._rounded_down(axis) else self.unit / 2)
        misfit = abs(starts[0] - axis.low) + bins * abs(axis.step(bins) - self.unit)
        if bins == len(starts) and not axis.is_warped and misfit < 1e-6 * self.unit:
            return self.counts
        cells = np.clip(np.column_stack([starts, starts + self.unit]), axis.low, axis.high)
        running = np.cumsum(self.counts)
        totals = np.column_stack([running - self.counts, running])
        below = np.interp(axis.edges(bins), np.maximum.accumulate(cells.ravel()), totals.ravel())
        below[0], below[-1] = 0, running[-1]
        return np.diff(np.rint(below))
