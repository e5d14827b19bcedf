"""Maximum likelihood for a rate that is a nonlinear function of a few parameters."""

from collections.abc import Callable
from typing import Protocol, TypeVar

import numpy as np
from scipy.linalg.lapack import dposv

from rootunroot.core.arrays import Floats

from .binned import BinnedSample, MemberFit

_MOST_STEPS = 21
_GAIN_WORTH_A_STEP = 0.08


class Model(Protocol):
    parameters: Floats
    """As given, but moved within their bounds."""
    rate: Floats

    def jacobian(self) -> Floats:
        """The rate's derivatives, a row a parameter."""

    def restraint(self) -> Floats:
        """A little information on each parameter, for those that the data barely sees."""


M = TypeVar("M", bound=Model)


def maximise_likelihood(
    problem: BinnedSample, build: Callable[[Floats], M], start: Floats
) -> tuple[M, MemberFit]:
    """Levenberg-Marquardt steps on Fisher's information."""

    def likelihood(model: M) -> float:
        return float(problem.counts @ np.log(model.rate) - model.rate @ problem.exposure)

    model, damping = build(start), 0.01
    height = likelihood(model)
    for _ in range(_MOST_STEPS):
        jacobian, restraint = model.jacobian(), model.restraint()
        weighted = jacobian * (problem.exposure / model.rate)
        information = weighted @ jacobian.T
        gradient = jacobian @ (problem.counts / model.rate - problem.exposure)
        for _ in range(5):
            extra = damping * information.diagonal() + (1 + 10 * damping) * restraint
            trial = build(model.parameters + dposv(information + np.diag(extra), gradient)[1])
            if (gain := likelihood(trial) - height) > 0:
                model, height = trial, height + gain
                break
            damping *= 8
        damping /= 6
        if not gain > _GAIN_WORTH_A_STEP:
            break
    covariance = np.linalg.inv(information + np.diag(restraint + 1e-9 * information.diagonal()))
    return model, MemberFit(model.rate, ((covariance @ jacobian) * weighted).sum(axis=0))
