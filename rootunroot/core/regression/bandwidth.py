"""Choosing the bandwidth and the degree at each x.

1. Fit every candidate, a degree with a bandwidth, at a few hundred knots.
2. The best single one, by generalised cross-validation (Craven and Wahba, 1979), gives the local
   noise variance. It also gives a ruler: distances below are in its degrees of freedom.
3. Blend the candidates into a pilot curve, by Mallows' Cp in a window round each knot.
4. Take the pilot as the truth. Each candidate's squared bias and variance are then known, without
   the noise that Cp has. Blend again by their sum.
5. Keep the blend's mean degree, and the one bandwidth that has the blend's leverage. Widen it
   where the curve would rest on too few rows for the noise that they have.

The constants were set on the tuning half of `benchmarks/curves.py`.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from rootunroot.core.arrays import Floats
from rootunroot.core.numerics.kernels import KERNELS

from .candidates import Candidates
from .knots import Knots
from .points import TINY
from .sample import Sample
from .smoothness import Smoothness, degree_share

_GCV_INFLATION = 1.4  # Kim and Gu's (2004) guard against its rare, very rough choices
_RESIDUAL_LOSS = 1.2  # A residual's variance falls by about this many times its leverage.
_MOST_COUNTED_LEVERAGE = 0.8  # so that a lone point keeps a little freedom
_NOISE_KNOTS = 8  # the deviation of the window for the noise variance
_LEAST_NOISE = 1e-6  # of its mean, where y is constant for a stretch
_ROUNDING_NOISE = 1e-20  # in squared ranges of y, for data with no noise at all
_CP_PENALTY = 4.2  # Mallows' 2 is too little when many windows each get a choice.
_OWN_NOISE_SHARE = 0.55  # of the penalty: then one wild y does not pass for a spike
_LEAST_EXPONENT = -60.0  # Still smaller shares would slow the arithmetic, and change nothing.

# Scores against a fit that leaves the range of y, and for each unit of leverage beyond a sound one.
_OUT_OF_RANGE_SCORE = 10
_SOUND_LEVERAGE, _LEVERAGE_SCORE = 0.2, 4
# A row's leverage is at most (the curve's mean deviation / the noise's) to this power, so a lone
# row counts only where the data is precise. Resting on 50 rows is always allowed.
_SIGNAL_POWER, _ALWAYS_ALLOWED_LEVERAGE = 1.5, 0.02


@dataclass(frozen=True)
class _Blending:
    """A candidate's share at a knot is proportional to exp(-score), and is then smoothed."""

    window: float
    """The deviation of the window over which risks are summed."""
    sharpness: float
    """The score for each unit of that sum, in noise variances."""
    degree: float
    """The score for each degree."""
    smoothing: float
    """The deviation of the window over which the shares are averaged."""


_PILOT = _Blending(window=1.8, sharpness=1.5, degree=0.7, smoothing=0.5)
_FINAL = _Blending(window=0.77, sharpness=5.2, degree=0.2, smoothing=0.3)


def chosen_smoothness(sample: Sample, degrees: tuple[int, ...], kernel: str) -> Smoothness:
    """`degrees` are consecutive. Design weights play no part, so that they alone can be varied."""
    knots = Knots.of(sample)
    bandwidths, chosen_degrees = _Contest(knots, degrees).outcome()
    return Smoothness(knots.points.x, bandwidths / KERNELS[kernel].deviation, chosen_degrees)


class _Contest:
    """Its tables have a row a knot and a column a candidate."""

    def __init__(self, knots: Knots, degrees: tuple[int, ...]) -> None:
        points = knots.points
        self._knots = knots
        self._degrees = np.array(degrees)
        self._candidates = Candidates(points, degrees)
        self._degree = np.repeat(degrees, len(self._candidates.bandwidths))
        self._weight = points.weight[:, None]
        self._row_weight = (points.square / points.weight)[:, None]
        self._fits = _by_knot(self._candidates.fits)
        self._leverage = _by_knot(self._candidates.leverage)
        self._freedom = self._leverage * self._weight / self._row_weight
        self._misfit = self._weight * (points.y[:, None] - self._fits) ** 2

        self._best = self._best_single()
        self._variance, self._own_variance = self._noise()
        ruler = np.cumsum(self._freedom[:, self._best]) - self._freedom[:, self._best] / 2
        self._half_squares = (ruler[:, None] - ruler) ** 2 / 2
        lowest, highest = knots.y_range
        self._doubts = _LEVERAGE_SCORE * np.maximum(self._leverage - _SOUND_LEVERAGE, 0)
        self._doubts[(self._fits < lowest) | (self._fits > highest)] += _OUT_OF_RANGE_SCORE

    def _best_single(self) -> int:
        """The least of residual squares / (n - 1.4 df)^2, or the widest if none has any freedom."""
        used = np.sum(self._leverage * self._weight, axis=0)
        spare = self._weight.sum() - _GCV_INFLATION * used
        squares = self._misfit.sum(axis=0) + self._knots.scatter.sum()
        risk = np.divide(squares, spare**2, np.full(len(spare), np.inf), where=spare > 0)
        return int(risk.argmin())

    def _noise(self) -> tuple[Floats, Floats]:
        """One row's variance: near each knot, and from that knot's own rows."""
        squares = self._misfit[:, self._best] + self._knots.scatter
        used = _RESIDUAL_LOSS * np.minimum(self._freedom[:, self._best], _MOST_COUNTED_LEVERAGE)
        expected = self._weight[:, 0] - used * self._row_weight[:, 0]
        variance = np.divide(*gaussian_filter1d([squares, expected], _NOISE_KNOTS))
        return variance + _LEAST_NOISE * variance.mean() + _ROUNDING_NOISE, squares / expected

    def _shares(self, risks: Floats, blending: _Blending) -> Floats:
        scores = blending.sharpness * _falling(self._half_squares / blending.window**2) @ risks
        scores += self._doubts + blending.degree * self._degree
        rough = _rows_to_one(_falling(scores - scores.min(axis=1, keepdims=True)))
        return _rows_to_one(_falling(self._half_squares / blending.smoothing**2)) @ rough

    def outcome(self) -> tuple[Floats, Floats]:
        """The Gaussian bandwidth and the degree at each knot."""
        precision = 1 / (self._variance[:, None] * self._row_weight)
        own_noise = 1 + _OWN_NOISE_SHARE * (self._own_variance / self._variance - 1)
        cp = (self._misfit - self._misfit[:, [self._best]]) * precision
        cp += _CP_PENALTY * own_noise[:, None] * self._freedom
        pilot = np.sum(self._shares(cp, _PILOT) * self._fits, axis=1)

        refits, spread = map(_by_knot, self._candidates.refitted(pilot, self._variance))
        risks = ((refits - pilot[:, None]) ** 2 + spread) * self._weight * precision
        shares = self._shares(risks, _FINAL)

        wanted = np.exp(np.sum(shares * np.log(np.maximum(self._leverage, TINY)), axis=1))
        leverage = np.minimum(wanted, self._most_leverage(pilot))
        # A window that had to be widened reaches out from afar, which the lowest degree does best.
        lowest, highest = self._degrees[[0, -1]]
        degree = lowest + (shares @ self._degree - lowest) * (leverage / wanted) ** 2
        degree = np.clip(degree, lowest, highest)
        return self._bandwidths_with(leverage, degree), degree

    def _most_leverage(self, pilot: Floats) -> Floats:
        weight = self._weight[:, 0] / self._weight.sum()
        signal = weight @ np.abs(pilot - weight @ pilot)
        allowed = (signal / np.sqrt(self._variance)) ** _SIGNAL_POWER
        return np.maximum(allowed, _ALWAYS_ALLOWED_LEVERAGE)

    def _bandwidths_with(self, leverage: Floats, degree: Floats) -> Floats:
        """Interpolated between candidates, whose leverage rises as their bandwidths fall."""
        bandwidths, knots = self._candidates.bandwidths, np.arange(len(leverage))
        shares = degree_share(degree, self._degrees[:, None])
        leverages = np.einsum("dt,dth->th", shares, self._candidates.leverage)
        after = np.clip(np.sum(leverages < leverage[:, None], axis=1), 1, len(bandwidths) - 1)
        low, high = leverages[knots, after - 1], leverages[knots, after]
        steps = np.clip((leverage - low) / np.maximum(high - low, TINY), 0, 1)
        return bandwidths[after - 1] * (bandwidths[1] / bandwidths[0]) ** steps


def _by_knot(values: Floats) -> Floats:
    """From (degree, knot, bandwidth) to (knot, candidate)."""
    return np.hstack(list(values))


def _falling(scores: Floats) -> Floats:
    return np.exp(np.maximum(-scores, _LEAST_EXPONENT))


def _rows_to_one(values: Floats) -> Floats:
    return values / values.sum(axis=1, keepdims=True)
