"""`auto`: a mixture of many fits, since no one smoother suits both smooth days and spikes."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.ndimage import convolve1d

from rootunroot.core.arrays import Floats
from rootunroot.core.density.roots import root_mean, unroot_exact
from rootunroot.core.density.scatter import Scatter
from rootunroot.core.smoothers.base import Smoothed, Smoother
from rootunroot.core.smoothers.spline import Spline

from .binned import BinnedSample, MemberFit, shares
from .members import fit_members, scores

_FEWEST_BINS = 16
_MOST_BINS = 2048
_MOST_JOINING_SQUARES = 5.0


@dataclass(frozen=True)
class Mixture(Smoother):
    """Splines, formulas, humps and steps, weighted by their estimated risk. It uses no randomness.

    >>> import numpy as np, rootunroot as ru
    >>> fit = ru.estimate(np.random.default_rng(0).exponential(size=5000), support=(0, 12))
    >>> max(fit.mixture, key=fit.mixture.get)
    'simple formulas'
    """

    name: ClassVar[str] = "auto"
    label: ClassVar[str] = "automatic mixture"
    takes_design_weights: ClassVar[bool] = False
    wants_finer_bins: ClassVar[bool] = True

    def smooth(self, scatter: Scatter, design: Floats | None = None) -> Smoothed:
        spline = Spline().smooth(scatter)
        view = Simplified(scatter, spline)
        if np.count_nonzero(view.problem.exposure) < _FEWEST_BINS:
            return Smoothed(self, spline.fitted, spline.hat, mixture={"smoothing spline": 1.0})
        guesses = fit_members(view.problem)
        weights = shares(scores(view.problem, guesses))
        rate, leverage = view.restore(
            weights @ [guess.rate for guess in guesses.values()],
            weights @ [guess.leverage for guess in guesses.values()],
        )
        parts = sorted(zip(weights.tolist(), (m.name for m in guesses), strict=True), reverse=True)
        hat = _EquivalentWindows(scatter, np.clip(leverage, 0, 1) * scatter.observed)
        return Smoothed(self, root_mean(rate), hat, mixture={name: share for share, name in parts})


class Simplified:
    """The scatter as the members need it: Poisson, on an open interval, in not too many bins."""

    def __init__(self, scatter: Scatter, spline: Smoothed) -> None:
        self._size, self._periodic = len(scatter), scatter.periodic
        pilot, leverage = unroot_exact(spline.fitted), spline.hat.leverage
        # Counts that vary d times as much as Poisson's carry the information of counts / d.
        self._dispersion = scatter.dispersion_near(leverage.sum())
        self._shift = _quietest(pilot, scatter.weights) if self._periodic else 0
        self._merged = -(-self._size // _MOST_BINS)
        counts, expected = (
            self._sums(v) / self._dispersion for v in (scatter.data.counts, pilot * scatter.weights)
        )
        exposure = self._sums(scatter.weights) / self._merged
        seen = np.flatnonzero(exposure)
        pilot = np.interp(np.arange(len(counts)), seen, expected[seen] / exposure[seen])
        pilot += 1e-6 * counts.mean()
        roots = Scatter.common_roots(counts, exposure, pilot)
        self.problem = BinnedSample(
            counts, exposure, roots, MemberFit(pilot, self._sums(leverage)), self._periodic
        )

    def _sums(self, values: Floats) -> Floats:
        return np.add.reduceat(
            np.roll(values, -self._shift), np.arange(0, self._size, self._merged)
        )

    def restore(self, rate: Floats, leverage: Floats) -> tuple[Floats, Floats]:
        if self._periodic:
            rate, leverage = _joined(rate), leverage.copy()
            # Once joined, the ends lean on both sides, like the bins a little way in.
            near = len(rate) // 24 + 1
            leverage[:near] = np.minimum(leverage[:near], leverage[near])
            leverage[-near:] = np.minimum(leverage[-near:], leverage[-near - 1])
        # A P-spline's leverage zigzags between bins on and off its knots.
        leverage = convolve1d(leverage, [0.25, 0.5, 0.25])
        places = (np.arange(self._size) + 0.5) / self._merged - 0.5
        rate, leverage = (
            np.roll(np.interp(places, np.arange(len(values)), values), self._shift) / self._merged
            for values in (rate, leverage)
        )
        return rate * self._dispersion, leverage


def _quietest(rate: Floats, exposure: Floats) -> int:
    """The middle of the quietest stretch round the circle."""
    size = len(rate)
    blur = np.exp(-((np.arange(size // 2 + 1) / 4) ** 2))
    return int(np.argmin(np.fft.irfft(np.fft.rfft(rate * (exposure > 0)) * blur, size)))


def _joined(rate: Floats) -> Floats:
    """Bend both ends to meet halfway, over no more bins than the noise would hide."""
    roots = np.sqrt(rate)
    shift = (roots[-1] - roots[0]) / 2
    length = min(len(rate) / 12, _MOST_JOINING_SQUARES / max(shift**2, 1e-12))
    if length < 1:  # The ends plainly differ: the cut lies at a jump, or in a gap.
        return rate
    fade = np.maximum(1 - np.arange(len(rate)) / length, 0) ** 2
    return np.maximum(roots + shift * (fade - fade[::-1]), 0) ** 2


class _EquivalentWindows:
    """The mixture responds to noise about as a running mean with the same leverage does."""

    def __init__(self, scatter: Scatter, leverage: Floats) -> None:
        self._weights, self.leverage = scatter.weights, leverage

    def apply(self, values: Floats) -> Floats:
        size = len(self.leverage)
        reach = (self._weights / np.maximum(self.leverage, 1e-9) / 2).astype(int)
        low, high = (np.clip(np.arange(size) + side, 0, size) for side in (-reach, reach + 1))
        sums, weights = (
            np.insert(np.cumsum(v, axis=-1), 0, 0, axis=-1)
            for v in (values * self._weights, self._weights)
        )
        return (sums[..., high] - sums[..., low]) / np.maximum(weights[high] - weights[low], 1e-12)

    def covariance(self, noise: Floats) -> Floats:
        return noise * self.leverage
