"""Arrivals under a set of filters: their receipt, their counts and their estimate."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.arrays import Floats, Ints, Mask
from ..core.bins import FEWEST_BINS, automatic_bins, check_bins
from ..core.counts import checked_counts
from ..core.diagnostics import PoissonTest, poisson_test
from ..core.errors import InputError, is_number
from ..core.estimate import fit_scatter, scatter_points, wants_finer_bins
from ..core.fit import Fit
from ..core.scatter import Scatter
from ..core.smoothers import SmootherLike
from .calendar import weekday_of
from .options import Filters, HoursLike, WeekdaysLike, WhereLike, clock_text
from .receipt import Receipt
from .rows import Layout, Rows
from .tally import SECONDS_A_DAY, Tally

if TYPE_CHECKING:
    import pandas as pd

_MOST_AUTOMATIC_BINS = 288  # five minutes round the clock
_POISSON_BLOCK_SECONDS = 900
_MOST_TESTED_ARRIVALS = 400_000
_MOST_CELLS = 1 << 20  # Beyond this many days x bins, neighbouring days are pooled.


@dataclass(frozen=True, repr=False)
class Arrivals:
    """What `read_arrivals` found. Times of day are in hours, so rates are per hour and per day."""

    rows: Rows
    filters: Filters = field(default_factory=Filters)
    support: tuple[float, float] | None = None
    """For plain numbers, where it is known."""

    def __post_init__(self) -> None:
        if self.filters.hours and self.layout.kind == "numbers":
            raise InputError("These are plain numbers, so they cannot be filtered by hours.")
        if self.filters.weekdays and self.layout.kind != "stamps":
            raise InputError("The data has no dates, so it cannot be filtered by weekdays.")

    @property
    def layout(self) -> Layout:
        return self.rows.layout

    def select(
        self,
        hours: HoursLike | None = None,
        weekdays: WeekdaysLike | None = None,
        where: WhereLike | None = None,
    ) -> "Arrivals":
        """The same data with other hours or weekdays, or narrowed to some values of a column."""
        new, old = Filters.parse(hours, weekdays, where), self.filters
        filters = Filters(
            new.hours or old.hours, new.weekdays or old.weekdays, old.where + new.where
        )
        return replace(self, filters=filters)

    def split(self, column: str) -> dict[str, "Arrivals"]:
        """One selection for each value of `column`, the commonest first."""
        return {label: self.select(where={column: label}) for label, _ in self.rows.groups(column)}

    @property
    def hours(self) -> tuple[float, float]:
        """The hours that are fitted: those chosen, or else the opening hours."""
        return self.filters.hours or self.rows.opening_hours

    def _tally(self, cell_seconds: int = 60) -> Tally:
        return self.rows.tally(self.filters.where, cell_seconds)

    def _passes(self, seconds: Ints) -> Mask:
        """Whether times pass the filters. A night shift belongs to the day on which it starts."""
        start, end = (round(3600 * hour) for hour in self.hours)
        day, second = np.divmod(seconds - start, SECONDS_A_DAY)
        kept = (second < end - start) | (self.filters.hours is None)
        if self.filters.weekdays:
            kept &= np.isin(weekday_of(day), self.filters.weekdays)
        return kept

    @cached_property
    def days(self) -> Ints:
        """The days, counted from 1970, on which some of the chosen hours were observed."""
        days = self.rows.watch.days
        days = np.union1d(days - 1, days)
        if self.filters.weekdays:
            days = days[np.isin(weekday_of(days), self.filters.weekdays)]
        ends = days[:, None] * SECONDS_A_DAY + 3600 * np.array(self.hours)
        return days[np.diff(self.rows.watch.before(ends))[:, 0] > 1e-3]

    @cached_property
    def receipt(self) -> Receipt:
        layout, summary = self.layout, self._summary()
        filtered = self.rows.readable - summary["used"] - summary["merged"]
        skipped = {**layout.skipped, **({"left out by the filters": filtered} if filtered else {})}
        summary["merged"] += layout.in_two_files
        return Receipt(
            layout.files,
            layout.kind,
            layout.time,
            layout.count,
            layout.id,
            layout.date_order,
            rows=summary["used"] + summary["merged"] + sum(skipped.values()),
            skipped=sum(skipped.values()),
            skipped_why=skipped,
            examples=layout.examples,
            notes=layout.notes + self.rows.calendar_notes,
            **summary,
        )

    def _summary(self) -> dict[str, Any]:
        summary: dict[str, Any] = dict.fromkeys(("first", "last", "days", "per_hour"))
        if self.layout.kind == "numbers":
            values = self.rows.values(self.filters.where)
            if len(values):
                summary.update(first=float(values.min()), last=float(values.max()))
            return {**summary, "used": len(values), "merged": 0, "arrivals": len(values)}
        tally = self._tally()
        kept = self._passes(tally.seconds)
        is_dated = self.layout.kind == "stamps"
        if kept.any():
            ends = np.array([tally.first[kept][0], tally.last[kept][-1]], dtype="datetime64[us]")
            first, last = ((end if is_dated else end.time()).isoformat() for end in ends.tolist())
            summary.update(first=first, last=last)
        merged = int(tally.merged[kept].sum())
        per_hour = tally.by_minute_of_day(kept).reshape(24, 60).sum(axis=1)
        return {
            **summary,
            "used": int(tally.rows[kept].sum()) - merged,
            "merged": merged,
            "arrivals": _whole_if_so(per_hour.sum()),
            "days": len(self.days) if is_dated else None,
            "per_hour": [_whole_if_so(total) for total in per_hour],
        }

    @property
    def natural_bins(self) -> list[int]:
        """The numbers of bins that hold whole minutes, and whole units of any rounding."""
        units = self._units if self.rows.rounding[0] >= 60 else self._units // 60
        return [bins for bins in range(FEWEST_BINS, units + 1) if units % bins == 0] or [
            FEWEST_BINS
        ]

    def _counts(self, offsets: Floats) -> tuple[Floats, Floats]:
        """Arrivals and watched seconds, a row a day, between `offsets` in seconds from midnight."""
        tally = self._tally(1 if np.any(offsets % 60) else 60)
        edges = self.days[:, None] * SECONDS_A_DAY + offsets
        if self.layout.kind == "clocks":  # Every clock is on day 0, and hours may wrap into it.
            counts = np.diff(tally.before(np.array([offsets, offsets - SECONDS_A_DAY])))
            return counts.sum(axis=0, keepdims=True), np.diff(offsets)[None]
        pooled = max(1, edges.size // _MOST_CELLS + 1 if len(edges) > 16 else 1)
        counts, watched = np.diff(tally.before(edges)), np.diff(self.rows.watch.before(edges))
        # A stamp in a stretch that is otherwise unwatched, such as a skipped hour, still counts.
        watched = np.where((counts > 0) & (watched < 1e-3), np.diff(offsets), watched.round(3))
        starts = np.arange(0, len(edges), pooled)
        return np.add.reduceat(counts, starts), np.add.reduceat(watched, starts)

    @property
    def _units(self) -> int:
        """How many of the times that a rounded stamp can show lie within the hours."""
        unit, phase = self.rows.rounding
        start, end = (-((phase - round(3600 * hour)) // unit) for hour in self.hours)
        return end - start

    def _offsets(self, bins: int) -> Floats:
        """Edges a whole number of rounding units apart, so that no K draws a comb."""
        steps = np.rint(np.linspace(0, self._units, bins + 1))
        return round(3600 * self.hours[0]) + self.rows.rounding[0] * steps

    def estimate(
        self,
        bins: int | str = "auto",
        smoother: SmootherLike = "auto",
        weights: str | float = "none",
        *,
        unroot: str = "exact",
    ) -> Fit:
        """The estimate by time of day in hours, or of the numbers themselves. See `estimate`."""
        return fit_scatter(
            self.scatter(bins, wants_finer_bins(smoother, weights)), smoother, weights, unroot
        )

    def scatter(self, bins: int | str, finer: bool = False) -> Scatter:
        """The rooted counts. The last few are kept, for sliders."""
        is_auto = bins == "auto"
        return self._scatters(bins if is_auto else check_bins(bins), finer and is_auto)

    @cached_property
    def _scatters(self) -> Callable[[int | str, bool], Scatter]:
        return lru_cache(maxsize=4)(self._scatter)

    def _scatter(self, bins: int | str, finer: bool) -> Scatter:
        if not self.receipt.arrivals:
            raise InputError("No arrivals are left after the filters. Widen them.")
        if self.layout.kind == "numbers":
            return scatter_points(
                self.rows.values(self.filters.where), self.support, bins, False, finer
            )
        start, end = self.hours
        unit, units = self.rows.rounding[0], self._units
        if units < FEWEST_BINS:
            raise InputError(
                f"Times are rounded to {unit / 60:g} minutes, which leaves fewer than "
                f"{FEWEST_BINS} bins in these hours. Widen the hours."
            )
        notes = []
        if bins == "auto":
            wanted = min(automatic_bins(self.receipt.arrivals), _MOST_AUTOMATIC_BINS)
            size = min(self.natural_bins, key=lambda natural: abs(np.log(natural / wanted)))
            size = size if wanted / 3 <= size <= 3 * wanted else min(wanted, units)
        elif (size := check_bins(bins)) > units:
            notes.append(f"K is {units:,}, not {size:,}: bins cannot be finer than the stamps.")
            size = units
        counts, watched = self._counts(self._offsets(size))
        edges, exposure = np.linspace(start, end, size + 1), watched * size / (unit * units)
        periodic = round(end - start, 6) == 24
        kinds = weekday_of(self.days) if len(counts) == len(self.days) else None
        return Scatter(
            replace(checked_counts(counts, edges, exposure, periodic, kinds), notes=(*notes,))
        )

    def poisson_test(self) -> PoissonTest:
        """Whether arrivals fall independently, at a rate that is steady for 15 minutes."""
        if self.layout.kind == "numbers" or self.layout.count:
            raise InputError("The Poisson test needs a time for each arrival.")
        unit, phase = self.rows.rounding
        if unit > _POISSON_BLOCK_SECONDS / 3:
            raise InputError(
                f"Times rounded to {unit // 60} minutes are too coarse for the Poisson test."
            )
        block = _POISSON_BLOCK_SECONDS // unit * unit
        one_in = 1 + int(self.receipt.arrivals // _MOST_TESTED_ARRIVALS)
        seconds = self.rows.seconds(self.filters.where, block, one_in)
        seconds = seconds[self._passes(seconds.astype(np.int64))]
        if not len(seconds):
            raise InputError("No arrivals are left after the filters. Widen them.")
        return poisson_test((seconds - phase) // unit * unit, block, unit)

    def table(self, minutes: int = 30) -> "pd.DataFrame":
        """Counts with a row a date and a column an interval's start; NaN where unobserved."""
        import pandas as pd

        if self.layout.kind != "stamps":
            raise InputError("A table of days needs dates, and this data has none.")
        unit = max(self.rows.rounding[0] // 60, 1)
        if not is_number(minutes) or minutes <= 0 or 1440 % minutes or minutes % unit:
            raise InputError(
                f"minutes must divide a day and be a multiple of {unit}; got {minutes!r}."
            )
        start, end = (round(60 * hour) for hour in self.hours)
        starts = np.arange(start // minutes * minutes, end, minutes)
        offsets = 60.0 * np.append(np.maximum(starts, start), end)
        edges = self.days[:, None] * SECONDS_A_DAY + offsets
        counts = np.diff(self._tally().before(edges))
        counts[(counts == 0) & (np.diff(self.rows.watch.before(edges)) < 1e-3)] = np.nan
        dates = pd.DatetimeIndex(self.days.astype("datetime64[D]"), name="date")
        frame = pd.DataFrame(counts, dates, [clock_text(minute % 1440 / 60) for minute in starts])
        frame = frame.asfreq("D")
        return frame[frame.index.day_of_week.isin(self.filters.weekdays or range(7))]

    def __repr__(self) -> str:
        return repr(self.receipt)


def _whole_if_so(number: float) -> float:
    return int(number) if float(number).is_integer() else float(number)
