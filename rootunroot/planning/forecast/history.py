"""A table of days by intervals, checked, and what kind of day each date is."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rootunroot.arrivals.counting.calendar import weekday_of
from rootunroot.core.arrays import Floats, Ints, Mask, as_floats
from rootunroot.dates import WEEKDAYS
from rootunroot.errors import InputError

FEWEST_DAYS = 10


def day_numbers(dates: object) -> Ints:
    try:
        index = pd.DatetimeIndex(
            pd.to_datetime(dates if pd.api.types.is_list_like(dates) else [dates], format="ISO8601")
        )
    except (ValueError, TypeError):
        raise InputError("Dates must be real dates, or text such as 2026-03-02.") from None
    if index.hasnans:
        raise InputError("A date is missing.")
    return index.tz_localize(None).to_numpy().astype("datetime64[D]").astype(np.int64)


@dataclass(frozen=True, eq=False)
class History:
    days: Ints
    """Those with counts, in order."""
    counts: Floats
    intervals: pd.Index
    last_known: int
    """Up to this day, a date without counts was closed or missed. Later ones are still to come."""

    @classmethod
    def of(cls, table: pd.DataFrame) -> "History":
        if not isinstance(table, pd.DataFrame) or pd.api.types.is_numeric_dtype(table.index):
            raise InputError("Give a DataFrame indexed by date, with a column for each interval.")
        days, counts = (
            day_numbers(table.index),
            as_floats("The table", table.to_numpy(na_value=np.nan)),
        )
        if len(np.unique(days)) < len(days):
            raise InputError("A date has two rows. Add them together first.")
        if np.isinf(counts).any() or (counts < 0).any():
            raise InputError(
                "Counts cannot be negative or infinite. Use NaN where nothing was observed."
            )
        order = np.argsort(days)
        order = order[np.nansum(counts[order], axis=1) > 0]
        history = cls(days[order], counts[order], table.columns, int(days.max(initial=0)))
        history._require_enough()
        return history

    def _require_enough(self) -> None:
        span = np.ptp(self.days) + 1 if len(self.days) else 0
        if self.open_weekdays.any() and len(self.days) >= FEWEST_DAYS and span >= 12:
            return
        raise InputError(
            f"A forecast needs at least two weeks of history, with {FEWEST_DAYS} open days. "
            f"There are {len(self.days)} open days, over {span} dates."
        )

    @cached_property
    def open_weekdays(self) -> Mask:
        """A weekday that was open only now and then is taken as closed."""
        seen = np.bincount(weekday_of(self.days), minlength=7)
        return (seen > 0) & (4 * seen > seen.max())

    @cached_property
    def _levels(self) -> Floats:
        totals, weekdays = np.nanmean(self.counts, axis=1), weekday_of(self.days)
        return np.array(
            [np.median(totals[weekdays == w]) if self.open_weekdays[w] else 0 for w in range(7)]
        )

    @cached_property
    def holidays(self) -> set[int]:
        """Days on which it would usually be open, but was closed or had under half its calls."""
        is_quiet = np.nanmean(self.counts, axis=1) < self._levels[weekday_of(self.days)] / 2
        every = np.arange(self.days[0], self.last_known + 1)
        absent = np.setdiff1d(every[self.open_weekdays[weekday_of(every)]], self.days)
        return {*absent.tolist(), *self.days[is_quiet].tolist()}

    def kinds(self, days: Ints, closed: Collection[int] = ()) -> Ints:
        """Each day's weekday; but a working day after a holiday is like the week's first."""
        is_working = self._levels > 0.6 * self._levels.max()
        starts = np.flatnonzero(is_working & ~np.roll(is_working, 1))
        weekdays = weekday_of(days)
        if not len(starts):
            return weekdays
        follows = np.isin(days - 1, [*self.holidays, *closed]) & is_working[weekdays]
        return np.where(follows, starts[self._levels[starts].argmax()], weekdays)

    def weekday_names(self) -> list[str]:
        return [name for name, is_open in zip(WEEKDAYS, self.open_weekdays, strict=True) if is_open]
