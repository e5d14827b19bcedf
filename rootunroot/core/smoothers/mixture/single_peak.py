"""One peak whose tails are fitted too: Student's t, and exp(-|z|^k), which includes Laplace's."""

from collections.abc import Callable
from functools import partial

import numpy as np

from rootunroot.core.arrays import Floats

from .binned import BinnedSample, MemberFit, averaged
from .likelihood import maximise_likelihood

_COST_PER_PARAMETER = 2.0

Tails = Callable[[Floats, float], tuple[Floats, Floats, Floats]]
"""From z^2 and k: the log height, and its derivatives in z^2 and in log k."""


def _student(squares: Floats, k: float) -> tuple[Floats, Floats, Floats]:
    log, slope = np.log1p(squares / k), -(k + 1) / 2 / (k + squares)
    return -(k + 1) / 2 * log, slope, -k / 2 * log - slope * squares


def _power(squares: Floats, k: float) -> tuple[Floats, Floats, Floats]:
    log = np.log(squares) * (k / 2)
    height = -np.exp(np.minimum(log, 5)) / 2
    return height, height * (k / 2) / squares, height * log


class _Peak:
    """Parameters: log height, middle, log width, log k and, if it leans, the sides' log ratio."""

    def __init__(self, t: Floats, tails: Tails, most_k: float, parameters: Floats) -> None:
        bins, size = len(t), len(parameters)
        lowest = [-10, -bins, -1, -0.7, -3][:size]
        highest = [40, 2 * bins, np.log(4 * bins), np.log(most_k), 3][:size]
        self.parameters = np.minimum(np.maximum(parameters, lowest), highest)
        log_height, middle, log_width, log_k, *lean = self.parameters
        self._offset = t - middle
        self._side = np.sign(self._offset)
        self._precision = np.exp(-2 * (log_width + self._side * lean[0] if lean else log_width))
        # A bin's own width blunts a cusp.
        self._squares = (self._offset**2 + 1 / 16) * self._precision
        logs, self._slope, self._by_k = tails(self._squares, np.exp(log_k))
        self.rate = np.exp(np.maximum(log_height + logs, -30))

    def jacobian(self) -> Floats:
        by_middle = -2 * self._slope * self._offset * self._precision
        by_width = -2 * self._slope * self._squares
        rows = [np.ones(len(self.rate)), by_middle, by_width, self._by_k, by_width * self._side]
        return np.array(rows[: len(self.parameters)]) * self.rate

    def restraint(self) -> Floats:
        least = np.full(len(self.parameters), 0.1)
        least[1] *= np.exp(-2 * self.parameters[2])
        return least


def _single_peak(
    tails: Tails, usual_k: float, most_k: float, problem: BinnedSample
) -> MemberFit | None:
    if not problem.has_one_peak:
        return None
    pilot, build = problem.pilot.rate, partial(_Peak, np.arange(0.5, len(problem)), tails, most_k)
    width = max(pilot.sum() / pilot.max() / 2.5, 0.7)
    start = np.array([np.log(pilot.max()), pilot.argmax() + 0.5, np.log(width), np.log(usual_k)])
    model, upright = maximise_likelihood(problem, build, start)
    _, leaning = maximise_likelihood(problem, build, np.append(model.parameters, 0))
    return averaged(problem, [upright, leaning], [0, _COST_PER_PARAMETER], temperature=1.0)


heavy_tailed_peak = partial(_single_peak, _student, 4.5, 150.0)
power_peak = partial(_single_peak, _power, 1.5, 12.0)
