"""Everything that Explore shows, as numbers and words."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property

import numpy as np
import pandas as pd

from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.core.arrays import Floats
from rootunroot.core.density.fit import Fit
from rootunroot.core.inference.bands import Band
from rootunroot.core.inference.peaks import Peak
from rootunroot.dates import clock_text, date_of

from .settings.fit import FitSettings

_ANY_MONDAY = date(2000, 1, 3)


@dataclass(frozen=True)
class Exploration:
    arrivals: Arrivals
    settings: FitSettings
    fit: Fit

    @property
    def is_clock(self) -> bool:
        return self.arrivals.layout.kind != "numbers"

    @property
    def minutes(self) -> int | None:
        """The interval that the curve counts arrivals in, or None for a density."""
        if not (self.is_clock and self.settings.minutes):
            return None
        return 1440 if self.arrivals.binning.is_daily else self.settings.minutes

    @property
    def interval(self) -> str:
        return "day" if self.minutes == 1440 else f"{self.minutes} min"

    @property
    def period(self) -> str | None:
        """What the curve is the average of, if there are several."""
        return self.arrivals.axis if self.fit.days else None

    def moment(self, hours: float) -> datetime:
        """A position as a date and time. Days and weeks are drawn on an arbitrary Monday."""
        is_timeline = self.arrivals.axis == "timeline"
        origin = date_of(self.arrivals.binning.origins[0]) if is_timeline else _ANY_MONDAY
        return datetime.combine(origin, time()) + timedelta(seconds=round(3600 * float(hours), 3))

    @property
    def time_format(self) -> str:
        if self.arrivals.axis == "timeline":
            return "%d %b %Y" if self.arrivals.binning.is_daily else "%a %d %b %H:%M"
        if self.arrivals.axis == "day":
            return "%H:%M"
        return "%a" if self.arrivals.binning.is_daily else "%a %H:%M"

    @property
    def noun(self) -> str:
        layout = self.arrivals.layout
        if not self.is_clock:
            return "values"
        return "calls" if any("call" in name.lower() for name in layout.columns) else "arrivals"

    def curve(self, fit: Fit) -> Floats:
        """The unrooted curve on the fit's grid, in the units shown."""
        return fit.rate(fit.grid) * self.minutes / 60 if self.minutes else fit.pdf(fit.grid)

    @cached_property
    def band(self) -> Band:
        scale = "rate" if self.minutes else "density"
        band = self.fit.band(self.settings.level, self.settings.band, scale, at=self.fit.grid)
        return band.times(self.minutes / 60) if self.minutes else band

    @cached_property
    def day_range(self) -> Band | None:
        """For one day's count in the interval shown, where there are days to learn it from."""
        if not (self.minutes and self.fit.days):
            return None
        return self.fit.day_range(self.minutes / 60, self.settings.level, at=self.fit.grid)

    @cached_property
    def peaks(self) -> list[Peak]:
        return self.fit.peaks(self.settings.level)

    @property
    def amount(self) -> float:
        """The amount of smoothing in use, in the units of the settings."""
        smoother = self.fit.smoother
        if not smoother.amount:
            return self.fit.df
        return float(getattr(smoother, smoother.amount)) * self.settings.amount_scale(self.arrivals)

    @property
    def smoother_name(self) -> str:
        return self.fit.smoother.label

    @property
    def bin_width(self) -> str | None:
        """In words; None where bins differ in width."""
        widths = self.fit.edges[1:] - self.fit.edges[:-1]
        if widths.max() > 1.001 * widths.min():
            return None
        if not self.is_clock:
            return number_text(widths[0])
        size, unit = (widths[0] / 24, "d") if widths[0] >= 23.99 else (60 * widths[0], "min")
        return f"{number_text(size)} {unit}"

    @property
    def visible_range(self) -> tuple[float, float]:
        """The support or, where heavy tails would squash the rest, its middle 96%."""
        if self.bin_width is not None:
            return self.fit.support
        low, high = np.interp([0.02, 0.98], self.fit.cdf(self.fit.grid), self.fit.grid)
        margin = (high - low) / 10
        return float(max(low - margin, self.fit.support[0])), float(
            min(high + margin, self.fit.support[1])
        )

    def cell(self, x: float) -> float | time | datetime | str:
        """A position as a table shows it: a real time or date where it is one."""
        if not self.is_clock:
            return float(x)
        moment = self.moment(round(3600 * x) / 3600)
        if self.arrivals.axis == "week":
            return f"{moment:%a %H:%M:%S}"
        return moment.time() if self.arrivals.axis == "day" else moment

    def place(self, x: float) -> str:
        if self.is_clock and self.arrivals.axis == "day":
            return clock_text(round(x * 12) / 12)
        if self.is_clock:
            return self.moment(round(x * 12) / 12).strftime(self.time_format)
        return number_text(x, finest=float(np.diff(self.fit.edges).min()))


def explore(arrivals: Arrivals, settings: FitSettings) -> Exploration:
    return Exploration(arrivals, settings, settings.estimate(arrivals))


def number_text(value: float, finest: float | None = None) -> str:
    """Three significant digits, and more if steps of `finest` would otherwise be lost."""
    digits = 3
    if finest and abs(value) > 100 * finest:
        digits = min(len(f"{abs(value) / finest:.0f}"), 15)
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.{max(digits, 12)}g}"


def curve_table(result: Exploration) -> pd.DataFrame:
    """A row a bin. For times of day, `center` is in hours and `rate` is per hour and day."""
    table = result.fit.to_frame(result.settings.level, result.settings.band)
    if result.is_clock:
        table.insert(0, "time", [result.cell(hours) for hours in table["center"]])
    if result.minutes:
        for edge in ("", "_lower", "_upper"):
            table[f"per_{result.interval.replace(' ', '_')}{edge}"] = (
                table[f"rate{edge}"] * result.minutes / 60
            )
    if result.minutes and result.fit.days:
        one_day = result.fit.day_range(result.minutes / 60, result.settings.level)
        table[f"single_{result.period}_lower"], table[f"single_{result.period}_upper"] = (
            one_day.lower,
            one_day.upper,
        )
    return table
