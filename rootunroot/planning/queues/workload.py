"""What a file says about the work that its calls bring."""

import math
from typing import NamedTuple

import numpy as np

from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.core.arrays import Floats
from rootunroot.errors import InputError

from .settings import StaffingSettings

_HALF_LIVES = (7, 14, 28, 56, math.inf)  # Days. With the last, the whole file counts alike.
_DAYS_AHEAD = 28  # About how far ahead people are rostered.
_FEWEST_DAYS = 7  # Before the first forecast that is scored, and as many after it.
_MOST_ORIGINS = 365


def handle_by_hour(calls: Arrivals, hours: Floats) -> Floats:
    """The mean handle time at these hours of the day, smoothed."""
    service = calls.service(needs=["handle"])
    if not service.totals["handle_seconds"] > 0:
        raise InputError(
            "The data has no handle times. Give `handle_seconds`, the mean time that a call takes.",
            "handle_seconds",
        )
    return np.asarray(service.handle_curve(hours), dtype=float)


class Drift(NamedTuple):
    """How coming days' mean handle times stand to the whole file's.

    Attributes:
        factor: The recent level over the file's mean.
        cv: A day's standard deviation round that level over the level, apart from chance.
    """

    factor: float = 1.0
    cv: float = 0.0


def handle_drift(calls: Arrivals) -> Drift:
    """The mean of several exponential smoothings of the daily means, short and long.

    It is scored on the four weeks after each past day. That error, less the 1 / n that n
    exponential handle times have by chance, is the doubt about a coming day's mean.
    """
    service = calls.service(needs=["handle"])
    days = service.by("date").query("handle_seconds > 0")
    counts = days["answered"].fillna(days["offered"]).to_numpy()
    if len(days) < 2 * _FEWEST_DAYS or not counts.all():
        return Drift()
    means = days["handle_seconds"].to_numpy()
    numbers = (days.index - days.index[0]).days.to_numpy()
    origins = np.arange(max(_FEWEST_DAYS, len(days) - _MOST_ORIGINS), len(days))
    lead = numbers - numbers[origins, None]
    weights = counts * ((lead > 0) & (lead <= _DAYS_AHEAD))
    if not weights.any():
        return Drift()
    memories = [counts * (lead <= 0) * 0.5 ** (np.abs(lead) / life) for life in _HALF_LIVES]
    levels = np.mean([memory @ means / memory.sum(axis=1) for memory in memories], axis=0)
    error = np.average((means / levels[:, None] - 1) ** 2, weights=weights)
    chance = np.sum(weights / counts) / weights.sum()
    return Drift(levels[-1] / service.totals["handle_seconds"], math.sqrt(max(error - chance, 0)))


def patience_of(calls: Arrivals) -> float:
    """Callers' mean patience in seconds; infinity if none gave up, or the file cannot say."""
    patience = float(calls.service(needs=["wait"]).totals["patience_seconds"])
    return patience if patience > 0 else math.inf


def patience_in_use(calls: Arrivals, settings: StaffingSettings) -> float:
    """The patience that `settings` give, or else the file's; infinity if callers never give up."""
    if not settings.callers_give_up:
        return math.inf
    return settings.patience_seconds or patience_of(calls)
