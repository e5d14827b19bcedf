"""Normal humps on an even floor: rate = floor + sum of height * exp(-z^2 / 2).

Humps join one at a time. Each is added beside the others or split from one, wherever Rao's score
statistic promises most, and then all are refitted. The fits are averaged by likelihood less cost.
"""

from dataclasses import dataclass
from functools import lru_cache, partial
from math import log, pi, sqrt

import numpy as np
from scipy.fft import dct, idct

from rootunroot.core.arrays import Floats

from .binned import BinnedSample, MemberFit
from .likelihood import RESTRAINT, maximise_likelihood, restrained

_MOST_HUMPS = 14
_FEWEST_BINS_A_HUMP = 6  # Two for each of its parameters.

# A narrow hump could have been found in more places, so it needs more evidence.
_COST_PER_HUMP = 2.0
_COST_PER_LOG_PLACES = 1.5
_TEMPERATURE = 1.5  # The search found the best of many fits, so differences are overstated.
_LEAST_PROMISE = 12  # A score statistic below this seldom leads to a hump that pays its cost.

# Bounds, which only keep a wild step from overflowing. Widths are in bins.
_LOWEST_LOG_FLOOR = -14
_LOG_HEIGHTS = (-10, 40)
_LOWEST_LOG_RATE = -40
_NARROWEST = 0.55
_LEAST_STARTING_FLOOR = 0.01  # As a share of the mean rate.

_WIDTHS_TRIED = 12  # For a new hump, from under a bin to a fifth of the range.
_NARROWEST_TRIED = 0.8
_WIDEST_TRIED = 0.2
_LEAST_VARIANCE = 0.3  # In an empty stretch, one arrival is no evidence of a hump.
_OVERSHOOT = 1.3  # The others shrink once it joins, so a hump starts taller than its residual.
_TINY = 1e-9

_PREFERENCE_FOR_SPLITS = 1.2  # There are fewer splits to choose from, so fewer look good by luck.
# The two parts of a split: changes in log height, in the middle (in widths) and in log width.
_LEANING = np.array([[-0.25, -0.35, -0.3], [-1.1, 0.6, 0.1]])
_POINTED = np.array([[-0.5, 0, -0.4], [-0.9, 0, 0.3]])
_FLAT_TOPPED = np.array([[-0.35, -0.7, -0.35], [-0.35, 0.7, -0.35]])


@lru_cache(maxsize=64)
def _bounds(bins: int, humps: int) -> tuple[Floats, Floats]:
    lowest = [_LOG_HEIGHTS[0], -bins, log(_NARROWEST)]
    highest = [_LOG_HEIGHTS[1], 2 * bins, log(2 * bins)]
    return np.array([_LOWEST_LOG_FLOOR, *lowest * humps]), np.array([highest[0], *highest * humps])


class _Humps:
    """Parameters: the floor's log height, then each hump's log height, middle and log width."""

    def __init__(self, t: Floats, parameters: Floats) -> None:
        lowest, highest = _bounds(len(t), len(parameters) // 3)
        self.parameters = np.minimum(np.maximum(parameters, lowest), highest)
        log_height, middle, log_width = self.parameters[1:].reshape(-1, 3).T[..., None]
        self.per_width = np.exp(-log_width)
        self.z = (t - middle) * self.per_width
        self.humps = np.exp(np.maximum(log_height - 0.5 * self.z * self.z, _LOWEST_LOG_RATE))
        self.floor = np.exp(self.parameters[0])
        self.rate = self.floor + self.humps.sum(axis=0)

    def jacobian(self) -> Floats:
        rows = np.empty((len(self.parameters), len(self.rate)))
        tilted = self.humps * self.z
        rows[0] = self.floor
        rows[1::3] = self.humps
        rows[2::3] = tilted * self.per_width
        rows[3::3] = tilted * self.z
        return rows

    def restraint(self) -> Floats:
        information = np.full(len(self.parameters), RESTRAINT)
        information[2::3] *= self.per_width[:, 0] ** 2  # A middle moves in widths.
        information[3::3] *= 2
        return information


@dataclass(frozen=True)
class _Move:
    """Parameters with one more hump, and twice the log-likelihood that it is expected to gain."""

    parameters: Floats
    promise: float


def normal_humps(sample: BinnedSample) -> MemberFit:
    """Add humps until more have stopped paying for themselves."""
    t = np.arange(0.5, len(sample))
    start = _one_hump(sample, t)
    rates, leverages, costs, scores = [], [], [], []
    for count in range(1, min(_MOST_HUMPS, len(sample) // _FEWEST_BINS_A_HUMP) + 1):
        model, leverage = maximise_likelihood(sample, partial(_Humps, t), start)
        log_places = np.log1p(len(sample) * model.per_width).sum()
        rates.append(model.rate)
        leverages.append(leverage)
        costs.append(_COST_PER_HUMP * count + _COST_PER_LOG_PLACES * log_places)
        scores.append(sample.log_likelihood(model.rate) - costs[-1])
        if scores[-1] < max(scores):
            break
        move = max(_added(sample, model), _split(sample, model), key=lambda move: move.promise)
        if move.promise < _LEAST_PROMISE:
            break
        start = move.parameters
    return sample.averaged(np.array(rates), np.array(leverages), costs, _TEMPERATURE)


def _one_hump(sample: BinnedSample, t: Floats) -> Floats:
    """The parameters of a hump with the pilot's mean and variance."""
    pilot = sample.pilot
    total = pilot.sum()
    middle = pilot @ t / total
    width = max(sqrt(pilot @ (t - middle) ** 2 / total), _NARROWEST)
    floor = max(pilot.min(), _LEAST_STARTING_FLOOR * sample.mean_rate)
    return np.array([log(floor), log(total / width / sqrt(2 * pi)), middle, log(width)])


@lru_cache(maxsize=8)
def _trial_humps(bins: int) -> tuple[Floats, Floats, Floats]:
    """Some widths, and the cosine transforms of a hump h of each width and of h^2."""
    widths = np.geomspace(_NARROWEST_TRIED, _WIDEST_TRIED * bins, _WIDTHS_TRIED)[:, None]
    fall = np.exp(-((pi * np.arange(bins) / bins * widths) ** 2) / 4)
    return widths[:, 0], sqrt(2 * pi) * widths * fall**2, sqrt(pi) * widths * fall


def _added(sample: BinnedSample, model: _Humps) -> _Move:
    """The new hump h with the largest (sum h residual / variance)^2 / (sum h^2 / variance)."""
    widths, hump, squared_hump = _trial_humps(len(sample))
    variance = model.rate + _LEAST_VARIANCE
    score = idct(hump * dct((sample.counts - model.rate * sample.exposure) / variance))
    information = idct(squared_hump * dct(sample.exposure / variance))
    information = np.maximum(information, sqrt(_TINY) * information.max())
    best = width, place = divmod(int(np.argmax(score * np.abs(score) / information)), len(sample))
    height = max(_OVERSHOOT * score[best] / information[best], sqrt(_TINY))
    parameters = np.append(model.parameters, [log(height), place + 0.5, log(widths[width])])
    return _Move(parameters, score[best] ** 2 / information[best])


def _split(sample: BinnedSample, model: _Humps) -> _Move:
    """The hump whose residuals show most skewness and kurtosis, cut in two.

    Those are the scores for Hermite's third and fourth functions, less what refitting can explain.
    """
    z = model.z
    skewed = model.humps * z * (z * z - 3)
    shapes = np.vstack([skewed, z * skewed - 3 * model.humps * (z * z - 1)])
    precision = sample.exposure / model.rate
    jacobian = model.jacobian()
    weighted = jacobian * precision
    information = restrained(weighted @ jacobian.T, model.restraint())
    shapes -= np.linalg.solve(information, weighted @ shapes.T).T @ jacobian
    scores = shapes @ (sample.counts / model.rate - sample.exposure)
    statistics = (scores / np.sqrt(shapes**2 @ precision + _TINY)).reshape(2, -1)

    best = int(np.argmax((statistics**2).sum(axis=0)))
    skewness, kurtosis = statistics[:, best]
    if abs(skewness) > abs(kurtosis):
        changes = _LEANING * [1, np.sign(skewness), 1]
    else:
        changes = _POINTED if kurtosis > 0 else _FLAT_TOPPED
    before, hump, after = np.split(model.parameters, [1 + 3 * best, 4 + 3 * best])
    parts = hump + changes * [1, np.exp(hump[2]), 1]
    promise = _PREFERENCE_FOR_SPLITS * (skewness**2 + kurtosis**2)
    return _Move(np.concatenate([before, after, parts.ravel()]), promise)
