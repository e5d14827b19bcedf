"""Normal humps on an even floor. Each new one is added beside the others, or split from one."""

from functools import lru_cache, partial

import numpy as np
from scipy.fft import dct, idct

from rootunroot.core.arrays import Floats

from .binned import BinnedSample, MemberFit, averaged
from .likelihood import maximise_likelihood

_MOST_HUMPS = 14
# A narrow hump could have been found in more places, so it needs more evidence.
_COST_PER_HUMP, _COST_PER_LOG_PLACES = 2.0, 1.5
_PREFERENCE_FOR_SPLITS = 1.2
# The two parts of a split: changes in log height, in the middle (in widths) and in log width.
_LEANING = np.array([[-0.25, -0.35, -0.3], [-1.1, 0.6, 0.1]])
_POINTED = np.array([[-0.5, 0, -0.4], [-0.9, 0, 0.3]])
_FLAT_TOPPED = np.array([[-0.35, -0.7, -0.35], [-0.35, 0.7, -0.35]])


@lru_cache(maxsize=64)
def _bounds(bins: int, count: int) -> tuple[Floats, Floats]:
    lowest, highest = [-10, -bins, -0.6], [40, 2 * bins, np.log(2 * bins)]
    return np.array([-14, *lowest * count]), np.array([40, *highest * count])


class _Humps:
    """Parameters: the floor's log height, then each hump's log height, middle and log width."""

    def __init__(self, t: Floats, parameters: Floats) -> None:
        lowest, highest = _bounds(len(t), len(parameters) // 3)
        self.parameters = parameters = np.minimum(np.maximum(parameters, lowest), highest)
        log_height, middle, log_width = parameters[1:].reshape(-1, 3).T[..., None]
        self.per_width = np.exp(-log_width)
        self.z = (t - middle) * self.per_width
        self.humps = np.exp(np.maximum(log_height - self.z**2 / 2, -40))
        self.rate = np.exp(parameters[0]) + self.humps.sum(axis=0)

    def jacobian(self) -> Floats:
        rows = np.empty((len(self.parameters), len(self.rate)))
        tilted = self.humps * self.z
        rows[0], rows[1::3] = np.exp(self.parameters[0]), self.humps
        rows[2::3], rows[3::3] = tilted * self.per_width, tilted * self.z
        return rows

    def restraint(self) -> Floats:
        least = np.full(len(self.parameters), 0.1)
        least[2::3] *= self.per_width[:, 0] ** 2
        least[3::3] *= 2
        return least


def humps(problem: BinnedSample) -> MemberFit:
    bins, pilot = len(problem), problem.pilot.rate
    t, total = np.arange(0.5, bins), pilot.sum()
    middle = pilot @ t / total
    width = max(np.sqrt(pilot @ (t - middle) ** 2 / total), 0.6)
    floor = max(pilot.min(), problem.mean_rate / 100)
    start = np.array([np.log(floor), np.log(total / width / 2.5), middle, np.log(width)])

    guesses, costs, scores = [], [], []
    for count in range(1, min(_MOST_HUMPS, bins // 6) + 1):
        model, guess = maximise_likelihood(problem, partial(_Humps, t), start)
        places = np.log1p(bins * model.per_width).sum()
        guesses.append(guess)
        costs.append(_COST_PER_HUMP * count + _COST_PER_LOG_PLACES * places)
        scores.append(problem.log_likelihood(model.rate) - costs[-1])
        if np.argmax(scores) < count - 1:
            break
        moves = _added(problem, model), _split(problem, model)
        start = max(moves, key=lambda move: move[0])[1]
    return averaged(problem, guesses, costs, temperature=1.5)


@lru_cache(maxsize=8)
def _blurs(bins: int) -> tuple[Floats, Floats]:
    widths = np.geomspace(0.8, bins / 5, 12)[:, None]
    return widths, np.exp(-((np.pi * np.arange(bins) / bins * widths) ** 2) / 4)


def _added(problem: BinnedSample, model: _Humps) -> tuple[float, Floats]:
    """The largest squared score statistic for one more hump, and the parameters with it."""
    (widths, blur), variance = _blurs(len(problem)), model.rate + 0.3
    residuals = (problem.counts - model.rate * problem.exposure) / variance
    score = idct(blur**2 * dct(residuals)) * widths * np.sqrt(2 * np.pi)
    information = idct(blur * dct(problem.exposure / variance)) * widths * np.sqrt(np.pi)
    information = np.maximum(information, 1e-6 * information.max())
    best = np.unravel_index(np.argmax(score / np.sqrt(information)), score.shape)
    height = max(1.3 * score[best] / information[best], 1e-3)
    hump = [np.log(height), best[1] + 0.5, np.log(widths[best[0], 0])]
    return score[best] ** 2 / information[best], np.append(model.parameters, hump)


def _split(problem: BinnedSample, model: _Humps) -> tuple[float, Floats]:
    """The same for a hump's skewness and kurtosis, and the parameters with that hump as two."""
    z, weights, jacobian = model.z, problem.exposure / model.rate, model.jacobian()
    cubic = model.humps * z * (z * z - 3)
    shapes = np.vstack([cubic, z * cubic - 3 * model.humps * (z * z - 1)])
    weighted = jacobian * weights
    information = weighted @ jacobian.T
    information += np.diag(model.restraint() + 1e-9 * information.diagonal())
    shapes -= np.linalg.solve(information, weighted @ shapes.T).T @ jacobian
    statistics = shapes @ (problem.counts / model.rate - problem.exposure)
    statistics = (statistics / np.sqrt(shapes**2 @ weights + 1e-9)).reshape(2, -1)
    best = int(np.argmax((statistics**2).sum(axis=0)))
    (skew, kurtosis), each = statistics[:, best], model.parameters[1:].reshape(-1, 3)
    parts = _POINTED if kurtosis > 0 else _FLAT_TOPPED
    if abs(skew) > abs(kurtosis):
        parts = _LEANING * [1, np.sign(skew), 1]
    two = each[best] + parts * [1, np.exp(each[best, 2]), 1]
    start = np.append(np.delete(model.parameters, 1 + 3 * best + np.arange(3)), two)
    return _PREFERENCE_FOR_SPLITS * (skew**2 + kurtosis**2), start
