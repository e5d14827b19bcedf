"""What a file says about the work that its calls bring."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import softmax

from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.core.arrays import Floats, Ints
from rootunroot.errors import InputError
from rootunroot.planning.timetable import Timetable

from .settings import StaffingSettings

_HALF_LIVES = (7, 14, 28, 56, math.inf)  # Days. With the last, the whole file counts alike.
_DAYS_AHEAD = 28  # About how far ahead people are rostered.
_FEWEST_DAYS = 7  # Before the first forecast that is scored, and as many after it.
_MOST_ORIGINS = 365
_JUDGED_DAYS = 20  # The smoothings are weighed by how well they foretold so many last days,
_TEMPER = 3.0  # of which this many count as one, since a spell of long calls often passes.
_WEEKDAY_DOUBT = 9.0  # A weekday has its own handle time only beyond three standard errors.
_TINY = 1e-12  # Keeps a zero out of a denominator or a logarithm.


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
        weekdays: Each one's own factor, from Monday.
    """

    factor: float = 1.0
    cv: float = 0.0
    weekdays: tuple[float, ...] = (1.0,) * 7


def handle_drift(calls: Arrivals, minutes: int = 60) -> Drift:
    """The mean of several exponential smoothings of the daily means, short and long.

    It is scored on the four weeks after each past day. That error, less the 1 / n that n
    exponential handle times have by chance, is the doubt about a coming day's mean.
    """
    service = calls.service(needs=["handle"])
    days = service.by("date").query("handle_seconds > 0")
    counts = days["answered"].fillna(days["offered"]).to_numpy()
    if len(days) < 2 * _FEWEST_DAYS or not counts.all():
        return Drift()
    # A day that is open only in the evening must not get the evening's long calls twice.
    usual = _by_hours_alone(calls, minutes).reindex(days.index)
    means = (days["handle_seconds"] / usual.fillna(service.totals["handle_seconds"])).to_numpy()
    kinds = days.index.day_of_week.to_numpy()
    weekdays = _weekday_factors(kinds, means, counts)
    means = means / weekdays[kinds]

    numbers = (days.index - days.index[0]).days.to_numpy()
    origins = np.arange(max(_FEWEST_DAYS, len(days) - _MOST_ORIGINS), len(days))
    lead = numbers - numbers[origins, None]
    weights = counts * ((lead > 0) & (lead <= _DAYS_AHEAD))
    if not weights.any():
        return Drift()
    memories = [counts * (lead <= 0) * 0.5 ** (np.abs(lead) / life) for life in _HALF_LIVES]
    levels = np.array([memory @ means / memory.sum(axis=1) for memory in memories])
    error = np.average((means / levels.mean(axis=0)[:, None] - 1) ** 2, weights=weights)
    chance = np.sum(weights / counts) / weights.sum()
    misses = counts[origins[1:]] * (means[origins[1:]] - levels[:, :-1]) ** 2
    level = float(_trust(misses[:, -_JUDGED_DAYS:]) @ levels[:, -1])
    return Drift(level, math.sqrt(max(error - chance, 0)), tuple(weekdays.tolist()))


def _by_hours_alone(calls: Arrivals, minutes: int) -> pd.Series:
    """Each day's mean handle time, had it depended only on the times of day of its calls."""
    offered = calls.service(needs=()).table("offered", minutes).fillna(0)
    middles = (Timetable.of(offered, "calls", minutes).offsets + minutes / 2) / 60
    return offered @ handle_by_hour(calls, middles % 24) / offered.sum(axis=1)


def _weekday_factors(kinds: Ints, means: Floats, counts: Floats) -> Floats:
    """A weekday that stands t standard errors from 1 keeps 1 - doubt / t^2 of its difference."""
    shares = means / np.average(means, weights=counts)
    calls = np.maximum(np.bincount(kinds, counts, 7), 1)
    gaps = np.bincount(kinds, counts * (shares - 1), 7) / calls
    left = shares - 1 - gaps[kinds]
    noise = counts @ left**2 / (len(kinds) - len(np.unique(kinds)))
    doubts = _WEEKDAY_DOUBT * noise / calls
    return 1 + gaps * np.maximum(1 - doubts / np.maximum(gaps**2, _TINY), 0)


def _trust(misses: Floats) -> Floats:
    """Each smoothing's weight: its normal likelihood on the last days, tempered. A row each."""
    squares = np.maximum(misses.sum(axis=1), _TINY)
    return softmax(-misses.shape[1] / 2 * np.log(squares) / _TEMPER)


def patience_of(calls: Arrivals) -> float:
    """Callers' mean patience in seconds; infinity if none gave up, or the file cannot say."""
    patience = float(calls.service(needs=["wait"]).totals["patience_seconds"])
    return patience if patience > 0 else math.inf


def patience_in_use(calls: Arrivals, settings: StaffingSettings) -> float:
    """The patience that `settings` give, or else the file's; infinity if callers never give up."""
    if not settings.callers_give_up:
        return math.inf
    return settings.patience_seconds or patience_of(calls)
