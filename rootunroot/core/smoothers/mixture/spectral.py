"""Two members that work in the cosine basis, and so need nearly equal exposure."""

import numpy as np
from scipy.fft import dct, idct

from rootunroot.core.arrays import Floats
from rootunroot.core.density.roots import unroot_exact

from .binned import BinnedSample, MemberFit, shares

_MOST_JUMPS = 8
_NOISE = 0.25


def kernel_estimate(problem: BinnedSample) -> MemberFit | None:
    """A linear smooth of the counts themselves: the safe choice for detail at the noise level."""
    if not problem.is_even:
        return None
    bins = len(problem)
    spectrum = dct(problem.counts / problem.exposure, norm="ortho")
    gains = 1 / (1 + (np.arange(bins) / np.geomspace(1, bins, 36)[:, None]) ** 4)
    risks = (1 - gains) ** 2 @ spectrum**2 / problem.mean_rate + 2 * gains.sum(axis=1)
    gain = shares(-risks / 4) @ gains
    return MemberFit(np.maximum(idct(gain * spectrum, norm="ortho"), 0), np.full(bins, gain.mean()))


def smooth_with_jumps(problem: BinnedSample) -> MemberFit | None:
    """The roots as a smooth Gaussian process plus jumps, added while the evidence grows."""
    if not problem.is_even:
        return None
    bins, level = len(problem), problem.mean_rate
    spectrum, frequency = dct(problem.roots, norm="ortho"), np.arange(bins)
    cutoffs = np.geomspace(0.7, bins / 5, 14)
    signal = _NOISE * (cutoffs[:, None] / np.maximum(frequency, 0.5)) ** 6
    precision = 1 / (np.minimum(signal, 4 * spectrum[1:] @ spectrum[1:] + 1) + _NOISE)
    precision[:, 0] = 0  # The level is free.
    unexplained = (np.log(precision[:, 1:]).sum(axis=1) - precision @ spectrum**2) / 2

    # A cubic takes up the slopes at the ends, which cosines fit badly.
    u = (frequency + 0.5) / bins - 0.5
    terms, priors = (
        dct(np.array([u, u**2, u**3]), norm="ortho"),
        [0.03 / level, *[0.01 / level] * 2],
    )
    jump_prior = 1 / (0.3 * level)
    step_power = 1 / (bins * (2 * np.sin(np.pi * frequency[1:] / 2 / bins)) ** 2)
    jump_information = (precision[:, 1:] @ step_power)[:, None] + jump_prior

    fits, dfs, scores, search_cost = [], [], [], 0.0
    for jumps in range(_MOST_JUMPS + 1):
        weighted = precision[:, None] * terms
        information, right = weighted @ terms.T + np.diag(priors), weighted @ spectrum
        sizes = np.linalg.solve(information, right[..., None])[..., 0]
        occam = np.log(priors).sum() - np.linalg.slogdet(information)[1]
        evidence = unexplained + ((right * sizes).sum(axis=1) + occam) / 2
        residuals = idct((spectrum - sizes @ terms) * precision, norm="ortho")
        weights, best = shares(evidence), int(evidence.argmax())
        term_df = np.trace(
            np.linalg.solve(information[best], _NOISE * weighted[best] @ weighted[best].T)
        )
        fits.append(problem.roots - _NOISE * weights @ residuals)
        dfs.append(weights @ (1 - _NOISE * precision).sum(axis=1) + term_df + jumps)
        scores.append(np.logaddexp.reduce(evidence) - search_cost)
        if np.argmax(scores) < jumps - 1:
            break
        gains = np.cumsum(residuals, axis=1) ** 2 / jump_information - np.log(jump_information)
        place = _place_of_jump(gains / 2 + evidence[:, None], cutoffs)
        search_cost += np.log(bins * place.max()) + 1
        terms = np.vstack([terms, dct(np.cumsum(place) - place, norm="ortho")])
        priors.append(jump_prior)

    weights = shares(np.array(scores))
    fit = weights @ np.array(fits)
    spread = weights @ (np.array(fits) - fit) ** 2 / _NOISE
    return MemberFit(unroot_exact(fit), weights @ np.array(dfs) / bins + spread)


def _place_of_jump(evidence: Floats, cutoffs: Floats) -> Floats:
    """The chance that the next jump follows each bin, near the likeliest place."""
    bins = evidence.shape[1]
    evidence[:, :2] = evidence[:, -3:] = -np.inf
    chance = shares(evidence).sum(axis=0)
    best = int(chance.argmax())
    reach = max(2, int(bins / (2 * np.pi * cutoffs[evidence[:, best].argmax()])))
    chance[np.abs(np.arange(bins) - best) > reach] = 0
    return chance / chance.sum()
