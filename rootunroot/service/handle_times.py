"""The distribution of handle times, on a log axis."""

import numpy as np

from rootunroot.core.density.estimate import estimate_counts
from rootunroot.core.density.fit import Fit

from .breakdowns import everything
from .sums import HANDLE_EDGES, Sums

_FEWEST_CALLS = 30
_FEWEST_BINS = 8


def handle_density(sums: Sums) -> Fit | None:
    """The root-unroot estimate of log10(seconds), for calls of a second or more."""
    if "handle" not in sums.histograms:
        return None
    counts = sums.histogram("handle", everything(sums).keys, 1).counts.toarray()[0]
    used = np.flatnonzero(counts)
    if counts.sum() < _FEWEST_CALLS or used[-1] - used[0] < _FEWEST_BINS:
        return None
    first, last = used[0], used[-1] + 1
    return estimate_counts(counts[first:last], HANDLE_EDGES[first : last + 1], smoother="spline")
