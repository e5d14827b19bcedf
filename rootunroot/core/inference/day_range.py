"""The range for one day's count, from how the observed days scatter."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, uniform_filter1d
from scipy.special import stdtrit

from rootunroot.core.arrays import Floats
from rootunroot.core.binning.counts import Days
from rootunroot.core.density.roots import OFFSET, root, root_variance
from rootunroot.core.density.scatter import Scatter

_LEAST_SEEN_SHARE = 0.5  # A day counts where most of the interval was observed.
_LEAST_RATE = 0.5  # A lower mean would leave no room for a single arrival.
# Neighbouring intervals lend the variance one more degree of freedom for every so many of them.
_INTERVALS_PER_FREEDOM = 8


def single_day_range(
    scatter: Scatter, days: Days, width: float, level: float
) -> tuple[Floats, Floats]:
    """For each bin, the ends of the range for the count in an interval of `width` round it.

    With enough days they are order statistics of the days' counts. Otherwise they are Student's
    prediction interval on the roots: mean +- t sqrt(variance (1 + 1 / days)).
    """
    mode = "wrap" if scatter.periodic else "reflect"
    bins = min(max(round(width / scatter.step), 1), len(scatter))
    counts, exposure = (uniform_filter1d(v, bins, mode=mode) for v in (days.counts, days.exposure))
    seen = exposure > _LEAST_SEEN_SHARE * np.maximum(exposure.max(axis=0), 1e-9)
    counts = np.maximum(counts, 0) / np.where(seen, exposure, np.inf) * width / scatter.step
    number = np.maximum(seen.sum(axis=0), 1)
    mean = counts.sum(axis=0) / number

    def smooth(values: Floats) -> Floats:
        weights = gaussian_filter1d(scatter.observed * 1.0, bins / 2, mode=mode)
        return gaussian_filter1d(values * scatter.observed, bins / 2, mode=mode) / np.maximum(
            weights, 1e-9
        )

    # Bins wider than the interval average away some of its Poisson noise, which is put back.
    hidden = max(1 - width / scatter.step, 0) * root_variance(mean)
    tail = (1 - level) / 2
    if (len(days) + 1) * tail >= 1 and not hidden.any():
        # Enough days to read the ends off directly, which suits a mix of weekdays and weekends.
        ordered = np.sort(np.where(seen, counts, np.inf), axis=0)
        ranks = (np.clip((number + 1) * share - 1, 0, number - 1) for share in (tail, 1 - tail))
        lower, upper = (smooth(_order_statistic(ordered, rank)) for rank in ranks)
        return lower, upper
    roots = root(counts) * seen
    middle = roots.sum(axis=0) / number
    variance = (((roots - middle) * seen) ** 2).sum(axis=0) / np.maximum(number - 1, 1) + hidden
    poisson = root_variance(np.maximum(mean, _LEAST_RATE))
    freedom = len(days) - 1 + len(scatter) / bins / _INTERVALS_PER_FREEDOM
    normal, student = stdtrit(np.array([np.inf, freedom]), 1 - tail)
    excess = np.maximum(smooth(variance) - poisson, 0)
    half = np.sqrt((normal**2 * poisson + student**2 * excess) * (1 + 1 / number))
    lower, upper = (
        np.maximum(smooth(middle) + side * half, root(0)) ** 2 - OFFSET for side in (-1, 1)
    )
    return lower, upper


def _order_statistic(ordered: Floats, rank: Floats) -> Floats:
    ends = np.take_along_axis(ordered, np.array([np.floor(rank), np.ceil(rank)], dtype=int), axis=0)
    below, above = np.where(np.isfinite(ends), ends, 0)
    return below + (above - below) * (rank % 1)
