"""Counts with their exposure, pooled over days, and how the days differ from the pool."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, as_floats
from .axis import Axis
from .bins import FEWEST_BINS, check_bins
from .errors import InputError


@dataclass(frozen=True)
class Days:
    """Counts and exposure, a row a day and a column a bin. Unobserved cells hold zero in both."""

    counts: Floats
    exposure: Floats

    def __len__(self) -> int:
        return len(self.counts)

    def departures(self, with_volume: bool) -> Floats:
        """What each day adds to the error of the pooled counts; squares sum to their variance.

        Without volume, a day that is busier throughout adds nothing: only its shape counts.
        """
        total_exposure = self.exposure.sum(axis=0)
        per_exposure = np.divide(
            1, total_exposure, out=np.zeros_like(total_exposure), where=total_exposure > 0
        )
        pooled = self.counts.sum(axis=0)
        rate = pooled * per_exposure
        excess = self.counts - self.exposure * rate
        if not with_volume:
            excess -= np.outer(excess @ per_exposure, pooled / rate.sum())
        return excess * np.sqrt(len(self) / (len(self) - 1))


@dataclass(frozen=True)
class Counts:
    """One count and one exposure a bin. A bin with no exposure is absent."""

    axis: Axis
    counts: Floats
    exposure: Floats
    days: Days | None = None
    notes: tuple[str, ...] = ()


def checked_counts(
    counts: ArrayLike, edges: ArrayLike, exposure: ArrayLike | None, periodic: bool
) -> Counts:
    table = as_floats("counts", counts)
    if table.ndim not in (1, 2) or table.size == 0:
        raise InputError(
            f"counts must be one count a bin, or a table of days by bins; its shape is "
            f"{table.shape}."
        )
    axis = _axis_of(as_floats("edges", edges), check_bins(table.shape[-1]), periodic)
    if np.isinf(table).any() or (table < 0).any():
        raise InputError("counts cannot be negative or infinite. Use NaN for an unobserved bin.")

    missing = np.isnan(table)
    watched = np.atleast_2d(np.where(missing, 0.0, _exposure_like(table, exposure)))
    table = np.atleast_2d(np.where(missing, 0.0, table))
    if (table[watched == 0] > 0).any():
        raise InputError(
            "A bin with no exposure has arrivals. Give it its exposure, or a NaN count."
        )
    if not table.any():
        raise InputError("All counts are zero or missing: there is nothing to estimate from.")
    pooled_exposure = watched.sum(axis=0)
    if np.count_nonzero(pooled_exposure) < FEWEST_BINS:
        raise InputError(f"At least {FEWEST_BINS} bins must be observed. Use finer bins.")

    seen = watched.any(axis=1)
    days = Days(table[seen], watched[seen]) if seen.sum() > 1 else None
    return Counts(axis, table.sum(axis=0), pooled_exposure, days)


def _axis_of(edges: Floats, bins: int, periodic: bool) -> Axis:
    if edges.shape != (bins + 1,):
        raise InputError(f"{bins} bins need {bins + 1} edges; edges has shape {edges.shape}.")
    if not np.isfinite(edges).all() or (np.diff(edges) <= 0).any():
        raise InputError("edges must be finite and increasing.")
    axis = Axis(float(edges[0]), float(edges[-1]), bool(periodic))
    if np.abs(edges - axis.edges(bins)).max() > 0.01 * axis.step(bins):
        raise InputError("edges must be equally spaced. Mark a gap with NaN counts instead.")
    return axis


def _exposure_like(table: Floats, exposure: ArrayLike | None) -> Floats:
    given = as_floats("exposure", 1.0 if exposure is None else exposure)
    if not np.isfinite(given).all() or (given < 0).any():
        raise InputError("exposure must be finite and not negative. Use 0 for an unobserved bin.")
    try:
        return np.broadcast_to(given, table.shape)
    except ValueError:
        raise InputError(
            f"exposure has shape {given.shape}, which does not fit counts of shape {table.shape}. "
            "Give one number, one a bin, one a cell, or a column with one a day."
        ) from None
