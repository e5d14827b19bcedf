"""Where the bins lie: equal steps on the data's axis, or on an asinh of it for heavy tails."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats


@dataclass(frozen=True)
class Axis:
    """The support [low, high].

    With a `spread`, bins are equal in spread * asinh((x - middle) / spread), which has the data's
    own units near `middle` and compresses the tails.
    """

    low: float
    high: float
    periodic: bool = False
    middle: float = 0.0
    spread: float | None = None

    def warp(self, x: Floats) -> Floats:
        if self.spread is None:
            return x
        return self.spread * np.arcsinh((x - self.middle) / self.spread)

    @property
    def warped_ends(self) -> tuple[float, float]:
        if self.spread is None:
            return self.low, self.high
        low, high = self.warp(np.array([self.low, self.high]))
        return float(low), float(high)

    def step(self, bins: int) -> float:
        """The width of a bin on the warped axis."""
        low, high = self.warped_ends
        return (high - low) / bins

    def edges(self, bins: int) -> Floats:
        """`bins + 1` points that cut the support into equal warped steps, in the data's units."""
        points = self.warped_ends[0] + self.step(bins) * np.arange(bins + 1.0)
        if self.spread is not None:
            points = self.middle + self.spread * np.sinh(points / self.spread)
        points[0], points[-1] = self.low, self.high
        return points

    def centers(self, bins: int) -> Floats:
        return self.edges(2 * bins)[1::2]

    def jacobian(self, x: Floats) -> Floats | float:
        """The slope of `warp`, which turns a density on the warped axis into one in x."""
        if self.spread is None:
            return 1.0
        return 1 / np.hypot(1.0, (x - self.middle) / self.spread)
