"""Each group's forecast, made to add up to the whole's."""

import numpy as np

from rootunroot.core.arrays import Floats
from rootunroot.errors import InputError

from .fitting.averages import ratio
from .fitting.parts import fit_parts
from .history import History
from .model import DaysModel

_SHARE_DAYS = 56  # A group's share is that of the last eight weeks,
_FEWEST_SHARE_DAYS = 7  # or of the days since it began, if there are this many.


def leaning_on(whole: DaysModel, history: History) -> DaysModel | None:
    """A group's own model; None if it has too few days, and must be a share of the whole."""
    try:
        return DaysModel(fit_parts(history, whole.parts.region, like=whole.parts))
    except InputError:
        return None


def recent_shares(groups: list[History], whole: History) -> Floats:
    """Of the whole's arrivals. They add up to 1."""
    shares = []
    for group in groups:
        age = len(group.totals) - int(np.argmax(group.totals > 0))
        days = min(max(age, _FEWEST_SHARE_DAYS), _SHARE_DAYS)
        shares.append(ratio(group.totals[-days:].sum(), whole.totals[-days:].sum()))
    return ratio(shares, np.sum(shares))


def divided(means: list[Floats], shares: Floats) -> Floats:
    """Each group's share of each interval: that of its own forecast, or else of its arrivals.

    This is the top-down rule by forecast proportions of Athanasopoulos, Ahmed and Hyndman (2009).
    """
    together = np.sum(means, axis=0)
    return np.where(together > 0, ratio(means, together), shares[:, None, None])
