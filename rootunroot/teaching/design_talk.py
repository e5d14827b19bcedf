"""The experiments of Einbeck's talk on design weights."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rootunroot.core.arrays import Floats
from rootunroot.core.numerics.local import solve_moments
from rootunroot.core.regression.smooth import smooth
from rootunroot.core.weights import NAMED_EXPONENTS

from .asymptotics import Asymptotics

_CELLS, _PLACES = 500, 50
REPLICATES_A_BATCH = 200


@dataclass(frozen=True)
class Study:
    curve: Callable[[Floats], Floats]
    draw_x: Callable[[np.random.Generator, tuple[int, int]], Floats]
    low: float
    high: float
    noise: float
    width: float
    """The bandwidth is this times n^(-1/5)."""

    @property
    def places(self) -> Floats:
        return self.low + (self.high - self.low) * (np.arange(_PLACES) + 0.5) / _PLACES

    def sample(self, n: int, replicates: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        x = self.draw_x(rng, (replicates, n))
        return x, self.curve(x) + rng.normal(0, self.noise, x.shape)

    def errors(self, x: Floats, y: Floats) -> dict[str, Floats]:
        """Each replicate's integrated absolute error, by local linear fits under each weighting.

        All replicates are binned on one grid, so that every sum is a single matrix product.
        """
        replicates, n = x.shape
        step = (self.high - self.low) / _CELLS
        cells = (
            np.minimum((x - self.low) // step, _CELLS - 1).astype(int)
            + _CELLS * np.arange(replicates)[:, None]
        )
        counts, sums = (
            np.bincount(cells.ravel(), v, replicates * _CELLS).reshape(replicates, -1)
            for v in (None, y.ravel())
        )
        centers, bandwidth = self.low + step * np.arange(0.5, _CELLS), self.width * n**-0.2
        density = counts @ np.exp(
            np.maximum(-(((centers - centers[:, None]) / bandwidth) ** 2) / 2, -200)
        )
        u = (centers[:, None] - self.places) / bandwidth
        powers = np.exp(-u * u / 2) * u ** np.arange(3)[:, None, None]
        errors = {}
        for name, exponent in NAMED_EXPONENTS.items():
            weights = np.maximum(density, 1) ** exponent
            moments, right = (
                (v * weights @ p).reshape(len(p), -1)
                for v, p in ((counts, powers), (sums, powers[:2]))
            )
            fits = solve_moments(moments, right, 1e-12 * moments[::2])[0][0].reshape(replicates, -1)
            errors[name] = np.abs(fits - self.curve(self.places)).mean(axis=1) * (
                self.high - self.low
            )
        return errors


def _two_betas(rng: np.random.Generator, shape: tuple[int, int]) -> Floats:
    return (4 * rng.beta(2, 9, shape) - 2) * rng.choice([-1, 1], shape)


STUDIES = {
    "root": Study(np.sqrt, lambda rng, shape: rng.beta(0.5, 2, shape), 0, 1, noise=0.3, width=0.45),
    "bump": Study(lambda x: x + 2 * np.exp(-x * x), _two_betas, -2, 2, noise=0.2, width=0.7),
}


@lru_cache(maxsize=256)
def study_batch(name: str, n: int, seed: int, batch: int) -> dict[str, Floats]:
    study = STUDIES[name]
    return study.errors(
        *study.sample(n, REPLICATES_A_BATCH, np.random.default_rng([seed, n, batch]))
    )


def noise_deviation(x: Floats) -> Floats:
    return 0.1 + 0.5 * x


@dataclass(frozen=True)
class Tradeoff:
    """Each has the formula's values in its first row and the simulated ones in its second."""

    t: Floats
    bias: Floats
    variance: Floats


def tradeoff(
    degree: int, bandwidth: float, exponent: float, design_power: int, seed: int, n: int = 600
) -> Tradeoff:
    """For exp(3x) with unequal noise. The density of x is a power of the noise's deviation."""
    fine, t = np.linspace(0, 1, 2001), np.linspace(0.25, 0.75, 13)
    heights = noise_deviation(fine) ** design_power
    x = np.interp((np.arange(n) + 0.5) / n, np.cumsum(heights) / heights.sum(), fine)
    density, log_slope = (
        np.interp(t, fine, heights / heights.mean()),
        design_power * 0.5 / noise_deviation(t),
    )

    curve = smooth(
        x,
        np.exp(3 * x),
        degree,
        bandwidth,
        "epanechnikov",
        noise_deviation(x) ** (design_power * exponent),
    )
    kernels = np.array([curve.equivalent_kernel(place) for place in t])
    noise = np.random.default_rng(seed).normal(0, noise_deviation(x), (1500, n))
    theory = Asymptotics(degree, kernel="epanechnikov")
    bias = [
        theory.bias(
            bandwidth,
            (3 ** (degree + 1) * level, 3 ** (degree + 2) * level),
            slope,
            exponent * slope,
        )
        for level, slope in zip(np.exp(3 * t), log_slope, strict=True)
    ]
    variance = theory.variance(bandwidth, n, 1, 1) * noise_deviation(t) ** 2 / density
    return Tradeoff(
        t,
        np.array([bias, curve.predict(t) - np.exp(3 * t)]),
        np.array([variance, np.var(noise @ kernels.T, axis=0)]),
    )


@dataclass(frozen=True)
class Circus:
    """Basu's fifty elephants, in simulated tonnes. Samba, the first, weighs the average."""

    weights: Floats
    chances: Floats

    @classmethod
    def of(cls, toward_weights: float) -> "Circus":
        """From Basu's plan at 0 to chances in proportion to weight at 1."""
        weights = np.append(4.0, np.linspace(2.5, 5.5, 49))
        basu = np.append(99 / 100, np.full(49, 1 / 4900))
        return cls(weights, (1 - toward_weights) * basu + toward_weights * weights / weights.sum())

    @property
    def estimates(self) -> Floats:
        """Horvitz and Thompson's total, for each elephant that might be weighed."""
        return self.weights / self.chances

    @property
    def mean(self) -> float:
        return float(self.chances @ self.estimates)

    @property
    def deviation(self) -> float:
        return float(np.sqrt(self.chances @ (self.estimates - self.mean) ** 2))

    def weigh(self, seed: int) -> int:
        return int(np.random.default_rng(seed).choice(len(self.weights), p=self.chances))
