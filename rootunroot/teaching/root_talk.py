"""The experiments of Brown's talk on root-unroot estimation."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import ndtri

from rootunroot.core.arrays import Floats
from rootunroot.core.density.estimate import estimate_counts
from rootunroot.core.density.roots import poisson_chances, root, root_interval, unroot_exact

from .densities import TWO_HUMPS, Density


def root_moments(rates: Floats, offset: float, n: int | None = None) -> dict[str, Floats]:
    """Exact moments of sqrt(N + offset). With `n`, N is one bin's share of exactly n points."""
    counts, chance = poisson_chances(rates)
    if n is not None:
        from scipy.stats import binom  # Slow to import.

        chance = binom.pmf(counts, n, rates[:, None] / n)
    mean = chance @ np.sqrt(counts + offset)
    central = [
        np.sum(chance * (np.sqrt(counts + offset) - mean[:, None]) ** k, axis=1) for k in (2, 3, 4)
    ]
    return {
        "bias": mean**2 - rates,
        "exact bias": unroot_exact(chance @ root(counts)) - rates,
        "variance": central[0],
        "skewness": central[1] / central[0] ** 1.5,
        "kurtosis": central[2] / central[0] ** 2,
    }


def interval_coverage(rates: Floats, level: float) -> tuple[Floats, Floats]:
    """The exact chance that the root interval, and Wald's, hold each rate."""
    counts, chance = poisson_chances(rates)
    half = ndtri((1 + level) / 2) * np.sqrt(counts)
    ours, wald = (
        np.sum(chance * ((lower <= rates[:, None]) & (rates[:, None] <= upper)), axis=1)
        for lower, upper in (root_interval(counts, level), (counts - half, counts + half))
    )
    return ours, wald


RISK_DENSITIES = {
    "sine": Density(lambda t: 0.05 + 0.95 * 2 * np.sin(np.pi * t) ** 2),
    "quartic": Density(lambda t: 0.05 + 0.95 * 30 * (t * (1 - t)) ** 2),
    "parabola": Density(lambda t: 0.05 + 0.95 * 6 * t * (1 - t)),
}


def bias_terms(density: Density) -> Floats:
    """P for the kernel estimate and for root-unroot, where n^(4/5) risk = C^4 P + 1/C.

    The slides print a third derivative here, but only the second gives their table.
    """
    t, step = (np.arange(4000) + 0.5) / 4000, 1e-4
    before, f, after = (density.shape(t + side * step) for side in (-1, 0, 1))
    slope, bend = (after - before) / (2 * step), (after - 2 * f + before) / step**2
    return np.mean(np.array([bend, bend - slope**2 / (2 * f)]) ** 2, axis=1) / 576


def least_risk(bias_term: Floats) -> Floats:
    return 5 / 4**0.8 * bias_term**0.2


@dataclass(frozen=True)
class Race:
    """The kernel estimate first, and root-unroot second. Risks are times n^(4/5)."""

    t: Floats
    curves: Floats
    squared: Floats
    hellinger: Floats


def race(density: Density, n: int, seed: int, replicates: int = 200) -> Race:
    """Both with the uniform kernel, each at its own asymptotically best width.

    The formula knows no ends, so a line is fitted there: a cut-off window would swamp the risk.
    """
    from scipy.signal import savgol_filter  # Slow to import.

    bins = min(n // 8, 400)
    t = (np.arange(bins) + 0.5) / bins
    truth = density.pdf(t)
    counts = (
        np.random.default_rng(seed).multinomial(n, truth / truth.sum(), replicates).astype(float)
    )

    def smoothed(values: Floats, bias_term: float) -> Floats:
        width = int(bins * (4 * bias_term * n) ** -0.2) // 2 * 2 + 1
        return savgol_filter(values, width, 1)

    kernel, roots = map(smoothed, (counts, root(counts)), bias_terms(density))
    curves = np.array([np.maximum(kernel, 0), np.maximum(roots, 0) ** 2])
    curves /= curves.mean(axis=2, keepdims=True)
    risks = (
        n**0.8 * np.mean(error**2, axis=(1, 2))
        for error in (curves - truth, np.sqrt(curves) - np.sqrt(truth))
    )
    return Race(t, curves[:, 0], *risks)


def difficulty(density: Density, n: int, signal_to_noise: float) -> tuple[float, float]:
    """The index for a density sample and for a regression, without their common factor."""
    roots = np.sqrt(density.pdf((np.arange(4096) + 0.5) / 4096))
    return float(1 / (roots.std() * np.sqrt(n))), float(1 / (signal_to_noise * np.sqrt(n)))


def regression_sample(
    density: Density, n: int, signal_to_noise: float, seed: int
) -> tuple[Floats, Floats]:
    t = (np.arange(n) + 0.5) / n
    signal = density.pdf(t)
    return t, signal + np.random.default_rng(seed).normal(0, signal.std() / signal_to_noise, n)


@dataclass(frozen=True)
class BandTrial:
    x: Floats
    curve: Floats
    edges: dict[str, tuple[Floats, Floats]]
    holds: dict[str, np.ndarray]
    """For each kind of band, whether it holds the truth at each x."""


@lru_cache(maxsize=1024)
def band_trial(n: int, level: float, seed: int, number: int) -> BandTrial:
    edges = np.linspace(0, 1, 129)
    counts = np.histogram(TWO_HUMPS.sample(n, np.random.default_rng([seed, number])), edges)[0]
    fit = estimate_counts(counts, edges, smoother="spline")
    truth = TWO_HUMPS.pdf(fit.centers)
    bands = {kind: fit.band(level, kind) for kind in ("pointwise", "simultaneous")}
    holds = {kind: (band.lower <= truth) & (truth <= band.upper) for kind, band in bands.items()}
    return BandTrial(
        fit.centers, fit.pdf(fit.centers), {k: (b.lower, b.upper) for k, b in bands.items()}, holds
    )


def two_queues(
    days: int, day_spread: float, evening: float, seed: int
) -> tuple[Floats, Floats, Floats]:
    """Half-hour edges from 07:00, and two simulated queues. The second has an evening hump."""
    rng, edges = np.random.default_rng(seed), np.linspace(7, 24, 35)
    hours = edges[1:] - 0.25
    usual = (
        12 + 45 * np.exp(-(((hours - 10.5) / 2.2) ** 2)) + 32 * np.exp(-(((hours - 15.5) / 3) ** 2))
    )
    waves = np.cos(np.pi * np.arange(5)[:, None] * (hours - 7) / 17)
    first, second = (
        rng.poisson(rate * np.exp(day_spread * rng.normal(size=(days, 5)) @ waves / 1.7)).astype(
            float
        )
        for rate in (usual, usual * (1 + evening * np.exp(-((hours - 22) ** 2))))
    )
    return edges, first, second
