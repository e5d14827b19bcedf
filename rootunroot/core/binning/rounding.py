"""Rounded and heaped values, which would draw a comb if they were counted where they lie."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rootunroot.core.arrays import Floats

from .axis import Axis
from .heaps import Heaps, find_heaps
from .passes import count_equal_bins
from .repeats import dispersion_from_repeats

# With more units than this across the data, no number of bins shows a comb above the noise.
_MOST_UNITS = 1 << 17
_TOLERANCE = 0.02  # In units: allows for values that were stored with few digits.
_FLOAT_NOISE = 1e-9  # A gap below this share of the data's spread is a tie.
_FEWEST_GAPS = 3  # Fewer can be multiples of something by chance.
_LONGEST_SHORT_GAP = 10.5  # In units: up to here, the smallest gap's error cannot miscount them.

# Rounding to the nearest unit leaves a value on an edge half its share; rounding down, all of it.
_BETWEEN_HALF_AND_FULL = 0.75
_MOST_UNITS_OF_A_SMALL_COUNT = 20
_STANDARD_ERRORS_OF_DOUBT = 1.5

# Below this mean, in units above the least value, half a unit would add over 5% to it.
_MOST_MEAN_OF_A_COUNT = 10
_LEAST_FALL = 1.1  # The least value's count over the mean count of the next few.
_NEXT_FEW = 4

_BINS_TO_JUDGE_BY = 256
_MOST_ROUGHNESS = 1.3  # Spread heaps are smoother than Poisson counts, so this is beyond noise.
_MOST_POINTS_LEFT_IN_DOUBT = 10_000  # With more, ties that were left would draw hundreds of teeth.


def rounding_unit(ordered: Floats, needs_ties: bool) -> float | None:
    """The unit that every gap in a sorted sample is a multiple of, if there is one."""
    bulk = ordered[len(ordered) * 9 // 10] - ordered[len(ordered) // 10]
    gaps = ordered[1:] - ordered[:-1]
    gaps = gaps[gaps > _FLOAT_NOISE * bulk]
    if len(gaps) < _FEWEST_GAPS or (needs_ties and len(gaps) == len(ordered) - 1):
        return None
    smallest = gaps.min()
    if bulk > smallest * _MOST_UNITS:
        return None
    short = gaps[gaps < _LONGEST_SHORT_GAP * smallest]
    unit = short.sum() / np.rint(short / smallest).sum()
    steps = np.rint(gaps / unit)
    if np.abs(gaps / unit - steps).max() > _TOLERANCE:
        return None
    return float(gaps.sum() / steps.sum())


def has_full_share(x: Floats, extremes: tuple[float, float], unit: float) -> bool:
    """Whether the least value is about as common as the trend of the next two would have it."""
    least, greatest = extremes
    lowest = x[x < least + 2.5 * unit]
    first, second, third = count_equal_bins(lowest, least - unit / 2, least + 2.5 * unit, 3) + 0.5
    log_share = np.log(first * third / second**2)
    if greatest - least > _MOST_UNITS_OF_A_SMALL_COUNT * unit:
        # A shift of half a unit cannot be seen here, but a false spike can: give it the doubt.
        log_share += _STANDARD_ERRORS_OF_DOUBT * np.sqrt(1 / first + 4 / second + 1 / third)
    return bool(log_share > np.log(_BETWEEN_HALF_AND_FULL))


def are_falling_counts(x: Floats, least: float, unit: float) -> bool:
    """Whether the values are small and fall from the least, as visits to a doctor do.

    Those were counted, not rounded down. A steeper start shows less than a shift would.
    """
    if x.mean() - least > _MOST_MEAN_OF_A_COUNT * unit:
        return False
    first = np.count_nonzero(x < least + unit / 2)
    following = np.count_nonzero(x < least + (_NEXT_FEW + 0.5) * unit) - first
    return bool(first > _LEAST_FALL * following / _NEXT_FEW)


def is_rounded_down(x: Floats, extremes: tuple[float, float], unit: float, axis: Axis) -> bool:
    """Whether a value stands for [v, v + unit), as a clock reading does, or for v +- unit/2."""
    units_below = (extremes[0] - axis.low) / unit
    units_above = (axis.high - extremes[1]) / unit
    if abs(units_below - round(units_below)) > _TOLERANCE or units_above < 1 - _TOLERANCE:
        return False
    if round(units_below) > 0:
        return not axis.is_inferred
    if axis.is_inferred and are_falling_counts(x, extremes[0], unit):
        return False
    return axis.periodic or has_full_share(x, extremes, unit)


def _roughness(counts: Floats) -> float:
    """The variance of second differences over Poisson's, at a typical point."""
    before, here, after = counts[:-2], counts[1:-1], counts[2:]
    ratios = (before - 2 * here + after) ** 2 / (before + 4 * here + after + 1)
    return float(ratios @ (before + here + after) / np.sum(before + here + after))


@dataclass(frozen=True, eq=False)
class RepeatedValues:
    """Points with ties, each of which stands for the stretch that it was rounded from."""

    x: Floats
    extremes: tuple[float, float]
    axis: Axis
    unit: float
    """What every value is rounded to; 0 if only the heaps are."""
    is_rounded_down: bool

    def _tally(self, weights: Floats | None) -> tuple[Floats, Floats]:
        """The distinct values in order, and the count or sum of weights at each."""
        least, greatest = self.extremes
        if greatest - least < _MOST_UNITS * self.unit:
            units = round((greatest - least) / self.unit) + 1
            half = self.unit / 2
            totals = count_equal_bins(self.x, least - half, greatest + half, units, weights)
            return least + (greatest - least) / (units - 1) * np.arange(units), totals
        if weights is None:
            values, counts = np.unique(self.x, return_counts=True)
            return values, counts.astype(float)
        values, which = np.unique(self.x, return_inverse=True)
        return values, np.bincount(which, weights).astype(float)

    @cached_property
    def _counted(self) -> tuple[Floats, Floats]:
        """The middle of what each distinct value stands for, and its count."""
        values, counts = self._tally(None)
        return values + self.unit / 2 if self.is_rounded_down else values, counts

    @cached_property
    def heaps(self) -> Heaps | None:
        """The values that are rounded more coarsely than the rest, if there are any."""
        heaps = find_heaps(*self._counted, self.unit)
        if heaps is None or not heaps.is_doubtful or len(self.x) > _MOST_POINTS_LEFT_IN_DOUBT:
            return heaps
        # Under rounding lies a smooth shape. If none appears, spreading would only move real mass.
        counts = np.diff(self._spread(heaps, self._counted[1], _BINS_TO_JUDGE_BY))
        return heaps if _roughness(counts) < _MOST_ROUGHNESS else None

    def bin_totals(self, bins: int, weights: Floats | None) -> Floats:
        """Each bin's whole count, or its sum of weights, once the values have been spread."""
        totals = self._counted[1] if weights is None else self._tally(weights)[1]
        below = self._spread(self.heaps, totals, bins)
        return np.maximum(np.diff(np.rint(below) if weights is None else below), 0)

    def dispersion(self, counts: Floats) -> float:
        """How many times Poisson's the variance of the bins' `counts` is, for the repeats."""
        return dispersion_from_repeats(*self._counted, self.unit, counts)

    def _spread(self, heaps: Heaps | None, totals: Floats, bins: int) -> Floats:
        """How much of the values' `totals` lies below each edge, once they have been spread."""
        middles = self._counted[0]
        edges = self.axis.edges(bins)
        if heaps is None:
            below = self._below(middles, totals, edges)
        else:
            below = self._below(middles, heaps.left_behind(totals), edges)
            below += heaps.below(totals, edges)
        below[0] = 0
        below[-1] = totals.sum()
        return below

    def _below(self, middles: Floats, totals: Floats, edges: Floats) -> Floats:
        """The running total at each edge, with each value's total spread evenly over its unit."""
        running = np.concatenate([[0], totals.cumsum()])
        if self.unit == 0:
            return running[np.searchsorted(middles, edges)]
        sides = (middles[:, None] + [-self.unit / 2, self.unit / 2]).ravel()
        sides = np.maximum.accumulate(sides.clip(self.axis.low, self.axis.high))
        return np.interp(edges, sides, running.repeat(2)[1:-1])
