"""What a file says about the work that its calls bring."""

import math

import numpy as np

from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.core.arrays import Floats
from rootunroot.errors import InputError

from .settings import StaffingSettings


def handle_by_hour(calls: Arrivals, hours: Floats) -> Floats:
    """The mean handle time at these hours of the day, smoothed."""
    if not calls.service().totals["handle_seconds"] > 0:
        raise InputError(
            "The data has no handle times. Give `handle_seconds`, the mean time that a call takes.",
            "handle_seconds",
        )
    return np.asarray(calls.service().handle_curve(hours), dtype=float)


def patience_of(calls: Arrivals) -> float:
    """Callers' mean patience in seconds; infinity if none gave up, or the file cannot say."""
    patience = float(calls.service().totals["patience_seconds"])
    return patience if patience > 0 else math.inf


def patience_in_use(calls: Arrivals, settings: StaffingSettings) -> float:
    """The patience that `settings` give, or else the file's; infinity if callers never give up."""
    if not settings.callers_give_up:
        return math.inf
    return settings.patience_seconds or patience_of(calls)
