"""The members of the mixture, and how their weights follow from their fits."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from rootunroot.core.arrays import Floats

from .binned import BinnedSample, MemberFit
from .families import decays, families
from .humps import humps
from .single_peak import heavy_tailed_peak, power_peak
from .spectral import kernel_estimate, smooth_with_jumps
from .splines import PSpline
from .steps import steps


@dataclass(frozen=True)
class Member:
    name: str
    fit: Callable[[BinnedSample], MemberFit | None]
    head_start: float
    cost_per_df: float
    """Above 1 because a member that chooses its own form spends more freedom than it shows."""


# The numbers here and below are those that `python -m benchmarks tune` prints.
MEMBERS = (
    Member("smoothing spline", lambda problem: problem.pilot, -0.3, 2.60),
    Member("simple formulas", families, 2.5, 2.82),
    Member("decaying formulas", decays, -0.1, 1.52),
    Member("heavy-tailed peak", heavy_tailed_peak, -0.1, 2.66),
    Member("pointed or flat peak", power_peak, 1.5, 2.35),
    Member("normal humps", humps, 0.9, 2.38),
    Member("flat steps", partial(steps, expected_cuts=8), 1.4, 1.74),
    Member("smooth with jumps", smooth_with_jumps, -1.4, 1.95),
    Member("kernel estimate", kernel_estimate, 0.4, 1.62),
    Member("root spline", PSpline(False, 3, None, rounds=8), -1.0, 1.54),
    Member("adaptive root spline", PSpline(False, 3, 0.03, rounds=16), -1.1, 1.78),
    Member("log spline", PSpline(True, 2, None, rounds=8), 0.9, 2.02),
    Member("adaptive log spline", PSpline(True, 3, 0.05, rounds=10), -0.5, 2.01),
    Member("sharply adaptive log spline", PSpline(True, 3, 0.008, rounds=25), -1.7, 2.02),
    Member("spike spline", PSpline(True, 2, 0.002, rounds=10, fine=True), -1.5, 2.66),
)
SHARPNESS = 0.50

_SQUARED_ERROR_SHARE = 0.4


def misfit_and_df(problem: BinnedSample, guess: MemberFit) -> tuple[float, float]:
    """Both blend the likelihood's view, fair to quiet times, with squared error's, on the peaks."""
    pilot = problem.pilot.rate
    typical = (pilot**2 @ problem.exposure) / (pilot @ problem.exposure)
    squares = (guess.rate**2 @ problem.exposure / 2 - guess.rate @ problem.counts) / typical
    blend = np.array([1 - _SQUARED_ERROR_SHARE, _SQUARED_ERROR_SHARE])
    misfit = blend @ [-problem.log_likelihood(guess.rate), squares]
    return float(misfit), float(blend @ [guess.leverage.sum(), guess.leverage @ pilot / typical])


def fit_members(problem: BinnedSample) -> dict[Member, MemberFit]:
    """Each member that suits the problem, scaled to account for every arrival."""
    guesses = {}
    for member in MEMBERS:
        guess = member.fit(problem)
        if guess and 0 < (expected := guess.rate @ problem.exposure) < np.inf:
            guesses[member] = MemberFit(
                guess.rate * (problem.counts.sum() / expected), guess.leverage
            )
    return guesses


def scores(problem: BinnedSample, guesses: dict[Member, MemberFit]) -> Floats:
    """Log weights: exponential weighting on an estimate of each member's risk."""
    misfit, df = np.transpose([misfit_and_df(problem, guess) for guess in guesses.values()])
    head_start, cost = np.transpose([(member.head_start, member.cost_per_df) for member in guesses])
    return head_start - SHARPNESS * (misfit + cost * df)
