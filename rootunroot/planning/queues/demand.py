"""The work in each interval, and the service to expect when its rate is not known exactly."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from rootunroot.core.arrays import Floats, Ints

from .steady_state import erlang_a, erlang_c

# Service falls from good to bad as the load crosses these marks, given in square roots of the
# agents from their number. A rule on each piece follows that fall, however sudden it is.
_MARKS = np.array([-2.0, 0.0, 3.0])
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(4)  # Good to about half a point of service.
_NEGLIGIBLE_SHARE = 1e-5  # Of the calls: a piece that holds less is skipped.
_LEAST_LOAD = 1e-12  # Keeps logarithms finite.
_INTERVALS_A_BLOCK = 20_000  # Each needs a row of nodes, so this bounds the memory.


class Served(NamedTuple):
    """What some agents give in each interval. The first two are shares of all its calls."""

    service_level: Floats
    abandoned: Floats
    occupancy: Floats


@dataclass(frozen=True, eq=False)
class Demand:
    """Flat arrays with a value an interval. Times are in that interval's handle times.

    Attributes:
        load: The agents that the expected calls would keep busy.
        rate_cv: The standard deviation of the true rate, as a share of its mean.
        within: The time in which a call counts as answered in time.
        patience: Callers' mean patience, or None if they wait for ever.
    """

    load: Floats
    rate_cv: Floats
    within: Floats
    patience: Floats | None

    @property
    def spread(self) -> Floats:
        """About how many agents it takes to move the service level by a standard deviation."""
        return np.sqrt(self.load + (self.load * self.rate_cv) ** 2)

    def served(self, agents: Floats, where: Ints) -> Served:
        """What whole numbers of `agents` give in the intervals `where`. Nobody answers nothing."""
        level = np.zeros(len(where))
        lost = np.ones(len(where))
        staffed = np.flatnonzero(agents > 0)
        for first in range(0, len(staffed), _INTERVALS_A_BLOCK):
            block = staffed[first : first + _INTERVALS_A_BLOCK]
            level[block], lost[block] = self._averaged(agents[block], where[block])
        occupancy = self.load[where] * (1 - lost) / np.maximum(agents, 1)
        return Served(level, lost, np.minimum(occupancy, 1))

    def served_by_any(self, agents: Floats) -> Served:
        """The same in every interval. 2.25 agents are 3 for a quarter of it and 2 for the rest."""
        whole = np.floor(agents)
        served = self.served(whole, np.arange(len(agents)))
        partly = np.flatnonzero(agents > whole)
        share = (agents - whole)[partly]
        for values, above in zip(served, self.served(whole[partly] + 1, partly), strict=True):
            values[partly] += share * (above - values[partly])
        return served

    def _averaged(self, agents: Floats, where: Ints) -> tuple[Floats, Floats]:
        rows, loads, weights = self._possible_loads(agents, where)
        within = self.within[where][rows]
        if self.patience is None:
            level = erlang_c(agents[rows], loads, within)
            lost = np.zeros_like(level)
        else:
            level, lost = erlang_a(agents[rows], loads, within, self.patience[where][rows])
        total = np.bincount(rows, weights)
        return np.bincount(rows, weights * level) / total, np.bincount(rows, weights * lost) / total

    def _possible_loads(self, agents: Floats, where: Ints) -> tuple[Ints, Floats, Floats]:
        """Quadrature over the load that a caller meets: each node's interval, load and weight.

        The rate is log-normal with mean m and log-variance v. More callers meet the busy days, so
        a caller's load is log-normal too, with median m exp(v / 2). Gauss and Legendre's rule is
        applied to its distribution function, piece by piece.
        """
        load = np.maximum(self.load[where], _LEAST_LOAD)
        deviation = np.sqrt(np.log1p(self.rate_cv[where] ** 2))
        known = np.flatnonzero(deviation == 0)
        unsure = np.flatnonzero(deviation > 0)
        median = load * np.exp(deviation**2 / 2)

        count = agents[unsure, None]
        log_marks = np.log(count / median[unsure, None]) + _MARKS / np.sqrt(count)
        inner = ndtr(log_marks / deviation[unsure, None])
        edges = np.column_stack([np.zeros(len(unsure)), inner, np.ones(len(unsure))])
        shares = np.diff(edges, axis=1)
        row, piece = np.nonzero(shares > _NEGLIGIBLE_SHARE)
        share = shares[row, piece, None]
        scores = ndtri(edges[row, piece, None] + share * (_NODES + 1) / 2).ravel()
        rows = np.repeat(unsure[row], len(_NODES))
        return (
            np.concatenate([known, rows]),
            np.concatenate([load[known], median[rows] * np.exp(deviation[rows] * scores)]),
            np.concatenate([np.ones(len(known)), (share * _WEIGHTS).ravel()]),
        )
