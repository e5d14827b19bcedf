"""Fine detail that the members' average has smoothed away, put back as far as it is believable.

Real densities are rough at every scale, in ways too slight for any one member to pay for. So the
residuals are split into bands an octave apart, by differences of Gaussian blurs, and a share of
each band is added back. As in Wiener's filter the share stands for signal / (signal + noise). It is
a logistic function of the clues below, whose weights are in constants.py.
"""

from dataclasses import astuple, dataclass
from functools import lru_cache
from math import log, sqrt

import numpy as np
from scipy.fft import dct, idct
from scipy.special import expit

from rootunroot.core.arrays import Floats

from .binned import BinnedSample, MemberFit

_WIDEST_BLUR = 1 / 2  # As a share of the axis.
_NEARBY = 8  # In widths of a band's blur: enough residuals to judge their power by.

# These keep ratios and logs calm where next to nothing is expected.
_LEAST_ARRIVALS_IN_A_BLUR = 0.25
_LEAST_POWER = 0.5

# A band fades out where its blur spans fewer arrivals than this: it would draw single points.
_FEWEST_ARRIVALS_SHOWN = 6
_SMALLEST_TUNED_SAMPLE = 200

# Where bins widen along a tail, the narrowest would draw hair. So a band also fades out where its
# blur is narrower than this share of the bulk, which is the range less a share at each end.
_FINEST_SHOWN = 1 / 400
_OUTSIDE_THE_BULK = 0.02

# A smaller share of a band is mostly noise. It would gain 1% and draw dozens of tiny false peaks.
_LEAST_SHARE_KEPT = 0.1

_SOFTNESS = 0.2  # Detail is eased off as it takes the rate below this share of the average.


@dataclass(frozen=True)
class _Filters:
    """Gains in the cosine basis, a row a band."""

    widths: Floats
    """The standard deviation of each band's wider blur, in bins."""
    band: Floats
    squared_blur: Floats
    nearby: Floats
    noise_passed: Floats
    leverage: Floats
    at_an_end: Floats
    """The clue of that name, a column a bin."""


@lru_cache(maxsize=8)
def _filters(bins: int) -> _Filters:
    widths = np.exp2(np.arange(int(np.log2(_WIDEST_BLUR * bins)) + 1.0))[:, None]
    blur = np.exp(-((widths * np.pi * np.arange(bins) / bins) ** 2) / 2)
    band = np.vstack([np.ones(bins), blur[:-1]]) - blur
    middles = np.arange(0.5, bins)
    return _Filters(
        widths=widths,
        band=band,
        squared_blur=np.sqrt(blur),
        nearby=blur ** (_NEARBY**2),
        noise_passed=np.mean(band**2, axis=1, keepdims=True),
        leverage=band.mean(axis=1),
        at_an_end=1 / (1 + np.minimum(middles, bins - middles) / widths),
    )


@dataclass(frozen=True)
class Residuals:
    """The residuals of the members' average. Arrays have a row a band and a column a bin.

    Attributes:
        bands: The residual rate in each band.
        most_kept: The largest share of it that may be added back.
        clues: In the order of `DetailWeights`. Each broadcasts against the bands.
    """

    bands: Floats
    most_kept: Floats
    clues: list[Floats]


def split_residuals(sample: BinnedSample, average: MemberFit) -> Residuals:
    """What `average` leaves unexplained, by band, with the clues to how much of it is real."""
    filters = _filters(len(sample))
    # Over the root of its exposure, a count's variance is the rate.
    whitening = (sample.exposure > 0) / np.sqrt(np.where(sample.exposure > 0, sample.exposure, 1))
    residuals = (sample.counts - average.rate * sample.exposure) * whitening
    bands = idct(filters.band * dct(residuals))

    rate_nearby = np.maximum(idct(filters.squared_blur * dct(average.rate)), 0)
    padded_rate = rate_nearby + _LEAST_ARRIVALS_IN_A_BLUR / filters.widths
    power = bands**2 / (padded_rate * filters.noise_passed)
    power_nearby = np.maximum(idct(filters.nearby * dct(power)), 0)

    # Noise alone gives a band a chi-squared power, with about bins * noise_passed df.
    expected = (rate_nearby / padded_rate) @ (sample.exposure > 0)
    z_scores = (power.sum(axis=1) - expected) * np.sqrt(filters.noise_passed[:, 0] / (2 * expected))
    clues = [
        1.0,
        np.log(power_nearby + _LEAST_POWER),
        np.arcsinh(z_scores.sum() / sqrt(len(z_scores))),
        np.log(filters.widths / len(sample)),
        log(average.leverage.sum()),
        log(max(sample.total, _SMALLEST_TUNED_SAMPLE)),
        filters.at_an_end,
    ]
    most_kept = _fade(rate_nearby * filters.widths / _FEWEST_ARRIVALS_SHOWN)
    if sample.is_warped:
        most_kept *= _fade(filters.widths * _widths_over_bulk(sample) / _FINEST_SHOWN)
    return Residuals(bands * whitening, most_kept, list(map(np.asarray, clues)))


def _fade(ratio: Floats) -> Floats:
    """Next to 0 below a ratio of a half, and next to 1 above 2."""
    return 1 - 1 / (1 + np.square(ratio**2))


def _widths_over_bulk(sample: BinnedSample) -> Floats:
    """Each bin's width in the data's units, as a share of the stretch that most of it lies in."""
    ranks = sample.total * np.array([_OUTSIDE_THE_BULK, 1 - _OUTSIDE_THE_BULK])
    first, last = sample.counts.cumsum().searchsorted(ranks)
    return np.diff(sample.edges) / (sample.edges[last + 1] - sample.edges[first])


def with_detail(sample: BinnedSample, average: MemberFit) -> MemberFit:
    """`average`, with a share of each band of its residuals added."""
    residuals = split_residuals(sample, average)
    weighted_clues = zip(astuple(sample.tuning.detail), residuals.clues, strict=True)
    kept = residuals.most_kept * expit(sum(weight * clue for weight, clue in weighted_clues))
    kept *= _fade(kept / _LEAST_SHARE_KEPT)
    rate = average.rate + (kept * residuals.bands).sum(axis=0)
    # A smooth max(rate, 0), which leaves no kink.
    rate = (rate + np.hypot(rate, _SOFTNESS * average.rate)) / 2
    leverage = average.leverage + _filters(len(sample)).leverage @ kept
    return MemberFit(sample.rescaled(rate), leverage)
