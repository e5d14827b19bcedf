"""The simultaneous band, on the root scale: where the true curve may lie.

Its middle is the `auto` curve or, for any other smoother, the spline that Cp picks, so no setting
of a smoother can spoil it. Each edge lies a weighted sum of four smooth terms away:

    tube      the tube formula's half-width for a local quadratic, which has next to no bias
    noise     the same multiplier times the middle's own standard error
    bend      detail in the middle that is finer than the bandwidth, and so partly smoothed away
    dissent   how far the local quadratic lies from the middle, on that edge's side

What the days add to the local quadratic's variance is added in full. Last, no edge lies beyond
Bonferroni's intervals for the bins themselves, which need no allowance for bias.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rootunroot.core.arrays import Floats
from rootunroot.core.density.roots import root
from rootunroot.core.density.scatter import Scatter
from rootunroot.core.numerics.kernels import KERNELS
from rootunroot.core.numerics.local import GridPolynomial
from rootunroot.core.smoothers.base import Smoothed
from rootunroot.core.smoothers.spline import Spline

from .bands import Tube, floored_noise, interval_half_width, least_upper_counts, tube_round

TERMS = ("tube", "noise", "bend", "dissent")

# The terms' weights by the number of arrivals, as `python -m benchmarks tune_band` prints them.
# A small sample needs more room, since `auto` then leans on formulas that it cannot check.
_WEIGHTS_ROUND_AUTO = {
    100: (0.15, 1.17, 0.63, 0.71),
    500: (0.15, 0.96, 0.31, 0.37),
    5000: (0.15, 0.89, 0.81, 0.02),
}
_WEIGHTS_ROUND_SPLINE = {
    100: (0.95, 0.0, 0.29, 0.79),
    500: (0.87, 0.0, 0.5, 0.74),
    5000: (0.64, 0.0, 1.56, 0.52),
}

# A bin's mean exceeds the height at its centre by a 24th of the second difference. Twice
# that allows for the difference being read off the bins themselves.
_CENTRE_FROM_MEAN = 2 / 24
# The bins' scatter round their blurred selves, in its own deviations, that Bonferroni's edges get.
_ROOM_FOR_SCATTER = 1.0
_DAYS_BLUR_BANDWIDTHS = 4  # enough to leave the edges no wavier than the curve on real call logs


@dataclass(frozen=True)
class RootBand:
    """Roots, one a bin. `least_upper` is a count: the rule of three for empty stretches."""

    lower: Floats
    middle: Floats
    upper: Floats
    least_upper: Floats

    @classmethod
    def round(cls, middle: Floats, below: Floats, above: Floats, least: Floats) -> "RootBand":
        """The upper edge is measured from an empty bin's root where the middle dips under that."""
        return cls(middle - below, middle, np.maximum(middle, root(0)) + above, least)


class Reference:
    """What the band takes from the counts alone, whatever its middle."""

    def __init__(self, scatter: Scatter, level: float, with_volume: bool) -> None:
        gaussian = KERNELS["gaussian"]
        bandwidth = scatter.linear_bandwidth
        hat = GridPolynomial(scatter.weights, bandwidth, 2, gaussian, scatter.periodic)
        errors = scatter.day_errors(with_volume)
        self.quadratic = hat.apply(scatter.roots)
        self.noise = floored_noise(scatter, hat.leverage)
        self.tube: Tube = tube_round(scatter, hat, self.noise, errors, level)
        self.least_upper = least_upper_counts(scatter, hat.leverage, level)
        self.arrivals = scatter.total / scatter.dispersion_near(hat.leverage.sum())
        """As many Poisson arrivals as would say as much."""
        self.blur = _blur(scatter, bandwidth)
        self.from_days = _from_days(scatter, self.tube, self.blur)
        level_of_a_bin = 1 - (1 - level) / scatter.size
        bin_noise = floored_noise(scatter, np.ones(len(scatter)))
        self.bonferroni = interval_half_width(scatter, bin_noise, errors, level_of_a_bin)

    def typical(self, *rows: Floats) -> Floats:
        """Each row's root mean square over a bandwidth: its size, made as smooth as the curve."""
        return np.sqrt(np.maximum(self.blur(np.square(rows)), 0))

    def terms(self, middle: Floats, leverage: Floats) -> Floats:
        """The four terms for the lower edge and for the upper, with shape (2, 4, bins)."""
        detail = middle - self.blur(middle)
        # Taking it twice leaves a sharp bend and drops a broad one, which the middle follows.
        bend = detail - self.blur(detail)
        dissent = self.quadratic - middle
        tube, noise, bend, below, above = self.tube.multiplier * self.typical(
            self.tube.poisson / self.tube.multiplier,
            np.sqrt(self.noise * np.maximum(leverage, 0)),
            bend,
            np.minimum(dissent, 0),
            np.maximum(dissent, 0),
        )
        return np.array([[tube, noise, bend, below], [tube, noise, bend, above]])


def _blur(scatter: Scatter, bandwidth: float) -> Callable[[Floats], Floats]:
    """The Gaussian local mean over the observed bins."""
    observed = scatter.observed.astype(float)
    return GridPolynomial(observed, bandwidth, 0, KERNELS["gaussian"], scatter.periodic).apply


def _from_days(scatter: Scatter, tube: Tube, blur: Callable[[Floats], Floats]) -> Floats:
    """What the days add to the half-width, in quadrature.

    A burst on one day makes their variance ragged, so its ratio to Poisson's is averaged widely.
    A root mean square of that ratio leans to its highs, which keeps room round the burst.
    """
    if scatter.data.days is None:
        return np.zeros(len(scatter))
    ratio = tube.half_width**2 / np.maximum(tube.poisson**2, 1e-300)
    wide_blur = _blur(scatter, _DAYS_BLUR_BANDWIDTHS * scatter.linear_bandwidth)
    excess = np.sqrt(np.maximum(wide_blur(np.maximum(ratio - 1, 0) ** 2), 0))
    return np.sqrt(excess * np.maximum(blur(tube.poisson**2), 0))


def truth_band(scatter: Scatter, smoothed: Smoothed, level: float, with_volume: bool) -> RootBand:
    """A band that holds all the true roots with chance `level`."""
    if smoothed.mixture is None:
        return scatter.remember(_band_round_spline, level, with_volume)
    reference = scatter.remember(Reference, level, with_volume)
    return _band(scatter, reference, smoothed.fitted, smoothed.hat.leverage, _WEIGHTS_ROUND_AUTO)


def _band_round_spline(scatter: Scatter, level: float, with_volume: bool) -> RootBand:
    # The spline's noise is in step with the tube term, so its costly leverage is not needed.
    reference = scatter.remember(Reference, level, with_volume)
    middle = Spline().smooth(scatter).fitted
    return _band(scatter, reference, middle, np.zeros(len(scatter)), _WEIGHTS_ROUND_SPLINE)


def _band(
    scatter: Scatter,
    reference: Reference,
    middle: Floats,
    leverage: Floats,
    table: dict[int, tuple[float, float, float, float]],
) -> RootBand:
    weights = np.array(
        [
            np.interp(np.log(reference.arrivals), np.log(list(table)), column)
            for column in zip(*table.values(), strict=True)
        ]
    )
    terms = reference.terms(middle, leverage)
    chance, bias = weights[:2] @ terms[:, :2], weights[2:] @ terms[:, 2:]
    below, above = np.minimum(
        np.hypot(chance, reference.from_days) + bias, _reach_of_bins(scatter, reference, middle)
    )
    return RootBand.round(middle, below, above, reference.least_upper)


def _reach_of_bins(scatter: Scatter, reference: Reference, middle: Floats) -> Floats:
    """How far below and above the middle Bonferroni's intervals reach, with their teeth filled.

    At a bandwidth under a bin the blur does next to nothing, and these are the intervals as such.
    """
    residuals = scatter.roots - middle
    shift = reference.blur(residuals)
    half_width, teeth = reference.typical(reference.bonferroni, residuals - shift)
    half_width += _ROOM_FOR_SCATTER * teeth
    reach = np.array([half_width - shift, half_width + shift])
    if not scatter.data.are_intervals:
        bends = np.diff(np.pad(scatter.roots, 1, "wrap" if scatter.periodic else "edge"), 2)
        reach += _CENTRE_FROM_MEAN * reference.typical(np.maximum(bends, 0), np.minimum(bends, 0))
    return np.maximum(reach, 0)
