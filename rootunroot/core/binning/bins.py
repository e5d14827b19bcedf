"""From points to counts: checking them, finding the support, choosing K and binning."""

from dataclasses import dataclass, replace
from functools import partial
from math import log2, sqrt

import numpy as np
from numpy.typing import ArrayLike

from rootunroot.core.arrays import Floats
from rootunroot.errors import InputError, is_number
from rootunroot.limits import limit

from .axis import Axis
from .passes import SAMPLE_SIZE, count_equal_bins, extremes, scattered_indices
from .rounding import RepeatedValues, is_rounded_down, rounding_unit
from .sample_weights import effective_counts, effective_size, weighted_points
from .support import Support, given_ends, inferred_axis
from .units import Units, measured
from .warps import warped

FEWEST_BINS = 4  # A cubic needs four values.

_FEWEST_AUTOMATIC_BINS = 32
_POINTS_A_BIN = 4  # The root's variance is close to 1/4 from here up.
_BINS_PER_ROOT_N = 5
_PLENTY_OF_BINS = 1024  # Until a million points, more would only take longer.
_MOST_BINS_DOUBLED = 700  # Twice this still rounds to 1,024.

_FEWEST_FLOATS_IN_A_BIN = 4  # With fewer, the gaps between floats would show as a comb.
_FEWEST_TRIPLES_IN_HEAPED_DATA = 4
_MOST_POINTS_SORTED = 10_000  # Up to here a sort takes no time beside the fit.

# Beyond this, equal bins are fine enough, and a warp would take longer than the rest of the fit.
_MOST_POINTS_WARPED_EAGERLY = 250_000


def automatic_bins(n: float, finer: bool = False) -> int:
    """A power of two near n/4 for small samples. n/K then grows slowly, as the talk advises."""
    large = max(_PLENTY_OF_BINS, sqrt(n))
    wanted = max(_FEWEST_AUTOMATIC_BINS, min(n / _POINTS_A_BIN, _BINS_PER_ROOT_N * sqrt(n), large))
    if finer and wanted < _MOST_BINS_DOUBLED:
        wanted *= 2
    return min(1 << round(log2(wanted)), limit("bins"))


def check_bins(bins: object) -> int:
    """`bins` as an int, if it is a number of bins that can be used."""
    most = limit("bins")
    if not is_number(bins) or bins not in range(FEWEST_BINS, most + 1):
        raise InputError(
            f"The number of bins must be a whole number from {FEWEST_BINS} to {most:,}; "
            f"got {bins!r}. Leave it on auto to have it chosen.",
            "bins",
        )
    return int(bins)  # type: ignore[call-overload]


@dataclass(frozen=True)
class BinnedPoints:
    """A count and an exposure for each bin, and notes on anything that was done to the points."""

    axis: Axis
    counts: Floats
    exposure: Floats
    notes: tuple[str, ...]


def bin_points(
    points: ArrayLike,
    support: Support | None,
    bins: int | str,
    periodic: bool,
    finer: bool,
    sample_weight: ArrayLike | None = None,
) -> BinnedPoints:
    """Check the points, find their axis and count them. The arguments are those of `estimate`."""
    x, units = _one_column(points)
    x, weights = weighted_points(x, sample_weight)
    size = len(x) if weights is None else effective_size(weights)
    wanted = automatic_bins(size, finer) if bins == "auto" else check_bins(bins)
    ends = given_ends(support, units)
    x, span, notes = _inside(x, ends, periodic)

    is_whole = len(x) <= SAMPLE_SIZE
    sample = np.sort(x if is_whole else x[scattered_indices(len(x))])
    unit = rounding_unit(sample, needs_ties=is_whole)
    if np.isfinite(ends[1] - ends[0]):
        axis = Axis(*ends, bool(periodic), units=units)
    else:
        axis = replace(inferred_axis(x, sample, span, unit, ends), units=units)
        eager = finer and bins == "auto" and len(x) <= _MOST_POINTS_WARPED_EAGERLY
        axis = warped(axis, x, sample, unit or 0.0, wanted, eager)
    if axis.squeeze is not None:
        notes.append("The data lies in clusters far apart, so bins are wider between them.")
    if axis.spread is not None:
        notes.append("The data has a long tail, so bins widen along it.")
    if axis.step(wanted) < _FEWEST_FLOATS_IN_A_BIN * np.spacing(max(map(abs, axis.warped_ends))):
        raise InputError("x varies only in its last digits. Subtract a typical value first.", "x")

    axis = replace(axis, has_ties=unit is not None or _has_ties(x))
    repeated = _repeated_values(x, sample, span, unit, axis)
    if unit is not None:
        most = max(FEWEST_BINS, round(axis.step(1) / unit))
        how = "rounded down" if repeated is not None and repeated.is_rounded_down else "rounded"
        notes.append(
            f"Values are {how} to {units.length_text(unit)}, "
            "so each is spread over its rounding unit."
        )
        if wanted > most and bins != "auto":
            notes.append(f"K is {most:,}, not {wanted:,}: bins cannot be finer than the rounding.")
        wanted = min(wanted, most)
    if repeated is not None and repeated.heaps is not None:
        axis = replace(axis, is_heaped=True)
        notes.append(
            f"The points are heaped on {len(repeated.heaps):,} values. That is taken for "
            "rounding, so the curve is the shape under the heaps."
        )

    if repeated is None:
        total_by_bin = partial(count_equal_bins, axis.warp(x), *axis.warped_ends, wanted)
    else:
        total_by_bin = partial(repeated.bin_totals, wanted)
    counts = total_by_bin(None)
    if repeated is not None and (dispersion := repeated.dispersion(counts)) > 1:
        axis = replace(axis, dispersion=dispersion)
        notes.append(
            "Many values repeat, so the fit counts them as about "
            f"{round(len(x) / dispersion, -2):,.0f} separate points."
        )
    if weights is None:
        return BinnedPoints(axis, counts, np.ones(len(counts)), tuple(notes))
    notes.append(f"With their weights, the {len(x):,} points count for about {size:,.0f}.")
    counts, exposure = effective_counts(counts, total_by_bin(weights), total_by_bin(weights**2))
    return BinnedPoints(axis, counts, exposure, tuple(notes))


def _has_ties(x: Floats) -> bool:
    """Whether two points are equal. A large sample is thinned evenly first."""
    ordered = np.sort(x[:: -(-len(x) // _MOST_POINTS_SORTED)])
    return bool((ordered[1:] == ordered[:-1]).any())


def _repeated_values(
    x: Floats, sample: Floats, span: tuple[float, float], unit: float | None, axis: Axis
) -> RepeatedValues | None:
    """The points as values to be spread, if they are rounded or heaped."""
    if unit is not None:
        return RepeatedValues(x, span, axis, unit, is_rounded_down(x, span, unit, axis))
    # Looking for heaps takes a sort. A sample drawn with replacement has pairs, but few triples.
    if np.count_nonzero(sample[2:] == sample[:-2]) < _FEWEST_TRIPLES_IN_HEAPED_DATA:
        return None
    repeated = RepeatedValues(x, span, axis, unit=0.0, is_rounded_down=False)
    return None if repeated.heaps is None else repeated


def _one_column(points: ArrayLike) -> tuple[Floats, Units]:
    x, units = measured("x", points)
    if x.size == 0:
        raise InputError("x is empty: there is nothing to estimate from.", "x")
    if x.size not in (1, *x.shape):
        raise InputError(f"x must be one column of numbers; its shape is {x.shape}.", "x")
    return x.reshape(-1), units


def _inside(
    x: Floats, ends: tuple[float, float], periodic: bool
) -> tuple[Floats, tuple[float, float], list[str]]:
    """The points within the support (wrapped, if it is periodic), their extremes and any note."""
    low, high = ends
    least, greatest = _finite_extremes(x)
    if periodic and np.isinf(high - low):
        raise InputError(
            "A periodic estimate needs its period: give a `support`, such as (0, 24).", "support"
        )
    if low <= least and (greatest < high if periodic else greatest <= high):
        return x, (least, greatest), []
    outside = np.count_nonzero((x < low) | (x > high))
    if not periodic:
        raise InputError(
            f"{outside:,} values lie outside the support ({low:g}, {high:g}): x runs from "
            f"{least:g} to {greatest:g}. Widen the support or drop them.",
            "support",
        )
    wrapped = np.minimum(low + (x - low) % (high - low), high)
    note = f"{outside:,} values outside the periodic support were wrapped into it."
    return wrapped, extremes(wrapped), [note] if outside else []


def _finite_extremes(x: Floats) -> tuple[float, float]:
    least, greatest = extremes(x)
    if np.isfinite(greatest - least):
        return least, greatest
    for test, kind in ((np.isnan, "missing (NaN)"), (np.isinf, "infinite")):
        if count := np.count_nonzero(test(x)):
            raise InputError(
                f"{count:,} of the {len(x):,} values in x are {kind}. "
                "Drop them first, for example with x[np.isfinite(x)].",
                "x",
            )
    raise InputError("The range of x overflows a float. Divide x by a constant first.", "x")
