"""Counts with their exposure, pooled over days, and how the days differ from the pool."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from rootunroot.core.arrays import Floats, Ints, as_floats
from rootunroot.errors import InputError

from .axis import Axis
from .bins import FEWEST_BINS, check_bins
from .units import Units, measured

_FEWEST_DAYS_OF_A_KIND = 4  # A weekday's own mean costs too much freedom with fewer.
# A day's pull on the pooled shape is undone only up to this share of all arrivals, beyond which
# the correction would magnify its noise without limit.
_LARGEST_CORRECTED_SHARE = 0.6
_EDGE_TOLERANCE = 0.01  # of a bin: edges that were rounded for print still count as equal


@dataclass(frozen=True, eq=False)
class Days:
    """Counts and exposure, a row a day and a column a bin. Unobserved cells hold zero in both."""

    counts: Floats
    exposure: Floats
    dates: Ints | None = None
    """Days from 1970, in order. With them the mix of weekdays is fixed, and so adds no error."""

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def _groups(self) -> list[Ints]:
        everything = [np.arange(len(self))]
        if self.dates is None:
            return everything
        groups = [np.flatnonzero(self.dates % 7 == kind) for kind in np.unique(self.dates % 7)]
        return groups if min(map(len, groups)) >= _FEWEST_DAYS_OF_A_KIND else everything

    @property
    def freedom(self) -> int:
        """The degrees of freedom of `departures`: the days, less the means taken from them."""
        return len(self) - len(self._groups)

    def departures(self, with_volume: bool) -> Floats:
        """What each day adds to the error of the pooled counts; squares sum to their variance.

        Without volume, a day that is busier throughout adds nothing: only its shape counts.
        """
        excess = np.empty_like(self.counts)
        for group in self._groups:
            counts = self.counts[group]
            exposure = self.exposure[group]
            expected = exposure * (counts.sum(axis=0) / np.maximum(exposure.sum(axis=0), 1e-12))
            excess[group] = (counts - expected) * np.sqrt(len(group) / (len(group) - 1))
        if not with_volume:
            pooled = self.counts.sum(axis=0)
            total = self.exposure.sum(axis=0)
            per_exposure = 1 / np.where(total > 0, total, np.inf)
            excess -= np.outer(excess @ per_exposure, pooled / (pooled @ per_exposure))
            # A busy day pulls the pooled shape toward its own, which hides part of its departure.
            share = np.minimum(self.counts.sum(axis=1) / pooled.sum(), _LARGEST_CORRECTED_SHARE)
            excess *= ((1 - 1 / len(self)) / (1 - share))[:, None]
        return excess


@dataclass(frozen=True)
class Counts:
    """One count and one exposure a bin. A bin with no exposure is absent."""

    axis: Axis
    counts: Floats
    exposure: Floats
    days: Days | None = None
    notes: tuple[str, ...] = ()
    period: str = "day"
    """What a row of `days` is, for messages."""
    origin: int | None = None
    """For x in hours on a clock, the day from 1970 at which x is 0. None for plain numbers."""
    are_intervals: bool = False
    """Whether each bin's mean is what is asked about. For a sample it is the density at a point."""


def checked_counts(
    counts: ArrayLike,
    edges: ArrayLike,
    exposure: ArrayLike | None,
    periodic: bool,
    dates: Ints | None = None,
) -> Counts:
    """A user's counts, one a bin or a row a day, checked and pooled over the days."""
    table = as_floats("counts", counts)
    if table.ndim not in (1, 2) or table.size == 0:
        raise InputError(
            f"counts must be one count a bin, or a table of days by bins; its shape is "
            f"{table.shape}.",
            "counts",
        )
    axis = _axis_of(*measured("edges", edges), check_bins(table.shape[-1]), periodic)
    if np.isinf(table).any() or (table < 0).any():
        raise InputError(
            "counts cannot be negative or infinite. Use NaN for an unobserved bin.", "counts"
        )

    missing = np.isnan(table)
    watched = np.atleast_2d(np.where(missing, 0.0, _exposure_like(table, exposure)))
    table = np.atleast_2d(np.where(missing, 0.0, table))
    if (table[watched == 0] > 0).any():
        raise InputError(
            "A bin with no exposure has arrivals. Give it its exposure, or a NaN count.", "exposure"
        )
    if not table.any():
        raise InputError(
            "All counts are zero or missing: there is nothing to estimate from.", "counts"
        )
    pooled_exposure = watched.sum(axis=0)
    if np.count_nonzero(pooled_exposure) < FEWEST_BINS:
        raise InputError(f"At least {FEWEST_BINS} bins must be observed. Use finer bins.", "bins")

    seen = watched.any(axis=1)
    dates = None if dates is None else dates[seen]
    days = Days(table[seen], watched[seen], dates) if seen.sum() > 1 else None
    return Counts(axis, table.sum(axis=0), pooled_exposure, days, are_intervals=True)


def _axis_of(edges: Floats, units: Units, bins: int, periodic: bool) -> Axis:
    if edges.shape != (bins + 1,):
        raise InputError(
            f"{bins} bins need {bins + 1} edges; edges has shape {edges.shape}.", "edges"
        )
    if not np.isfinite(edges).all() or (np.diff(edges) <= 0).any():
        raise InputError("edges must be finite and increasing.", "edges")
    axis = Axis(float(edges[0]), float(edges[-1]), bool(periodic), units=units)
    if np.abs(edges - axis.edges(bins)).max() > _EDGE_TOLERANCE * axis.step(bins):
        raise InputError(
            "edges must be equally spaced. Mark a gap with NaN counts instead.", "edges"
        )
    return axis


def _exposure_like(table: Floats, exposure: ArrayLike | None) -> Floats:
    given = as_floats("exposure", 1.0 if exposure is None else exposure)
    if not np.isfinite(given).all() or (given < 0).any():
        raise InputError(
            "exposure must be finite and not negative. Use 0 for an unobserved bin.", "exposure"
        )
    try:
        return np.broadcast_to(given, table.shape)
    except ValueError:
        raise InputError(
            f"exposure has shape {given.shape}, which does not fit counts of shape {table.shape}. "
            "Give one number, one a bin, one a cell, or a column with one a day.",
            "exposure",
        ) from None
