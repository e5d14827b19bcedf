"""Simple formulas: log-linear models that include the exponential, normal, beta and gamma."""

from functools import lru_cache

import numpy as np

from ...arrays import Floats
from .problem import Guess, Problem, averaged

_MOST_TERMS = 7
_COST_PER_TERM = 2.0
_NEWTON_STEPS = 9


@lru_cache(maxsize=8)
def _designs(bins: int, periodic: bool) -> tuple[Floats, Floats]:
    """Each model's terms, padded with rows of zeros, and how many it has."""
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
    designs = np.zeros((len(models), _MOST_TERMS, bins))
    for design, terms in zip(designs, models, strict=True):
        design[: len(terms)] = terms
    return designs, np.array([len(terms) for terms in models], dtype=float)


def families(problem: Problem) -> Guess:
    designs, terms = _designs(len(problem), problem.periodic)
    log_rates = np.tile(problem.log_start, (len(designs), 1))
    for _ in range(_NEWTON_STEPS):
        expected = np.exp(log_rates) * problem.exposure
        weighted = designs * expected[:, None]
        information = weighted @ designs.mT
        information += 1e-12 * information[:, :1, :1] * np.eye(_MOST_TERMS)
        right = designs @ (expected * log_rates + problem.counts - expected)[..., None]
        proposed = (np.linalg.solve(information, right).mT @ designs)[:, 0]
        log_rates = problem.step_toward(log_rates, proposed)
    rates = np.exp(log_rates)
    rates *= problem.counts.sum() / (rates @ problem.exposure)[:, None]
    leverages = ((np.linalg.inv(information) @ designs) * weighted).sum(axis=1)
    return averaged(problem, rates, leverages, _COST_PER_TERM * terms, temperature=1.0)
