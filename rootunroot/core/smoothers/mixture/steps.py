"""Flat steps: the posterior mean over every way to cut the axis, by dynamic programming."""

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.special import gammaln

from rootunroot.core.arrays import Floats, Ints

from .binned import BinnedSample, MemberFit

_MOST_CUTS = 112


def _candidate_cuts(roots: Floats) -> Ints:
    """An even grid, and the places round the sharpest changes."""
    bins = len(roots)
    if bins < _MOST_CUTS:
        return np.arange(bins + 1)
    running, sharpness = np.concatenate([[0], np.cumsum(roots)]), np.zeros(bins + 1)
    for reach in (2, 6, 18):
        contrast = np.zeros(bins + 1)
        after, here, before = running[2 * reach :], running[reach:-reach], running[: -2 * reach]
        contrast[reach:-reach] = np.abs(after - 2 * here + before) / np.sqrt(2 * reach)
        shortfall = maximum_filter1d(contrast, 2 * reach + 1) - contrast
        sharpness = np.maximum(sharpness, contrast - 3 * shortfall)
    sharpness[np.rint(np.linspace(0, bins, _MOST_CUTS // 3)).astype(int)] = np.inf
    return np.sort(np.argsort(-sharpness, kind="stable")[:_MOST_CUTS])


def steps(problem: BinnedSample, expected_cuts: float) -> MemberFit:
    """Each step's rate has an exponential prior."""
    bins, cuts = len(problem), _candidate_cuts(problem.roots)
    size = len(cuts)
    start, stop = np.triu_indices(size, 1)
    counts, exposure = (
        np.concatenate([[0], np.cumsum(v)])[cuts] for v in (problem.counts, problem.exposure)
    )
    shape = 1 + counts[stop] - counts[start]
    scale = 1 / (1 / problem.mean_rate + exposure[stop] - exposure[start])
    chance_of_cut = expected_cuts * np.gradient(cuts) / bins
    evidence = np.full((size, size), -np.inf)
    evidence[start, stop] = (
        gammaln(shape) + shape * np.log(scale) + np.log(chance_of_cut[stop] / problem.mean_rate)
    )

    ahead, behind = np.zeros((2, size))
    for cut in range(1, size):
        ahead[cut] = np.logaddexp.reduce(ahead[:cut] + evidence[:cut, cut])
        behind[-1 - cut] = np.logaddexp.reduce(behind[-cut:] + evidence[-1 - cut, -cut:])
    chance = np.exp(ahead[start] + evidence[start, stop] + behind[stop] - ahead[-1])

    def expectation(values: Floats) -> Floats:
        starts, stops = (np.bincount(cuts[end], chance * values, bins + 1) for end in (start, stop))
        return np.cumsum(starts - stops)[:-1]

    rate = np.maximum(expectation(shape * scale), 1e-12)
    variance = expectation(shape * (shape + 1) * scale**2) - rate**2
    # For a posterior mean, d(fit)/d(count) is the posterior variance over the count's variance.
    return MemberFit(rate, np.clip(variance / rate * problem.exposure, 0, 1.5))
