"""Confidence bands on the root scale, where the noise is known."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from rootunroot.core.arrays import Floats, runs
from rootunroot.core.density.scatter import Scatter
from rootunroot.core.numerics.kernels import KERNELS
from rootunroot.core.numerics.local import GridPolynomial
from rootunroot.core.smoothers.base import Hat

FEWEST_DAYS_FOR_SANDWICH = 8

# Calibrated by simulation on the tuning shapes. Widening at bends also catches noise's largest
# excursions, so a long tube's multiplier can give some back.
_BEND_FROM_NOISE, _MEAN_BEND_FROM_NOISE = 0.6, 0.55  # of the half-width
_WIGGLE_LENGTH = 13  # in bandwidths
_TUBE_LENGTHS, _TUBE_TRIMS = (8, 30), (1.0, 0.87)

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


def truth_band(scatter: Scatter, level: float, with_volume: bool) -> tuple[Floats, Floats, Hat]:
    """The middle and half-width of a band for the true roots, and the hat of its middle.

    The middle is local quadratic at the bandwidth that Cp picks for local linear, which makes its
    bias small except at features as narrow as that bandwidth. There the band is widened.
    """
    bandwidth = scatter.linear_bandwidth
    hat = GridPolynomial(scatter.weights, bandwidth, 2, KERNELS["gaussian"], scatter.periodic)
    middle, noise = hat.apply(scatter.roots), floored_noise(scatter, hat.leverage)
    half_width = simultaneous_half_width(
        scatter, hat, noise, scatter.day_errors(with_volume), level, trimmed=True
    )

    return middle, half_width + _allowance_for_bias(scatter, middle, half_width), hat


def _allowance_for_bias(scatter: Scatter, middle: Floats, half_width: Floats) -> Floats:
    """A sharp bend within one bandwidth, beyond any that noise would make, marks a narrow feature.

    A run of such bends marks wiggles, and finer ones that cannot be seen often lie beside them.
    """
    bandwidth = scatter.linear_bandwidth
    lag, mode = max(1, round(bandwidth)), "wrap" if scatter.periodic else "nearest"
    highest = partial(maximum_filter1d, mode=mode)
    mean = partial(uniform_filter1d, size=_WIGGLE_LENGTH * lag | 1, mode=mode)
    # The fourth difference tells a sharp bend from a broad one, which the quadratic follows.
    second = _second_difference(np.where(scatter.observed, middle, np.nan), lag, scatter.periodic)
    fourth = _second_difference(np.nan_to_num(second), lag, periodic=True)
    # Under a bin's width the fit keeps all the noise, whose bends are then about twice as large.
    scale = highest(half_width, 2 * lag + 1) * np.interp(bandwidth, [0.5, 1], [1.9, 1])
    bend = np.nan_to_num(np.minimum(np.abs(second), np.abs(fourth))) / np.maximum(scale, 1e-12)
    feature = highest(np.maximum(bend - _BEND_FROM_NOISE, 0) * scale, 2 * lag + 1)
    typical = np.sqrt(np.abs(mean(np.minimum(bend, 1.5) ** 2)))
    wiggles = np.clip(typical - _MEAN_BEND_FROM_NOISE, 0, 0.5)
    return feature + half_width * mean(highest(wiggles, _WIGGLE_LENGTH * lag | 1))


def _second_difference(values: Floats, lag: int, periodic: bool) -> Floats:
    difference = np.roll(values, lag) - 2 * values + np.roll(values, -lag)
    if not periodic:
        difference[:lag] = difference[-lag:] = np.nan
    return difference


def tube_chance(c: Floats, length: float, stretches: int = 1) -> Floats:
    """The chance that a standardised fit with a path of this length passes c somewhere."""
    return 2 * stretches * ndtr(-c) + length / np.pi * np.exp(-(c**2) / 2)


def tube_multiplier(level: float, length: float, stretches: int = 1) -> float:
    candidates = np.linspace(10, 0, 2001)
    misses = tube_chance(candidates, length, stretches)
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
    scatter: Scatter,
    hat: GridPolynomial,
    noise: Floats,
    errors: Floats | None,
    level: float,
    trimmed: bool = False,
) -> Floats:
    """`noise` is each value's Poisson variance, and `errors` what each day adds to each value."""
    variance = np.maximum(hat.covariance(noise), 0)
    stretches = max(1, len(runs(scatter.observed)))
    length = hat.path_length(noise, variance)
    multiplier = tube_multiplier(level, length, stretches)
    multiplier *= float(np.interp(length, _TUBE_LENGTHS, _TUBE_TRIMS)) if trimmed else 1
    days = scatter.data.days
    if errors is None or days is None:
        return multiplier * np.sqrt(variance)
    smoothed = hat.apply(errors)
    if len(days) < FEWEST_DAYS_FOR_SANDWICH:
        return _dispersed(multiplier, variance, smoothed)
    usable = variance > 0
    flipped = np.quantile(
        largest_flipped_statistics(smoothed[:, usable], variance[usable], _SIGN_FLIPS), level
    )
    # Flipped residuals reach less far than true errors, the more so with a mean for each weekday.
    flipped = stdtrit(days.freedom, stdtr(len(days) - 1, flipped)) * (1 + 1 / days.freedom)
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


def largest_flipped_statistics(smoothed: Floats, least_variance: Floats, draws: int) -> Floats:
    """The largest t statistic along the axis, each time the days' errors get random signs."""
    days, bins = smoothed.shape
    flips = np.random.default_rng(0).integers(0, 2, (draws, days), dtype=np.int8)
    signs = (2 * flips - 1).astype(np.float32)
    largest = np.zeros(draws)
    for start in range(0, bins, _BINS_PER_FLIP_BLOCK):
        block = smoothed[:, start : start + _BINS_PER_FLIP_BLOCK].astype(np.float32)
        floor = least_variance[start : start + _BINS_PER_FLIP_BLOCK].astype(np.float32)
        squares = (signs @ block) ** 2
        variance = np.maximum(np.sum(block**2, axis=0) - squares / days, floor)
        largest = np.maximum(largest, (squares / variance).max(axis=1))
    return np.sqrt(largest)
