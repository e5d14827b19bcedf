"""What each member of the mixture is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from rootunroot.core.arrays import Floats


@dataclass(frozen=True)
class MemberFit:
    rate: Floats
    leverage: Floats


@dataclass(frozen=True)
class BinnedSample:
    """Independent Poisson counts with means rate * exposure, in bins along an open interval."""

    counts: Floats
    exposure: Floats
    """Relative to its mean; zero in absent bins."""
    roots: Floats
    pilot: MemberFit
    periodic: bool
    """Whether the interval is a circle, cut open where it is quietest."""

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def mean_rate(self) -> float:
        return float(self.counts.sum() / self.exposure.sum())

    @cached_property
    def log_start(self) -> Floats:
        return np.log(self.pilot.rate + 0.02 * self.mean_rate)

    @property
    def is_even(self) -> bool:
        return bool(self.exposure.max() < 2.01 * self.exposure.min())

    @cached_property
    def has_one_peak(self) -> bool:
        """Whether filling the pilot's valleys loses little. If not, some members have no chance."""
        rate = self.pilot.rate
        filled = np.minimum(np.maximum.accumulate(rate), np.maximum.accumulate(rate[::-1])[::-1])
        filled *= self.counts.sum() / (filled @ self.exposure)
        loss = self.log_likelihood(rate) - self.log_likelihood(filled)
        return bool(loss < 5 + self.pilot.leverage.sum())

    def log_likelihood(self, rates: Floats) -> Floats:
        """Of each row of `rates`. The floor keeps one stray arrival from ruling a fit out."""
        return (
            np.log(np.maximum(rates, 1e-3 * min(self.mean_rate, 1))) @ self.counts
            - rates @ self.exposure
        )

    def step_toward(self, log_rate: Floats, proposed: Floats) -> Floats:
        """A Newton step in the log rate, kept from overshooting upward."""
        ceiling = np.maximum(log_rate, np.log(self.mean_rate / 20)) + 2
        return np.clip(np.minimum(proposed, ceiling), -30, 40)


def shares(scores: Floats) -> Floats:
    """exp(scores), scaled to sum to 1."""
    weights = np.exp(scores - scores.max())
    return weights / weights.sum()


def averaged(
    problem: BinnedSample, rivals: Sequence[MemberFit], costs: ArrayLike, temperature: float
) -> MemberFit:
    """Rival fits weighted by likelihood less cost. Their disagreement adds to the leverage."""
    rates = np.array([rival.rate for rival in rivals])
    weights = shares((problem.log_likelihood(rates) - np.asarray(costs)) / temperature)
    rate = weights @ rates
    spread = weights @ (rates - rate) ** 2 * problem.exposure / (rate + 1e-3)
    return MemberFit(rate, weights @ [rival.leverage for rival in rivals] + spread / temperature)
