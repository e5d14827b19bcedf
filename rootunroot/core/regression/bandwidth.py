"""Choosing the bandwidth by leaving one point out."""

import numpy as np

from rootunroot.core.numerics.kernels import KERNELS
from rootunroot.core.numerics.local import GridPolynomial
from rootunroot.core.numerics.risk import least_risk

from .groups import Cells, Sample

_LOG_STEP = 0.36


def cross_validated_bandwidth(sample: Sample, degree: int, kernel: str) -> float:
    """On a fine grid over the bulk of x, so that a few far-out points do not decide it."""
    low, high = sample.quantile(0.02), sample.quantile(0.98)
    if high == low:
        low, high = sample.least, sample.greatest
    low, high = (
        max(low - (high - low) / 4, sample.least),
        min(high + (high - low) / 4, sample.greatest),
    )
    size = 400 if len(sample) < 2000 else 1000 if len(sample) < 20_000 else 2000
    cells = Cells(sample, low, step := (high - low) / (size - 0.5), size)
    y = sample.y - sample.y[:1000].mean()
    (weight, total), squares = (np.array(cells.sums(v))[:, 1:-1] for v in (y, y * y))
    mean = total / np.maximum(weight, 1e-300)
    within = np.maximum(squares[1] - total * mean, 0)
    counts = (
        weight if sample.weights is None else np.bincount(cells.index, minlength=size + 2)[1:-1]
    )
    all_squares = squares[1] + weight * squares[1].sum() / weight.sum()

    # Narrower than the usual gap between distinct x, every bandwidth gives the same fit.
    gap = np.median(np.diff(np.flatnonzero(weight))) if np.count_nonzero(weight) > 1 else size
    logs = np.arange(
        np.log(max(1.2, gap * (1 + degree) / 4)), np.log(size * (1 + degree)) + 1, _LOG_STEP
    )
    logs = logs[logs < max(np.log(1.5 * size), logs[0] + 0.5)] - np.log(KERNELS[kernel].deviation)
    risks = []
    for bandwidth in np.exp(logs):
        hat = GridPolynomial(weight, bandwidth, degree, KERNELS[kernel], periodic=False)
        kept = 1 - hat.leverage / np.maximum(counts, 1)
        errors = (within + weight * (mean - hat.apply(mean)) ** 2) / np.maximum(kept, 1e-6) ** 2
        # A point that its neighbours cannot predict at all costs as much as a blind guess.
        risks.append(np.where(kept > 1e-6, errors, all_squares).sum())
    return step * least_risk(logs, np.array(risks))
