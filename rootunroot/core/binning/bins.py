"""From points to counts: checking them, finding the support, choosing K and binning."""

from collections.abc import Sequence
from math import log2, sqrt

import numpy as np
from numpy.typing import ArrayLike

from rootunroot.core.arrays import Floats, as_floats
from rootunroot.errors import InputError, is_number
from rootunroot.limits import limit

from .axis import Axis
from .passes import SAMPLE_SIZE, count_equal_bins, extremes, scattered_indices
from .rounding import Rounded, rounding_unit
from .support import inferred_axis, known_axis

FEWEST_BINS = 4


def automatic_bins(n: float, finer: bool = False) -> int:
    """A power of two near n/4 for small samples. n/K then grows slowly, as the talk advises."""
    wanted = max(32.0, min(n / 4, 5 * sqrt(n), max(1024.0, sqrt(n))))
    wanted *= 2 if finer and wanted < 700 else 1
    return min(1 << round(log2(wanted)), limit("bins"))


def check_bins(bins: object) -> int:
    most = limit("bins")
    if not is_number(bins) or bins not in range(FEWEST_BINS, most + 1):
        raise InputError(
            f"The number of bins must be a whole number from {FEWEST_BINS} to {most:,}; "
            f"got {bins!r}. Leave it on auto to have it chosen."
        )
    return int(bins)  # type: ignore[call-overload]


def bin_points(
    points: ArrayLike, support: Sequence[float] | None, bins: int | str, periodic: bool, finer: bool
) -> tuple[Axis, Floats, list[str]]:
    """The axis, the count in each bin, and notes on anything that was done to the points."""
    x = _one_dimensional(points)
    wanted = automatic_bins(len(x), finer) if bins == "auto" else check_bins(bins)
    least, greatest = _finite_extremes(x)
    notes = []
    axis = None if support is None else known_axis(support, periodic)
    if axis is None and periodic:
        raise InputError("A periodic estimate needs its period: give a support, such as (0, 24).")
    if axis and periodic and (least < axis.low or greatest >= axis.high):
        if outside := np.count_nonzero((x < axis.low) | (x > axis.high)):
            notes.append(f"{outside:,} values outside the periodic support were wrapped into it.")
        x = np.minimum(axis.low + (x - axis.low) % (axis.high - axis.low), axis.high)
        least, greatest = extremes(x)
    if axis and (least < axis.low or greatest > axis.high):
        raise InputError(
            f"{np.count_nonzero((x < axis.low) | (x > axis.high)):,} values lie outside the "
            f"support ({axis.low:g}, {axis.high:g}): x runs from {least:g} to {greatest:g}. "
            "Widen the support or drop them."
        )

    whole = len(x) <= SAMPLE_SIZE
    sample = np.sort(x if whole else x[scattered_indices(len(x))])
    unit = rounding_unit(sample, needs_ties=whole)
    axis = axis or inferred_axis(x, sample, least, greatest, unit)
    if axis.squeeze is not None:
        notes.append("The data lies in clusters far apart, so bins are wider between them.")
    if axis.spread is not None:
        notes.append("The tails are heavy, so bins widen away from the median.")
    if axis.step(wanted) < 4 * np.spacing(max(map(abs, axis.warped_ends))):
        raise InputError("x varies only in its last digits. Subtract a typical value first.")
    if unit is None:
        counts = count_equal_bins(axis.warp(x), *axis.warped_ends, wanted)
        return axis, counts.astype(float), notes

    units = max(FEWEST_BINS, round(axis.step(1) / unit))
    notes.append(f"Values are rounded to {unit:.6g}, so each is spread over its rounding unit.")
    if wanted > units and bins != "auto":
        notes.append(f"K is {units:,}, not {wanted:,}: bins cannot be finer than the rounding.")
    rounded = Rounded.tally(x, least, greatest, unit)
    return axis, rounded.spread_over_bins(axis, min(wanted, units)), notes


def _one_dimensional(points: ArrayLike) -> Floats:
    x = as_floats("x", points)
    if x.size == 0:
        raise InputError("x is empty: there is nothing to estimate from.")
    if x.size not in (1, *x.shape):
        raise InputError(f"x must be one column of numbers; its shape is {x.shape}.")
    return x.reshape(-1)


def _finite_extremes(x: Floats) -> tuple[float, float]:
    least, greatest = extremes(x)
    if np.isfinite(greatest - least):
        return least, greatest
    for test, kind in ((np.isnan, "missing (NaN)"), (np.isinf, "infinite")):
        if count := np.count_nonzero(test(x)):
            raise InputError(
                f"{count:,} of the {len(x):,} values in x are {kind}. "
                "Drop them first, for example with x[np.isfinite(x)]."
            )
    raise InputError("The range of x overflows a float. Divide x by a constant first.")
