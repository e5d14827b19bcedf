"""A fit in the units and words in which it is shown."""

from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from rootunroot.core.arrays import Floats
from rootunroot.core.density.fit import Fit
from rootunroot.core.inference.bands import Band
from rootunroot.core.inference.peaks import Peak
from rootunroot.dates import MINUTES_A_DAY, clock_text, date_of
from rootunroot.words import number_text

if TYPE_CHECKING:
    from rootunroot.arrivals.arrivals import Arrivals

_ANY_MONDAY = date(2000, 1, 3)
_EQUAL_WIDTHS = 1.001  # Bins that differ by less differ only by rounding.
_VISIBLE_SHARES = (0.02, 0.98)
_STEPS_AN_HOUR = 12  # Places are named to five minutes.


@dataclass(frozen=True)
class Labels:
    """What the x of a fit is, and what was counted."""

    axis: str = "numbers"
    """Or "day", "week" or "timeline", on which x is in hours."""
    title: str = ""
    unit: str = "value"
    """One of what was counted."""
    origin: date = _ANY_MONDAY
    """The date at x = 0. Days and weeks are drawn on an arbitrary Monday."""
    is_daily: bool = False
    """Whether each bin is a whole day."""

    @classmethod
    def of(cls, arrivals: "Arrivals") -> "Labels":
        layout = arrivals.layout
        if layout.kind == "numbers":
            return cls(title=layout.time[0])
        is_calls = any("call" in name.lower() for name in layout.columns)
        is_timeline = arrivals.axis == "timeline"
        return cls(
            arrivals.axis,
            unit="call" if is_calls else "arrival",
            origin=date_of(arrivals.binning.origins[0]) if is_timeline else _ANY_MONDAY,
            is_daily=arrivals.binning.is_daily,
        )

    @classmethod
    def of_fit(cls, fit: Fit) -> "Labels":
        """As far as a fit alone can say."""
        counts = fit.scatter.data
        if counts.origin is None:
            return cls()
        origin = date_of(counts.origin) if counts.period == "timeline" else _ANY_MONDAY
        is_daily = round(fit.edges[1] - fit.edges[0], 1) == 24
        return cls(counts.period, unit="arrival", origin=origin, is_daily=is_daily)

    @property
    def time_format(self) -> str:
        if self.axis == "timeline":
            return "%d %b %Y" if self.is_daily else "%a %d %b %H:%M"
        if self.axis == "day":
            return "%H:%M"
        return "%a" if self.is_daily else "%a %H:%M"

    def moment(self, hours: float) -> datetime:
        """A position as a date and time."""
        seconds = round(3600 * float(hours), 3)
        return datetime.combine(self.origin, time()) + timedelta(seconds=seconds)


@dataclass(frozen=True)
class ShownFit:
    """The curve, band and peaks of a fit, as figures and sentences give them."""

    fit: Fit
    labels: Labels = field(default_factory=Labels)
    per_minutes: int | None = 30
    """Show arrivals per this many minutes, where x is a time. None shows the density."""
    level: float = 0.95
    band_kind: str = "simultaneous"

    @property
    def is_clock(self) -> bool:
        return self.labels.axis != "numbers"

    @property
    def noun(self) -> str:
        """What was counted, in the plural."""
        return f"{self.labels.unit}s"

    @property
    def minutes(self) -> int | None:
        """The interval that the curve counts arrivals in, or None for a density."""
        if not (self.is_clock and self.per_minutes):
            return None
        return MINUTES_A_DAY if self.labels.is_daily else self.per_minutes

    @property
    def interval(self) -> str:
        return "day" if self.minutes == MINUTES_A_DAY else f"{self.minutes} min"

    @property
    def period(self) -> str | None:
        """What the curve is the average of, if there are several."""
        if not self.fit.days:
            return None
        return self.labels.axis if self.is_clock else "day"

    def curve(self, fit: Fit) -> Floats:
        """The unrooted curve on the fit's grid, in the units shown."""
        return fit.rate(fit.grid) * self.minutes / 60 if self.minutes else fit.pdf(fit.grid)

    @cached_property
    def band(self) -> Band:
        scale = "rate" if self.minutes else "density"
        band = self.fit.band(self.level, self.band_kind, scale, at=self.fit.grid)
        return band.times(self.minutes / 60) if self.minutes else band

    @cached_property
    def day_range(self) -> Band | None:
        """For one day's count in the interval shown, where there are days to learn it from."""
        if not (self.minutes and self.fit.days):
            return None
        return self.fit.day_range(self.minutes / 60, self.level, at=self.fit.grid)

    @cached_property
    def peaks(self) -> list[Peak]:
        return self.fit.peaks(self.level)

    @property
    def smoother_name(self) -> str:
        return self.fit.smoother.label

    @property
    def bin_width(self) -> str | None:
        """In words; None where bins differ in width."""
        widths = np.diff(self.fit.edges)
        if widths.max() > _EQUAL_WIDTHS * widths.min():
            return None
        if not self.is_clock:
            return number_text(widths[0])
        if self.labels.is_daily or round(widths[0], 1) >= 24:
            return f"{number_text(widths[0] / 24)} d"
        return f"{number_text(60 * widths[0])} min"

    @property
    def visible_range(self) -> tuple[float, float]:
        """All that is drawn or, where heavy tails would squash the rest, its middle 96%."""
        grid = self.fit.grid
        if self.bin_width is not None:
            return float(grid[0]), float(grid[-1])
        low, high = np.interp(_VISIBLE_SHARES, self.fit.cdf(grid), grid)
        margin = (high - low) / 10
        return float(max(low - margin, grid[0])), float(min(high + margin, grid[-1]))

    def cell(self, x: float) -> float | time | datetime | str:
        """A position as a table shows it: a real time or date where it is one."""
        if not self.is_clock:
            return float(x)
        moment = self.labels.moment(round(3600 * x) / 3600)
        if self.labels.axis == "week":
            return f"{moment:%a %H:%M:%S}"
        return moment.time() if self.labels.axis == "day" else moment

    def place(self, x: float) -> str:
        """A position as a sentence names it."""
        if not self.is_clock:
            return number_text(x, finest=float(np.diff(self.fit.edges).min()))
        hours = round(x * _STEPS_AN_HOUR) / _STEPS_AN_HOUR
        if self.labels.axis == "day":
            return clock_text(hours)
        return self.labels.moment(hours).strftime(self.labels.time_format)


@dataclass(frozen=True)
class Overlay:
    """Another curve beside the estimate."""

    kind: str
    """One of "second", "kernel" and "truth"."""
    name: str
    curve: Floats
    """On the fit's grid, in the units shown."""
