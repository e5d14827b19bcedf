"""Tails beyond the open ends of a sample.

A new point falls beyond each extreme of n others with chance 1 / (n + 1), whatever their density.
Far out, excesses follow a generalised Pareto law (Pickands, 1975). At a distance d past the end,

    chance of lying further = mass * (1 + d / (POWER * scale)) ** -POWER
"""

from dataclasses import dataclass
from math import log

import numpy as np

from rootunroot.core.arrays import Floats, Mask
from rootunroot.core.binning.counts import Counts

# A few extremes cannot tell the power. This one forgives a far point, yet has a finite variance.
_POWER = 4

_OUTER_POINTS = 8  # How many of the outermost points set the scale.

# The bins already reach a little past the extremes, which holds the rest of 1 / (n + 1).
_POINTS_IN_A_TAIL = 0.7


@dataclass(frozen=True)
class Tail:
    """The density from `end` out to `limit`, where it is cut off."""

    end: float
    limit: float
    uncut_mass: float
    scale: float

    @property
    def direction(self) -> int:
        """-1 for a lower tail and 1 for an upper one."""
        return 1 if self.limit > self.end else -1

    def _stretch(self, t: Floats | float) -> Floats:
        """1 + d / (POWER * scale)."""
        return 1 + np.abs(t - self.end) / (_POWER * self.scale)

    @property
    def _share_cut_off(self) -> float:
        return float(self._stretch(self.limit) ** -_POWER)

    @property
    def mass(self) -> float:
        """The chance of a value in this tail."""
        return self.uncut_mass * (1 - self._share_cut_off)

    def holds(self, t: Floats) -> Mask:
        """Which of `t` lie past the end, on this tail's side."""
        return t > self.end if self.direction > 0 else t < self.end

    def logpdf(self, t: Floats) -> Floats:
        """The log density at points past the end."""
        logs = log(self.uncut_mass / self.scale) - (_POWER + 1) * np.log(self._stretch(t))
        return np.where(self.direction * t > self.direction * self.limit, -np.inf, logs)

    def mass_beyond(self, t: Floats) -> Floats:
        """The chance of a value further out than each of these points past the end."""
        return self.uncut_mass * np.maximum(self._stretch(t) ** -_POWER - self._share_cut_off, 0)

    def place(self, mass_beyond: Floats) -> Floats:
        """The inverse of `mass_beyond`."""
        with np.errstate(divide="ignore"):
            stretch = (mass_beyond / self.uncut_mass + self._share_cut_off) ** (-1 / _POWER)
        return np.where(mass_beyond > 0, self._at(stretch), self.limit)

    def _at(self, stretch: Floats) -> Floats:
        return self.end + self.direction * _POWER * self.scale * (stretch - 1)

    def quadrature(self) -> tuple[Floats, Floats]:
        """Points and chances with the tail's first two moments, polynomials in v = 1 / stretch."""
        nodes, weights = np.polynomial.legendre.leggauss(_POWER)
        least = 1 / self._stretch(self.limit)
        half_range = (1 - least) / 2
        v = least + half_range * (nodes + 1)
        return self._at(1 / v), self.uncut_mass * _POWER * v ** (_POWER - 1) * half_range * weights


def open_tails(data: Counts, edges: Floats, end_heights: tuple[float, float]) -> list[Tail]:
    """A tail for each open end, the lower first, given the density's height at the two ends.

    Its scale makes it join the curve without a step. Where the curve has all but died away that
    would spread it without limit, so it is no wider than the outermost points suggest: in an
    exponential tail the k-th from the end lies about scale * log(k + 1) inside it.
    """
    if data.axis.limits is None:
        return []
    total = float(data.counts.sum())
    mass = _POINTS_IN_A_TAIL / (total + 1)
    depth = min(_OUTER_POINTS, total / 2)
    tails = []
    for limit, height, inward in zip(data.axis.limits, end_heights, (1, -1), strict=True):
        places, counts = edges[::inward], data.counts[::inward]
        if limit == places[0]:
            continue
        running = counts.cumsum()
        last = int(running.searchsorted(depth))
        unused = (running[last] - depth) / counts[last]
        inner = places[last + 1] - unused * (places[last + 1] - places[last])
        widest = float(abs(inner - places[0])) / log(depth + 1)
        tails.append(Tail(float(places[0]), limit, mass, mass / max(height, mass / widest)))
    return tails
