"""Choosing the bandwidth and the degree at each x.

1. Fit every candidate, a degree with a bandwidth, at a few hundred knots.
2. The best single one, by generalised cross-validation (Craven and Wahba, 1979), gives the local
   noise variance. It also gives a ruler: distances below are in its degrees of freedom.
3. Blend the candidates into a pilot curve, by Mallows' Cp in a window round each knot.
4. Take the pilot as the truth. Each candidate's squared bias and variance are then known, without
   the noise that Cp has. Blend again by their sum.
5. Keep the blend's mean degree, and the one bandwidth that has the blend's leverage. Widen it
   where the curve would rest on under five rows, unless they plainly show a bend.
6. Smooth both along x.

The constants were set on the tuning sets of `benchmarks/curves.py`.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from rootunroot.core.arrays import Floats
from rootunroot.core.numerics.kernels import KERNELS
from rootunroot.core.regression.design import reference_bandwidth
from rootunroot.core.regression.points import TINY, Points
from rootunroot.core.regression.sample import Sample
from rootunroot.core.regression.smoothness import Smoothness, degree_share

from .candidates import Candidates
from .knots import Knots

_GCV_INFLATION = 1.4  # Kim and Gu's (2004) guard against its rare, very rough choices
_RESIDUAL_LOSS = 1.2  # A residual's variance falls by about this many times its leverage.
_MOST_COUNTED_LEVERAGE = 0.8  # so that a lone point keeps a little freedom
_NOISE_KNOTS = 8  # the deviation of the window for the noise variance
_LEAST_NOISE = 1e-6  # of its mean, where y is constant for a stretch
_ROUNDING_NOISE = 1e-20  # in squared ranges of y, for data with no noise at all
_CP_PENALTY = 4.2  # Mallows' 2 is too little when many windows each get a choice.
_OWN_NOISE_SHARE = 0.55  # of the penalty: then one wild y does not pass for a spike
_EASING = 0.3  # of the bandwidth: the deviation of the window that smooths the bandwidth itself
_EVEN_PLACES = 100  # at which it is held, where knots are further apart
_LEAST_EXPONENT = -60.0  # Still smaller shares would slow the arithmetic, and change nothing.

# Scores against a fit that leaves the range of y, and for each unit of leverage beyond a sound one.
_OUT_OF_RANGE_SCORE = 10
_SOUND_LEVERAGE, _LEVERAGE_SCORE = 0.2, 4
_PLAIN_MISS = 0.7  # in noise deviations
_WARY_LEVERAGE = 0.1  # Robust weights distrust sparse x, so their window reaches well past it.
_SPARSE_TO_DENSE = (0.15, 0.3)  # of the typical density; an even design has half at its ends
# Where the curve's variance over the rows is under this share of the noise's, a lone row that is
# far off is likelier noise than a bend. The leverage is then held to the square of their ratio.
_CLEAR_SIGNAL = 0.25
_MOST_COUNTED_SIGNAL = 25  # noise variances from any one row, so that a wild y is no signal
_ALWAYS_ALLOWED_LEVERAGE = 0.02  # Resting on 50 rows is enough, however faint the curve.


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
    """`degrees` are consecutive. The choice is made without design weights."""
    knots = Knots.of(sample)
    usual, wary = _Contest(knots, degrees).outcomes()
    wary = _blend(usual, wary, _sparseness(knots.points, reference_bandwidth(sample)))
    x, window = _easing(knots.points.x, usual.bandwidths)

    def eased(choice: _Choice) -> Smoothness:
        bandwidths, own = (
            np.interp(x, knots.points.x, v) for v in (choice.bandwidths, choice.degrees)
        )
        bandwidths = np.exp(window @ np.log(bandwidths)) / KERNELS[kernel].deviation
        return Smoothness(x, bandwidths, np.clip(window @ own, degrees[0], degrees[-1]))

    return replace(eased(usual), wary=eased(wary))


def _sparseness(knots: Points, bandwidth: float) -> Floats:
    """From 0 where the density of x is near that at a typical row, to 1 where it is far lower."""
    density = _falling(((knots.x[:, None] - knots.x) / bandwidth) ** 2 / 2) @ knots.weight
    return np.interp(density / np.average(density, weights=knots.weight), _SPARSE_TO_DENSE, (1, 0))


def _blend(first: "_Choice", second: "_Choice", share: Floats) -> "_Choice":
    """With this share of the second at each knot."""
    return _Choice(
        first.bandwidths * (second.bandwidths / first.bandwidths) ** share,
        first.degrees + share * (second.degrees - first.degrees),
        first.fits + share * (second.fits - first.fits),
    )


def _easing(knots: Floats, bandwidths: Floats) -> tuple[Floats, Floats]:
    """Places, and a window over them that rounds off corners, which would kink the curve."""
    even, step = np.linspace(knots[0], knots[-1], _EVEN_PLACES, retstep=True)
    is_in_gap = np.diff(knots)[np.searchsorted(knots, even[1:-1]) - 1] > step
    x = np.union1d(knots, even[1:-1][is_in_gap])
    reach = _EASING * np.interp(x, knots, bandwidths)
    distances = (x[:, None] - x) / np.minimum.outer(reach, reach)
    return x, _rows_to_one(_falling(distances**2 / 2) * np.gradient(x))


@dataclass(frozen=True)
class _Choice:
    """A Gaussian bandwidth and a degree at each knot, and the fit that they give."""

    bandwidths: Floats
    degrees: Floats
    fits: Floats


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

    def outcomes(self) -> tuple[_Choice, _Choice]:
        """The usual choice, and the one for robust weights where x is sparse."""
        precision = 1 / (self._variance[:, None] * self._row_weight)
        own_noise = 1 + _OWN_NOISE_SHARE * (self._own_variance / self._variance - 1)
        cp = (self._misfit - self._misfit[:, [self._best]]) * precision
        cp += _CP_PENALTY * own_noise[:, None] * self._freedom
        pilot = np.sum(self._shares(cp, _PILOT) * self._fits, axis=1)

        refits, spread = map(_by_knot, self._candidates.refitted(pilot, self._variance))
        risks = ((refits - pilot[:, None]) ** 2 + spread) * self._weight * precision
        shares = self._shares(risks, _FINAL)

        wanted = np.exp(np.sum(shares * np.log(np.maximum(self._leverage, TINY)), axis=1))
        degree = shares @ self._degree
        most = self._most_leverage(pilot)
        wary = self._choice(wanted, degree, np.minimum(most, _WARY_LEVERAGE))
        # Past a sound leverage, go only as far as the sound fit is plainly wrong.
        sound = self._choice(wanted, degree, np.minimum(most, _SOUND_LEVERAGE))
        miss = (sound.fits - np.sum(shares * self._fits, axis=1)) ** 2 / self._variance
        earned = _SOUND_LEVERAGE + miss / (miss + _PLAIN_MISS**2)
        return self._choice(wanted, degree, np.minimum(most, earned)), wary

    def _most_leverage(self, pilot: Floats) -> Floats:
        weight = self._weight[:, 0] / self._weight.sum()
        squares = (pilot - weight @ pilot) ** 2
        signal = weight @ np.minimum(squares, _MOST_COUNTED_SIGNAL * self._variance)
        return np.maximum((signal / self._variance / _CLEAR_SIGNAL) ** 2, _ALWAYS_ALLOWED_LEVERAGE)

    def _choice(self, wanted: Floats, degree: Floats, most: Floats) -> _Choice:
        """The bandwidths with the `wanted` leverage, or with the `most` that is allowed."""
        leverage = np.minimum(wanted, most)
        # A window that had to be widened reaches out from afar, which the lowest degree does best.
        degree = self._degrees[0] + (degree - self._degrees[0]) * (leverage / wanted) ** 2
        shares = degree_share(degree, self._degrees[:, None])
        candidates, knots = self._candidates, np.arange(len(leverage))
        leverages, fits = (
            np.einsum("dt,dth->th", shares, v) for v in (candidates.leverage, candidates.fits)
        )
        # Leverage rises as the candidates' bandwidths fall, so interpolate between two of them.
        wider = np.clip(np.sum(leverages < leverage[:, None], axis=1) - 1, 0, fits.shape[1] - 2)
        low, high = leverages[knots, wider], leverages[knots, wider + 1]
        step = np.clip((leverage - low) / np.maximum(high - low, TINY), 0, 1)
        bandwidths = (
            candidates.bandwidths[wider] ** (1 - step) * candidates.bandwidths[wider + 1] ** step
        )
        return _Choice(
            bandwidths, degree, (1 - step) * fits[knots, wider] + step * fits[knots, wider + 1]
        )


def _by_knot(values: Floats) -> Floats:
    """From (degree, knot, bandwidth) to (knot, candidate)."""
    return np.hstack(list(values))


def _falling(scores: Floats) -> Floats:
    return np.exp(np.maximum(-scores, _LEAST_EXPONENT))


def _rows_to_one(values: Floats) -> Floats:
    return values / values.sum(axis=1, keepdims=True)
