"""Whether two groups' arrivals differ, where, and by how much."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, stdtr, stdtrit

from rootunroot.core.arrays import Floats, Ints, runs
from rootunroot.core.binning.axis import Axis
from rootunroot.core.binning.counts import Counts, Days
from rootunroot.core.density.fit import Fit
from rootunroot.core.density.scatter import Scatter
from rootunroot.core.numerics.kernels import KERNELS
from rootunroot.core.numerics.local import GridPolynomial
from rootunroot.errors import InputError, check_choice, check_level

from .bands import (
    FEWEST_DAYS_FOR_SANDWICH,
    largest_flipped_statistics,
    tube_chance,
    tube_multiplier,
)

ON = ("shape", "volume")

_FLIPS = 4000
_FEWEST_WEEKS = 4


@dataclass(frozen=True)
class Stretch:
    """Where the band leaves zero. `ratio` is the first group's level over the second's there."""

    start: float
    end: float
    difference: float
    ratio: float


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The first group less the second: in density for shape, in rate for volume."""

    on: str
    level: float
    pvalue: float
    """For no difference anywhere, allowing for the number of comparisons."""
    stretches: list[Stretch]
    x: Floats
    difference: Floats
    lower: Floats
    upper: Floats
    basis: str
    """What the variance was taken from."""

    def __repr__(self) -> str:
        where = (
            ", ".join(f"{s.start:.4g} to {s.end:.4g} (x{s.ratio:.2f})" for s in self.stretches)
            or "nowhere"
        )
        return (
            f"Difference in {self.on}: p = {self.pvalue:.2g}, from {self.basis}\n  differs   "
            f"{where}"
        )


def compare(
    first: Fit,
    second: Fit,
    on: str = "shape",
    *,
    level: float = 0.95,
    comparisons: int = 1,
    paired: bool | None = None,
) -> Comparison:
    """Compare two fits on the coarser one's bins, with a simultaneous band for their difference.

    Both groups' counts get one linear smoother, so equal groups have no bias between them. Days
    that the groups share are paired, and two separate periods are compared in whole weeks. For
    tables without dates, say `paired=True` if their rows are the same days.

    >>> import numpy as np, rootunroot as ru
    >>> rng = np.random.default_rng(0)
    >>> early, late = (ru.estimate(rng.beta(a, 5, 2000), (0, 1)) for a in (4, 5))
    >>> ru.compare(early, late).pvalue < 0.001
    True
    """
    check_choice("on", on, ON)
    check_level(level)
    scatters = _on_common_bins(first.scatter, second.scatter)
    size, axis, step = len(scatters[0]), scatters[0].data.axis, scatters[0].step
    both = scatters[0].observed & scatters[1].observed
    if both.sum() < 4:
        raise InputError("The two groups were hardly ever observed at the same times.")
    bandwidth = float(
        np.clip(1.5 * max(s.linear_bandwidth for s in scatters), max(size / 80, 0.6), size / 12)
    )
    hat = GridPolynomial(both.astype(float), bandwidth, 0, KERNELS["gaussian"], axis.periodic)

    # What one arrival in each bin adds to each group's curve.
    units = [both / np.where(both, s.data.exposure, 1) / step for s in scatters]
    if on == "shape":
        units = [
            u / np.maximum(u @ s.data.counts * step, 1e-300)
            for u, s in zip(units, scatters, strict=True)
        ]
    curves = [hat.apply(u * s.data.counts) for u, s in zip(units, scatters, strict=True)]
    # The Poisson variance if the groups were alike, from a few arrivals a window at the least.
    noise = (
        units[0]
        * units[1]
        * hat.apply(scatters[0].data.counts + scatters[1].data.counts + 2 * hat.leverage)
    )
    variance = np.maximum(hat.covariance(noise), 1e-300)

    errors, basis, freedom = _clustered_errors(scatters, units, on == "volume", paired)
    miss = (1 - level) / comparisons
    difference = curves[0] - curves[1]
    smoothed = hat.apply(errors)
    if len(errors) >= FEWEST_DAYS_FOR_SANDWICH:
        # Bursts are rare, so a stretch that happened to have none would seem too steady.
        between_days = np.sum(smoothed**2, axis=0)
        variance *= max(
            1, 0.7 * np.average((between_days / variance)[both], weights=variance[both])
        )
        deviation = np.sqrt(np.maximum(between_days, variance))
        flipped = largest_flipped_statistics(smoothed[:, both], variance[both], _FLIPS)
        flipped = stdtrit(freedom, stdtr(len(errors) - 1, flipped))
        largest = np.max(np.abs(difference / deviation)[both])
        multiplier, pvalue = (
            np.quantile(flipped, 1 - miss),
            (1 + np.sum(flipped >= largest)) / (_FLIPS + 1),
        )
    else:
        dispersion = max(np.sum(smoothed**2) / variance.sum(), 1)
        deviation, length = np.sqrt(variance * dispersion), hat.path_length(noise, variance * both)
        spare = 2.0 * freedom if dispersion > 1 else np.inf
        multiplier = stdtrit(spare, ndtr(tube_multiplier(1 - miss, length)))
        largest = -stdtrit(
            np.inf, max(stdtr(spare, -np.max(np.abs(difference / deviation)[both])), 1e-300)
        )
        pvalue = tube_chance(largest, length)

    x, edges = axis.centers(size), axis.edges(size)
    in_data_units = np.where(both, axis.jacobian(x), np.nan)
    half = multiplier * deviation
    stretches = [
        Stretch(
            float(edges[a]),
            float(edges[b]),
            float(np.mean((difference * in_data_units)[a:b])),
            float(curves[0][a:b].sum() / max(curves[1][a:b].sum(), 1e-300)),
        )
        for side in (1, -1)
        for a, b in runs(both & (side * difference > half))
    ]
    middle, lower, upper = (in_data_units * (difference + side * half) for side in (0, -1, 1))
    stretches.sort(key=lambda stretch: stretch.start)
    pvalue = min(float(pvalue) * comparisons, 1.0)
    return Comparison(on, level, pvalue, stretches, x, middle, lower, upper, basis)


def _on_common_bins(*scatters: Scatter) -> list[Scatter]:
    size, axes = min(map(len, scatters)), [scatter.data.axis for scatter in scatters]
    axis = axes[0]
    if all(own.is_inferred and not own.is_warped for own in axes):
        axis = Axis(min(own.low for own in axes), max(own.high for own in axes))
    elif np.abs(axis.edges(size) - axes[1].edges(size)).max() > 1e-9 * (axis.high - axis.low):
        raise InputError(
            "To be compared, two fits need the same support. Give both the same support or hours."
        )
    return [_rebinned(scatter, axis, size) for scatter in scatters]


def _rebinned(scatter: Scatter, axis: Axis, size: int) -> Scatter:
    """A bin that straddles a new edge is shared between its two sides."""
    data, bins = scatter.data, len(scatter)
    places = np.interp(axis.edges(size), data.axis.edges(bins), np.arange(bins + 1.0)).round(6)
    if np.array_equal(places, np.arange(bins + 1)):
        return scatter
    index = np.minimum(places.astype(int), bins - 1)

    def sums(values: Floats) -> Floats:
        before = np.insert(np.cumsum(values, axis=-1), 0, 0, axis=-1)[..., index]
        return np.diff(before + values[..., index] * (places - index))

    def pair(source: Counts | Days) -> tuple[Floats, Floats]:
        if data.axis.is_inferred:
            return sums(source.counts), np.ones(size)
        return sums(source.counts), sums(source.exposure) * size / bins

    days = data.days and Days(*pair(data.days), data.days.dates)
    return Scatter(Counts(axis, *pair(data), days))


def _clustered_errors(
    scatters: list[Scatter], units: list[Floats], with_volume: bool, paired: bool | None
) -> tuple[Floats, str, int]:
    """What each independent day or week adds to the difference; their name; their freedom."""
    a, b = (scatter.data.days for scatter in scatters)
    parts = [
        sign * unit * days.departures(with_volume)
        for sign, unit, days in zip((1, -1), units, (a, b), strict=True)
        if days
    ]
    if not (a and b):
        known = a or b
        return (
            np.vstack([np.zeros((0, len(units[0]))), *parts]),
            "the days" if known else "Poisson noise",
            known.freedom if known else 1,
        )
    labels, basis, freedom = _clusters(a, b, paired)
    _, cluster = np.unique(labels, return_inverse=True)
    errors = np.zeros((cluster.max() + 1, len(units[0])))
    np.add.at(errors, cluster, np.vstack(parts))
    return errors, basis, max(min(freedom, len(errors) - 1), 1)


def _clusters(a: Days, b: Days, paired: bool | None) -> tuple[Ints, str, int]:
    if a.dates is not None and b.dates is not None and paired is not False:
        dates = np.concatenate([a.dates, b.dates])
        if np.intersect1d(a.dates, b.dates).size:
            return dates, "paired days", max(a.freedom, b.freedom)
        weeks = [
            np.unique(days, return_inverse=True)[1]
            for days in ((d - d[0]) // 7 for d in (a.dates, b.dates))
        ]
        is_apart = a.dates[-1] < b.dates[0] or b.dates[-1] < a.dates[0]
        if is_apart and min(week[-1] for week in weeks) + 1 >= _FEWEST_WEEKS:
            return (
                np.concatenate([weeks[0], -1 - weeks[1]]),
                "whole weeks",
                int(weeks[0][-1] + weeks[1][-1]),
            )
    elif paired:
        if len(a) != len(b):
            raise InputError("Paired tables need the same days, in the same order.")
        return np.tile(np.arange(len(a)), 2), "paired days", a.freedom
    # Welch's degrees of freedom, for equally variable days.
    shares = np.array([1 / len(a), 1 / len(b)])
    return (
        np.arange(len(a) + len(b)),
        "separate days",
        int(shares.sum() ** 2 / np.sum(shares**2 / [a.freedom, b.freedom])),
    )
