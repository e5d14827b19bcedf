"""Values that repeat at irregular places, as list prices and copied rows do.

Their counts vary d times as much as Poisson's at every scale, so spreading each over its
neighbourhood does not calm them. A large sample would show that noise as hundreds of teeth. It says
as much about the shape as n / d points that do not repeat, and is smoothed as those would be.
"""

import numpy as np

from rootunroot.core.arrays import Floats

_FEWEST_POINTS_LEFT = 2000  # With fewer, real spikes would be smoothed away with the teeth.
_LEAST_DISPERSION = 1.5  # Less could be chance, and draws no teeth.
_FEWEST_VALUES_A_BIN = 2  # With fewer, a sharp real shape would pass for repeats.

_BINS_MERGED = 4  # Spreading has already calmed the detail that is finer than this.
_FEWEST_IN_A_FULL_BIN = 10  # From here up a count is close to normal.
_FEWEST_FULL_BINS = 16
_UPPER_QUARTILE_OF_CHI_SQUARED = 1.32  # With one degree of freedom.


def dispersion_from_repeats(values: Floats, totals: Floats, unit: float, counts: Floats) -> float:
    """d, as far as both the ties and the bins bear it out; 1 for most samples.

    Args:
        values: The distinct values, in order.
        totals: How many points have each.
        unit: What they are all rounded to, or 0.
        counts: The bins' counts, once any heaps have been spread.
    """
    most = totals.sum() / _FEWEST_POINTS_LEFT
    if most < _LEAST_DISPERSION or len(values) < _FEWEST_VALUES_A_BIN * len(counts):
        return 1.0
    dispersion = min(most, _of_ties(values, totals, unit), _of_bins(counts))
    return float(dispersion) if dispersion > _LEAST_DISPERSION else 1.0


def _of_ties(values: Floats, totals: Floats, unit: float) -> float:
    """A count's square exceeds its product with the next one's by its variance, on average."""
    are_neighbours = values[1:] - values[:-1] < 1.5 * unit
    return float((totals @ totals - (totals[1:] * totals[:-1]) @ are_neighbours) / totals.sum())


def _of_bins(counts: Floats) -> float:
    """The variance of second differences over Poisson's, by a quartile, which ignores spikes."""
    merged = np.add.reduceat(counts, np.arange(0, len(counts), _BINS_MERGED))
    before, here, after = merged[:-2], merged[1:-1], merged[2:]
    is_full = here >= _FEWEST_IN_A_FULL_BIN
    if np.count_nonzero(is_full) < _FEWEST_FULL_BINS:
        return 1.0
    squares = (before - 2 * here + after)[is_full] ** 2 / (before + 4 * here + after)[is_full]
    return float(np.quantile(squares, 0.75)) / _UPPER_QUARTILE_OF_CHI_SQUARED
