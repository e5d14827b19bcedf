"""Normal humps on an even floor, added one at a time and fitted by maximum likelihood."""

import numpy as np
from scipy.fft import dct, idct
from scipy.linalg.lapack import dposv

from ...arrays import Floats
from .problem import Guess, Problem, averaged

_MOST_HUMPS = 14
_COST_PER_HUMP = 8.0
_MOST_STEPS = 21
_GAIN_WORTH_A_STEP = 0.08


class _Model:
    """Parameters: the floor's log height, then each hump's log height, middle and log width."""

    def __init__(self, problem: Problem, parameters: Floats) -> None:
        self.parameters = parameters
        log_height, middle, log_width = parameters[1:].reshape(-1, 3).T[..., None]
        self._per_width = np.exp(-log_width)
        self._z = (np.arange(0.5, len(problem)) - middle) * self._per_width
        self._humps = np.exp(np.maximum(log_height - self._z**2 / 2, -40))
        self.rate = np.exp(parameters[0]) + self._humps.sum(axis=0)
        self.likelihood = problem.counts @ np.log(self.rate) - self.rate @ problem.exposure

    def jacobian(self) -> Floats:
        rows = np.empty((len(self.parameters), len(self.rate)))
        tilted = self._humps * self._z
        rows[0], rows[1::3] = np.exp(self.parameters[0]), self._humps
        rows[2::3], rows[3::3] = tilted * self._per_width, tilted * self._z
        return rows

    def restraint(self) -> Floats:
        """A little information on each parameter, for humps that the data barely sees."""
        least = np.full(len(self.parameters), 0.1)
        least[2::3] *= self._per_width[:, 0] ** 2
        least[3::3] *= 2
        return least


def _climb(problem: Problem, parameters: Floats) -> tuple[_Model, Floats]:
    """Levenberg-Marquardt on Fisher's information. Returns the model and its leverage."""
    bins, count = len(problem), len(parameters) // 3
    lowest = np.array([-14, *[-10, -bins, -0.6] * count])
    highest = np.array([40, *[40, 2 * bins, np.log(2 * bins)] * count])
    model, damping = _Model(problem, parameters), 0.01
    for _ in range(_MOST_STEPS):
        jacobian, restraint = model.jacobian(), model.restraint()
        weighted = jacobian * (problem.exposure / model.rate)
        information = weighted @ jacobian.T
        gradient = jacobian @ (problem.counts / model.rate - problem.exposure)
        for _ in range(5):
            extra = damping * information.diagonal() + (1 + 10 * damping) * restraint
            step = dposv(information + np.diag(extra), gradient)[1]
            trial = _Model(problem, np.clip(model.parameters + step, lowest, highest))
            if trial.likelihood > model.likelihood:
                break
            damping *= 8
        gain = trial.likelihood - model.likelihood
        model, damping = trial if gain > 0 else model, damping / 6
        if not gain > _GAIN_WORTH_A_STEP:
            break
    covariance = np.linalg.inv(information + np.diag(restraint + 1e-9 * information.diagonal()))
    return model, ((covariance @ jacobian) * weighted).sum(axis=0)


def humps(problem: Problem) -> Guess:
    bins, pilot = len(problem), problem.pilot.rate
    t, total = np.arange(0.5, bins), pilot.sum()
    widths = np.geomspace(0.8, bins / 5, 12)[:, None]
    blur = np.exp(-((np.pi * np.arange(bins) / bins * widths) ** 2) / 4)

    def most_wanted(rate: Floats) -> list[float]:
        """The hump with the largest score statistic."""
        residuals = (problem.counts - rate * problem.exposure) / (rate + 0.3)
        score = idct(blur**2 * dct(residuals)) * widths * np.sqrt(2 * np.pi)
        information = idct(blur * dct(problem.exposure / (rate + 0.3))) * widths * np.sqrt(np.pi)
        information = np.maximum(information, 1e-6 * information.max())
        best = np.unravel_index(np.argmax(score / np.sqrt(information)), score.shape)
        height = max(1.3 * score[best] / information[best], 1e-3)
        return [np.log(height), t[best[1]], np.log(widths[best[0], 0])]

    middle = pilot @ t / total
    width = max(np.sqrt(pilot @ (t - middle) ** 2 / total), 0.6)
    floor = max(pilot.min(), problem.mean_rate / 100)
    parameters = np.array([np.log(floor), np.log(total / width / 2.5), middle, np.log(width)])
    rates, leverages, scores = [], [], []
    for count in range(1, min(_MOST_HUMPS, bins // 6) + 1):
        model, leverage = _climb(problem, parameters)
        rates.append(model.rate)
        leverages.append(leverage)
        scores.append(model.likelihood - _COST_PER_HUMP * count)
        if np.argmax(scores) < count - 2:
            break
        parameters = np.append(model.parameters, most_wanted(model.rate))
    costs = _COST_PER_HUMP * np.arange(1.0, len(rates) + 1)
    return averaged(problem, np.array(rates), np.array(leverages), costs, temperature=1.5)
