"""Confidence bands on the root scale, where the noise is known."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from .arrays import Floats, runs
from .kernels import KERNELS
from .local import GridPolynomial
from .scatter import Scatter
from .smoothers.base import Hat

FEWEST_DAYS_FOR_SANDWICH = 8

_SIGN_FLIPS = 1000
_BINS_PER_FLIP_BLOCK = 2048
# The variance is taken at a rate of no less than this many arrivals a smoothing window.
_LEAST_ARRIVALS_PER_WINDOW = 6.0
# With few days, each is taken to give this many degrees of freedom for the dispersion.
_FREEDOM_PER_DAY = 2


@dataclass(frozen=True, eq=False)
class Band:
    """`lower` and `upper` at the points `x`; NaN where nothing was observed."""

    x: Floats
    lower: Floats
    upper: Floats
    level: float
    kind: str
    scale: str

    def times(self, factor: float) -> "Band":
        """The band in other units."""
        return replace(self, lower=self.lower * factor, upper=self.upper * factor)

    def __repr__(self) -> str:
        width = np.nanmean(self.upper - self.lower)
        return (
            f"{100 * self.level:g}% {self.kind} band for the {self.scale} "
            f"at {self.x.size:,} points; mean width {width:.3g}"
        )


def bias_corrected_hat(scatter: Scatter) -> GridPolynomial:
    """Local quadratic at the bandwidth that Cp picks for local linear: its bias is negligible."""
    return GridPolynomial(
        scatter.weights, scatter.linear_bandwidth, 2, KERNELS["gaussian"], scatter.periodic
    )


def tube_multiplier(level: float, length: float, stretches: int = 1) -> float:
    """The c with 2 stretches (1 - Phi(c)) + (length / pi) exp(-c^2 / 2) = 1 - level."""
    candidates = np.linspace(10, 0, 2001)
    misses = 2 * stretches * ndtr(-candidates) + length / np.pi * np.exp(-(candidates**2) / 2)
    return float(np.interp(np.log1p(-level), np.log(misses), candidates))


def pointwise_half_width(scatter: Scatter, hat: Hat, level: float, with_volume: bool) -> Floats:
    variance = np.maximum(hat.covariance(floored_noise(scatter, hat.leverage)), 0)
    multiplier = float(ndtri((1 + level) / 2))
    errors, days = scatter.day_errors(with_volume), scatter.data.days
    if errors is None or days is None:
        return multiplier * np.sqrt(variance)
    if len(days) < FEWEST_DAYS_FOR_SANDWICH:
        return _dispersed(multiplier, variance, hat.apply(errors))
    between_days = np.sum(hat.apply(errors) ** 2, axis=0)
    student = stdtrit(days.freedom, (1 + level) / 2)
    return np.maximum(multiplier * np.sqrt(variance), student * np.sqrt(between_days))


def simultaneous_half_width(
    scatter: Scatter, hat: GridPolynomial, noise: Floats, errors: Floats | None, level: float
) -> Floats:
    """`noise` is each value's Poisson variance, and `errors` what each day adds to each value."""
    variance = np.maximum(hat.covariance(noise), 0)
    stretches = max(1, len(runs(scatter.observed)))
    multiplier = tube_multiplier(level, hat.path_length(noise, variance), stretches)
    days = scatter.data.days
    if errors is None or days is None:
        return multiplier * np.sqrt(variance)
    smoothed = hat.apply(errors)
    if len(days) < FEWEST_DAYS_FOR_SANDWICH:
        return _dispersed(multiplier, variance, smoothed)
    usable = variance > 0
    flipped = _sign_flip_multiplier(smoothed[:, usable], variance[usable], level)
    # The flips take one mean to have been estimated, and there is one for each weekday.
    flipped = stdtrit(days.freedom, stdtr(len(days) - 1, flipped))
    sandwich = flipped * np.sqrt(np.maximum(np.sum(smoothed**2, axis=0), variance))
    return np.maximum(multiplier * np.sqrt(variance), sandwich)


def least_upper_counts(scatter: Scatter, leverage: Floats, level: float) -> Floats:
    """The rule of three, a bin, for empty stretches that are at least a smoothing window long."""
    arrivals = 3 * np.log1p(-level) / np.log(0.05)
    least = np.zeros(len(scatter))
    starts, stops = runs(scatter.observed & (scatter.data.counts == 0)).T
    windows, exposure = (np.concatenate([[0], np.cumsum(v)]) for v in (leverage, scatter.weights))
    long = windows[stops] - windows[starts] >= 1
    for start, stop in zip(starts[long], stops[long], strict=True):
        least[start:stop] = arrivals / (exposure[stop] - exposure[start])
    return least


def floored_noise(scatter: Scatter, leverage: Floats) -> Floats:
    leverage = np.clip(leverage, 1 / scatter.size, 1)
    least_rate = _LEAST_ARRIVALS_PER_WINDOW * leverage / np.maximum(scatter.weights, 1e-12)
    return scatter.variance(least_rate)


def _dispersed(multiplier: float, variance: Floats, smoothed: Floats) -> Floats:
    """Poisson widths scaled by one dispersion, whose own error widens the part beyond Poisson."""
    excess = max(np.sum(smoothed**2) / max(variance.sum(), 1e-300) - 1, 0)
    student = stdtrit(_FREEDOM_PER_DAY * (len(smoothed) - 1), ndtr(multiplier))
    return np.sqrt(variance * (multiplier**2 + excess * student**2))


def _sign_flip_multiplier(smoothed: Floats, least_variance: Floats, level: float) -> float:
    """The quantile of the largest t statistic when the days' errors get random signs."""
    days, bins = smoothed.shape
    flips = np.random.default_rng(0).integers(0, 2, (_SIGN_FLIPS, days), dtype=np.int8)
    signs = (2 * flips - 1).astype(np.float32)
    largest = np.zeros(_SIGN_FLIPS)
    for start in range(0, bins, _BINS_PER_FLIP_BLOCK):
        block = smoothed[:, start : start + _BINS_PER_FLIP_BLOCK].astype(np.float32)
        floor = least_variance[start : start + _BINS_PER_FLIP_BLOCK].astype(np.float32)
        squares = (signs @ block) ** 2
        variance = np.maximum(np.sum(block**2, axis=0) - squares / days, floor)
        largest = np.maximum(largest, (squares / variance).max(axis=1))
    return float(np.sqrt(np.quantile(largest, level)))
