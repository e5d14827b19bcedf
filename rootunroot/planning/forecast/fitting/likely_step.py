"""A step that noise hides from the survey, as in a small queue. It counts as far as it is likely.

The drift takes such a step for a run of luck, and expects it to pass. Each of its rivals says that
the level has stood still but for a step on one day. Each is weighed by its prior chance times the
likelihood of the recent days, and the forecast is the weighted mean: Bayesian model averaging.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from rootunroot.core.arrays import Floats, Ints

from .averages import TINY
from .drift import Drift

_FEWEST_DAYS = 10  # on each side of a step
_OLDEST = 63  # days; the drift has caught up with an older step
_ODDS = 0.2  # Of a step against the drift, before the days are seen.
_SIZE = 0.3  # The prior standard deviation of a step, on the log scale.
_LEAST = np.log(1.2)  # In real series, a smaller one passes as often as it lasts.
_PLAIN = 0.8  # A step that is as likely as this is named.


@dataclass(frozen=True, eq=False)
class LikelyStep:
    """The rivals, with a value for each in every array."""

    chances: Floats
    """The drift has what is left of 1."""
    ages: Ints
    """How long before the history's last day the step came."""
    sizes: Floats
    levels: Floats
    """The mean value since the step."""
    variances: Floats
    """Of those levels."""

    @classmethod
    def of(cls, drift: Drift, values: Floats, precision: Floats) -> "LikelyStep":
        """`values` and `precision` have a row for every date, and `drift` was fitted to them.

        With y and the step's indicator x centred and weighted, and g the prior variance of the step
        over that of the noise, its size is b = x.y / (x.x + 1 / g). Apart from the weights' own
        term, -2 log likelihood = n log(y.y - b x.y) + log(1 + g x.x).
        """
        rows = len(values) - 1 - drift.ages
        weights = precision[rows]
        mean = weights @ values[rows] / weights.sum()
        y = values[rows] - mean
        at = np.arange(_FEWEST_DAYS, len(rows) - _FEWEST_DAYS + 1)
        at = at[drift.ages[at] < _OLDEST]
        earlier = np.cumsum(weights)[at - 1] / weights.sum()
        xy = -np.cumsum(weights * y)[at - 1]
        xx = weights.sum() * earlier * (1 - earlier)
        yy = weights @ y**2
        noise = np.maximum((yy - xy**2 / xx) / len(rows), TINY)
        sizes = xy / (xx + noise / _SIZE**2)
        deviance = len(rows) * np.log(np.maximum(yy - sizes * xy, TINY))
        deviance += np.log1p(xx * _SIZE**2 / noise) - np.log(weights).sum()
        evidence = np.log(_ODDS / max(len(at), 1)) - deviance / 2
        evidence[np.abs(sizes) < _LEAST] = -np.inf
        # A level that has stood quite still is no sign of a step, however badly the drift fits.
        still = (np.log(weights).sum() - len(rows) * np.log(max(yy, TINY))) / 2
        chances = softmax(np.append(evidence, max(_likelihood(drift), still)))[:-1]
        variances = noise / (weights.sum() * (1 - earlier))
        return cls(chances, drift.ages[at], sizes, mean + sizes * earlier, variances)

    def mixed(self, means: Floats, variances: Floats) -> tuple[Floats, Floats]:
        """The drift's forecasts and their variances, with the rivals' mixed in."""
        gaps = self.levels - means[:, None]
        move = gaps @ self.chances
        # Whichever is right, the level may yet drift.
        return means + move, variances + (self.variances + gaps**2) @ self.chances - move**2

    @property
    def plain(self) -> tuple[int, float] | None:
        """The age and size of the likeliest step, if there is little doubt that one came."""
        if self.chances.sum() < _PLAIN:
            return None
        best = self.chances.argmax()
        return int(self.ages[best]), float(self.sizes[best])


def _likelihood(drift: Drift) -> float:
    """The drift's log likelihood. Like its rivals, it may choose its level and its noise."""
    whitener = drift.whiteners[0]
    y = drift.whitened[0][:, 0]
    one = whitener.sum(axis=1)
    left = max(y @ y - (one @ y) ** 2 / (one @ one), TINY)
    return float(np.log(np.diag(whitener)).sum() - len(y) / 2 * np.log(left))
