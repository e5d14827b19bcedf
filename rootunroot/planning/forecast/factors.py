"""Roots as a weekday's shape, bent by a few scores for the day, plus noise."""

from dataclasses import dataclass

import numpy as np
from scipy.fft import dct, idct
from scipy.ndimage import median_filter, uniform_filter1d

from rootunroot.arrivals.counting.calendar import weekday_of
from rootunroot.core.arrays import Floats, Ints, Mask, runs
from rootunroot.core.density.roots import root, root_variance, unroot_exact

from .history import History

_MOST_SCORES = 6
_UNUSUAL_DAY, _UNUSUAL_INTERVAL = 4.5, 5.0  # in standard deviations
_SHORTEST_CLOSURE = 3  # intervals


@dataclass(frozen=True, eq=False)
class Factors:
    shapes: Floats
    """The mean root, a row a kind of day. Where it is closed, that of an empty interval."""
    loadings: Floats
    """Kinds x scores x intervals. The first score is the day's volume, as a share of the usual."""
    noise: Floats
    """What is left of a root's variance, a row a kind."""
    kinds: Ints
    scores: Floats
    is_usual: Mask
    is_odd_cell: Mask
    roots: Floats

    @property
    def expected(self) -> Floats:
        """Each day's fitted roots. An unusual day's scores do not count."""
        bends = np.einsum("jm,jmk->jk", self.scores, self.loadings[self.kinds])
        return self.shapes[self.kinds] + np.where(self.is_usual[:, None], bends, 0)


def fit_factors(history: History) -> Factors:
    """A first fit finds unusual intervals and a second unusual days. The third leaves both out."""
    roots, kinds = root(history.counts), history.kinds(history.days)
    seen = np.isfinite(roots)
    is_usual = (
        ~np.isin(history.days, list(history.holidays))
        & history.open_weekdays[weekday_of(history.days)]
    )

    def fit(is_usual: Mask, is_odd: Mask) -> tuple[Factors, Floats]:
        used = seen & ~is_odd
        shapes = _shapes(roots, used & is_usual[:, None], kinds, history)
        loadings = _loadings(shapes)
        scores, left = _scores(np.where(used, roots - shapes[kinds], 0), used, loadings[kinds])
        noise = _noise(left, used & is_usual[:, None], shapes, kinds, loadings.shape[1])
        factors = Factors(shapes, loadings, noise, kinds, scores, is_usual, is_odd, roots)
        return factors, left / np.sqrt(np.maximum(noise[kinds], 0.25))

    _, z = fit(is_usual, np.zeros_like(seen))
    # One outage bends its day's fit, so its neighbours must not be blamed with it.
    is_odd = np.abs(z) > np.maximum(_UNUSUAL_INTERVAL, np.abs(z).max(axis=1, keepdims=True) / 2)
    factors, z = fit(is_usual, is_odd)
    is_unusual = _are_unusual(factors.scores[:, 0], np.mean(z**2, axis=1), kinds, factors.shapes)
    return fit(is_usual & ~is_unusual, is_odd)[0]


def _smoothed(values: Floats, variance: float) -> Floats:
    """Wiener shrinkage in the cosine basis, with the power averaged over nearby frequencies."""
    spectrum = dct(values, norm="ortho")
    power = uniform_filter1d(spectrum**2, min(9, len(values)), mode="nearest")
    gain = np.maximum(1 - variance / np.maximum(power, 1e-12), 0)
    return idct(spectrum * gain, norm="ortho")


def _shapes(roots: Floats, used: Mask, kinds: Ints, history: History) -> Floats:
    member = (kinds == np.arange(7)[:, None]) * 1.0
    number = member @ used
    heights = member @ np.where(used, roots - 0.5, 0) / np.maximum(number, 1)
    common = (heights * number).sum(axis=0) / np.maximum(number.sum(axis=0), 1)
    left = np.where(used, roots - 0.5 - heights[kinds], 0)
    jitter = np.sum(np.diff(left) ** 2) / 2 / max(used.sum() - np.count_nonzero(number), 1)

    shapes = np.full_like(heights, 0.5)
    for kind in np.flatnonzero(history.open_weekdays):
        is_seen = number[kind] > 0
        if not is_seen.any():  # Its only days were holidays, or followed one.
            shapes[kind] += common
            continue
        base = common * (heights[kind] @ common) / max(common[is_seen] @ common[is_seen], 1e-12)
        own = _smoothed((heights[kind] - base) * is_seen, 1.3 * jitter / number[kind].max())
        shapes[kind] += np.maximum(base + own, 0) * is_seen
        for start, stop in runs(heights[kind] == 0):
            if stop - start >= _SHORTEST_CLOSURE or not common[start:stop].any():
                shapes[kind, start:stop] = 0.5
    return shapes


def _loadings(shapes: Floats) -> Floats:
    """Waves in the share of the usual day that has passed, scaled by the shape."""
    heights = np.sqrt(unroot_exact(shapes))
    heights *= np.minimum(heights / 0.7, 1)  # A sparse interval's root responds less.
    busy = heights.sum(axis=0)
    passed = (np.cumsum(busy) - busy / 2) / max(busy.sum(), 1e-12)
    count = max(1, min(_MOST_SCORES, int(np.count_nonzero(busy)) // 4))
    return heights[:, None, :] * np.cos(np.pi * np.arange(count)[:, None] * passed)


def _scores(residuals: Floats, used: Mask, loadings: Floats) -> tuple[Floats, Floats]:
    design = loadings * used[:, None]
    # The ridge matters only for short or nearly empty days, which say little about their shape.
    information = design @ design.mT + np.diag([1e-6, *[25.0] * (design.shape[1] - 1)])
    scores = np.linalg.solve(information, design @ residuals[..., None])[..., 0]
    return scores.astype(float), residuals - np.einsum("jm,jmk->jk", scores, design)


def _noise(left: Floats, used: Mask, shapes: Floats, kinds: Ints, scores: int) -> Floats:
    """Poisson's variance, plus an excess that grows with the level."""
    poisson, size = root_variance(unroot_exact(shapes)), left.shape[1]
    squares = left**2 * size / max(size - scores, 1)
    excess = ((squares - poisson[kinds]) * used).sum(axis=0)
    level = ((shapes[kinds] - 0.5) * used).sum(axis=0)
    pooled = uniform_filter1d(np.array([excess, level]), max(size // 12, 1), mode="nearest")
    return poisson + np.maximum(pooled[0], 0) / np.maximum(pooled[1], 1e-9) * (shapes - 0.5)


def _are_unusual(volume: Floats, roughness: Floats, kinds: Ints, shapes: Floats) -> Mask:
    """Against the days round about, so that a lasting change of level is not called unusual."""
    departure = volume - median_filter(volume, 11, mode="mirror")
    chance = 0.25 / np.maximum(unroot_exact(shapes).sum(axis=1), 1e-9)[kinds]
    deviation = np.sqrt((1.4826 * np.median(np.abs(departure))) ** 2 + chance)
    return (np.abs(departure) > _UNUSUAL_DAY * deviation) | (
        roughness > 3 * max(np.median(roughness), 1)
    )
