"""Log-linear formulas: the exponential, normal, beta and gamma, and tails that fall as a power."""

from functools import lru_cache

import numpy as np

from rootunroot.core.arrays import Floats

from .binned import BinnedSample, MemberFit, averaged

_MOST_TERMS = 7
_COST_PER_TERM = 2.0
_NEWTON_STEPS = 9
_SETTLED = 0.5  # Twice the likelihood that all the models gained in the last step.


@lru_cache(maxsize=8)
def _designs(bins: int, periodic: bool) -> tuple[Floats, Floats]:
    t = (np.arange(bins) + 0.5) / bins
    powers = list(np.polynomial.legendre.legvander(2 * t - 1, _MOST_TERMS - 1).T)
    one, line, square = powers[:3]
    left, right = np.log(t), np.log(1 - t)
    if periodic:
        waves = [wave(2 * np.pi * k * t) for k in (1, 2, 3) for wave in (np.cos, np.sin)]
        models = [[one, *waves[:terms]] for terms in (0, 2, 4, 6)] + [[one, line, square]]
    else:
        models = [powers[:terms] for terms in range(1, _MOST_TERMS + 1)]
        models += [[one, left, right], [one, left, right, line]]
        for log in (left, right):
            models += [
                [one, log, *more] for more in ([line], [log**2], [line, square], [log**2, line])
            ]
    return _padded(models)


@lru_cache(maxsize=8)
def _decay_designs(bins: int, is_rising: bool) -> tuple[Floats, Floats]:
    """Lomax's, Weibull's and the inverse Gaussian, each linearised round a few of its shapes."""
    t = (np.arange(bins)[:: -1 if is_rising else 1] + 0.5) / bins
    one, log = np.ones(bins), np.log(t)
    models = [[one, log, t**power, t**power * log] for power in (1.5, 3)]
    models.append([one, log, t, 1 / (t + 0.002)])
    for shift in (0.02, 0.06, 0.2, 0.6):
        shifted, by_shift = np.log(t + shift), shift / (t + shift)
        models += [[one, shifted, *more] for more in ([by_shift], [log], [by_shift, log])]
    return _padded(models)


def _padded(models: list[list[Floats]]) -> tuple[Floats, Floats]:
    """Each model's terms, padded with rows of zeros, and how many it has."""
    designs = np.zeros((len(models), max(map(len, models)), len(models[0][0])))
    for design, terms in zip(designs, models, strict=True):
        design[: len(terms)] = terms
    return designs, np.array([len(terms) for terms in models], dtype=float)


def families(problem: BinnedSample) -> MemberFit:
    return _fitted(problem, *_designs(len(problem), problem.periodic))


def decays(problem: BinnedSample) -> MemberFit | None:
    if problem.periodic or not problem.has_one_peak:
        return None
    is_rising = problem.pilot.rate @ np.linspace(-1, 1, len(problem)) > 0
    return _fitted(problem, *_decay_designs(len(problem), bool(is_rising)))


def _fitted(problem: BinnedSample, designs: Floats, terms: Floats) -> MemberFit:
    log_rates = np.tile(problem.log_start, (len(designs), 1))
    for _ in range(_NEWTON_STEPS):
        expected = np.exp(log_rates) * problem.exposure
        weighted = designs * expected[:, None]
        information = weighted @ designs.mT
        information += 1e-12 * information[:, :1, :1] * np.eye(designs.shape[1])
        right = designs @ (expected * log_rates + problem.counts - expected)[..., None]
        proposed = (np.linalg.solve(information, right).mT @ designs)[:, 0]
        before, log_rates = log_rates, problem.step_toward(log_rates, proposed)
        if np.sum(expected * (log_rates - before) ** 2) < _SETTLED:
            break
    rates = np.exp(log_rates)
    rates *= problem.counts.sum() / (rates @ problem.exposure)[:, None]
    leverages = ((np.linalg.inv(information) @ designs) * weighted).sum(axis=1)
    rivals = list(map(MemberFit, rates, leverages))
    return averaged(problem, rivals, _COST_PER_TERM * terms, temperature=1.0)
