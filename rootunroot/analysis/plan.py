"""The coming days' forecast and staffing, the model behind them, and its backtest."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, time
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.arrivals.calls.measures import Handling
from rootunroot.arrivals.counting.calendar import holiday_names
from rootunroot.dates import date_of, parse_day
from rootunroot.errors import InputError, is_number
from rootunroot.planning.forecast.backtest import backtest
from rootunroot.planning.forecast.model import DaysModel, fit_days
from rootunroot.planning.plan.settings import PlanSettings
from rootunroot.planning.queues.erlang import staff

SCORES_EXPLAINED = (
    "RMSE is the typical error in one interval's count. WAPE is all errors together as a share of "
    "the arrivals, and bias is how far the forecasts ran high. No forecast can beat the Poisson "
    "floor, which is chance alone."
)
_MOST_DAYS_AHEAD = 92
_HISTORY_DAYS = 400
LEAST_STAFFED_CALLS = 0.5  # Less is the night's trickle, which no one is rostered for.
_BUSY_LEVEL = 0.8  # The upper end of this range is exceeded on one day in ten.


@dataclass(frozen=True, eq=False)
class Plan:
    arrivals: Arrivals
    settings: PlanSettings

    @cached_property
    def minutes(self) -> int:
        """As asked or, where the data's own intervals do not fit that, the next that does."""
        unit = max(self.arrivals.rows.rounding[0] // 60, 1) if self.arrivals.is_dated else 1
        if self.settings.minutes not in range(1, 1441):
            raise InputError("An interval must be a whole number of minutes, up to a day.")
        return next(
            m for m in range(int(self.settings.minutes), 1441) if not (1440 % m or m % unit)
        )

    @cached_property
    def _tables(self) -> tuple[pd.DataFrame, pd.Series | None]:
        """The history, and the last day's counts if the export ends partway through it."""
        if self.arrivals.is_dated:
            self.arrivals.selection.require_arrivals()
        table = self.arrivals.table(self.minutes)[-_HISTORY_DAYS:]
        usually_seen = (
            table[table.index.day_of_week == table.index[-1].day_of_week].notna().mean() > 0.5
        )
        unseen = (table.iloc[-1].isna() & usually_seen).to_numpy()
        if unseen.sum() < 2 or not unseen[np.flatnonzero(usually_seen)[-1]]:
            return table, None
        return table[:-1], table.iloc[-1].dropna()

    @property
    def history(self) -> pd.DataFrame:
        return self._tables[0]

    @cached_property
    def model(self) -> DaysModel:
        return fit_days(self.history)

    @cached_property
    def dates(self) -> pd.DatetimeIndex:
        history, today = self._tables
        first = history.index[-1] + pd.Timedelta(days=1) if today is None else today.name
        return pd.date_range(
            date_of(parse_day(self.settings.start or first)), periods=int(self.settings.days)
        )

    @cached_property
    def so_far(self) -> pd.Series | None:
        history, today = self._tables
        typed = re.split(r"[\s,;]+", str(self.settings.so_far or "").strip(" ,;\n"))
        if typed == [""]:
            return today if today is not None and today.name == self.dates[0] else None
        if len(typed) > history.shape[1] or not all(
            re.fullmatch(r"\d{1,9}", count) for count in typed
        ):
            raise InputError(
                f"Give the counts so far as up to {history.shape[1]} whole numbers, from "
                f"{history.columns[0]}."
            )
        return pd.Series(map(float, typed), history.columns[: len(typed)])

    @cached_property
    def closed(self) -> list[date]:
        """The coming holidays and days left out."""
        filters = self.arrivals.filters
        days = np.array([parse_day(self.history.index[-1]), parse_day(self.dates[-1])])
        holidays = holiday_names(filters.holidays, days) if filters.holidays else {}
        return [
            date_of(day) for day in (*holidays, *map(parse_day, filters.without)) if day > days[0]
        ]

    def _each_day(
        self, predict: Callable[..., pd.DataFrame | pd.Series], level: float
    ) -> dict[pd.Timestamp, pd.DataFrame]:
        return {
            day: predict(day, level, self.so_far if day == self.dates[0] else None, self.closed)
            for day in self.dates
        }

    def _by_interval(self, level: float) -> pd.DataFrame:
        frame = pd.concat(
            self._each_day(self.model.forecast, level), names=["date", "time"]
        ).reset_index()
        return frame.assign(time=frame["time"].map(time.fromisoformat))

    @cached_property
    def forecast(self) -> pd.DataFrame:
        return self._by_interval(0.95)

    @cached_property
    def totals(self) -> pd.DataFrame:
        return (
            pd.DataFrame(self._each_day(self.model.total, 0.95)).T.rename_axis("date").reset_index()
        )

    @cached_property
    def handling(self) -> Handling:
        if self.settings.handle_seconds is not None:
            return Handling(self.settings.handle_seconds, "as given")
        if found := self.arrivals.handle_time():
            return found
        raise InputError(
            "The data has no handle times. Give the average with `handle_seconds`.",
            "handle_seconds",
        )

    @cached_property
    def queue(self) -> dict[str, Any]:
        """What `staff` needs besides the calls."""
        s, seconds = self.settings, self.handling.seconds
        if not (is_number(seconds) and seconds > 0):
            raise InputError("The handle time must be above 0 seconds.")
        names = ("target", "within_seconds", "shrinkage", "patience_seconds", "max_occupancy")
        return {
            "minutes": self.minutes,
            "handle_seconds": float(seconds + s.wrap_seconds),
            **{name: getattr(s, name) for name in names},
        }

    @cached_property
    def staffing(self) -> pd.DataFrame:
        queue, calls = self.queue, self.forecast["mean"].to_numpy()
        loads = (
            np.where(calls < LEAST_STAFFED_CALLS, 0, load)
            for load in (calls, self._by_interval(_BUSY_LEVEL)["upper"])
        )
        average, busy = (
            staff(load * self.minutes / self.lengths.clip(min=1), **queue) for load in loads
        )
        results = {
            name: getattr(average, name)
            for name in ("agents", "scheduled", "service_level", "occupancy", "abandoned")
        }
        return self.forecast[["date", "time"]].assign(
            calls=calls, **results, busy_day_scheduled=busy.scheduled
        )

    @cached_property
    def staffing_by_day(self) -> pd.DataFrame:
        table, hours = self.staffing, self.lengths / 60
        days = table.assign(
            usual=table["scheduled"] * hours, busy=table["busy_day_scheduled"] * hours
        ).groupby("date", as_index=False)
        return days.agg(
            calls=("calls", "sum"),
            scheduled_hours=("usual", "sum"),
            people_at_the_peak=("scheduled", "max"),
            hours_for_a_busy_day=("busy", "sum"),
        )

    @cached_property
    def lengths(self) -> np.ndarray:
        """Minutes open in each interval: the first and last may be cut short by the hours."""
        start, end = (second // 60 for second in self.arrivals.selection.seconds)
        edges = np.append(np.arange(start // self.minutes * self.minutes, end, self.minutes), end)
        return np.tile(np.diff(np.maximum(edges, start)), len(self.dates))

    @cached_property
    def scores(self) -> pd.DataFrame:
        return backtest(self.history)

    def forecast_sentence(self) -> str:
        top = self.forecast.loc[self.forecast["mean"].idxmax()]
        if not top["mean"]:
            return "It is closed on all of these days."
        updated = (
            f" The first day is updated by its first {len(self.so_far)} intervals."
            if self.so_far is not None
            else ""
        )
        return (
            f"The busiest {self.minutes} minutes start {top['date']:%A} at {top['time']:%H:%M}, "
            f"with {top['mean']:,.0f} (95% range: {top['lower']:,.0f} to {top['upper']:,.0f})."
            f"{updated}"
        )

    def headline(self) -> str:
        span = f"{self.dates[0]:%d %b} to " * (len(self.dates) > 1) + f"{self.dates[-1]:%d %b %Y}"
        return f"About {self.totals['mean'].sum():,.0f} arrivals to come, {span}"

    def staffing_sentence(self) -> str:
        s, table = self.settings, self.staffing
        usual, busy = self.staffing_by_day[["scheduled_hours", "hours_for_a_busy_day"]].sum()
        queue = "Erlang A" if s.patience_seconds else "Erlang C"
        more, peak = busy / max(usual, 1) - bool(usual), table["scheduled"].max()
        return (
            f"Answering {s.target:.0%} within {s.within_seconds:g} s takes {usual:,.0f} scheduled "
            f"hours, and {peak:,} people at the peak. Planning for a busy day, one in ten, takes "
            f"{busy:,.0f} hours: {more:.0%} more. {queue}, with a handle time of "
            f"{self.handling.seconds:,.0f} s ({self.handling.source}) plus "
            f"{s.wrap_seconds:g} s of wrap-up."
        )

    def model_sentence(self) -> str:
        shares, whole_days = (
            self.model.variance / self.model.variance.sum(),
            (self.model.unusual["interval"] == "all day").sum(),
        )
        intervals = len(self.model.unusual) - whole_days
        return (
            f"Of the variation round each weekday's usual shape, {shares['day']:.0%} is the day's "
            f"volume, {shares['shape']:.0%} its shape and {shares['poisson']:.0%} Poisson noise. "
            f"{whole_days:,} unusual days and {intervals:,} other intervals were left out of the "
            "fit."
        )

    def backtest_sentence(self) -> str:
        ours, plain = self.scores.iloc[0], self.scores.iloc[1]
        gain = 1 - ours["rmse"] / max(plain["rmse"], 1e-9)
        return (
            f"On the last {ours['days']:.0f} days, each forecast from the days before it, the "
            f"error was {abs(gain):.0%} {'below' if gain >= 0 else 'above'} the weekday mean's, "
            f"and the 95% ranges held {ours['coverage']:.0%} of the counts."
        )

    def script(self) -> list[str]:
        return [f"model = ru.fit_days(arrivals.table({self.minutes}))"]

    def model_tables(self) -> dict[str, pd.DataFrame]:
        return {
            "Unusual": self.model.unusual,
            "Weekday shapes": self.model.shapes.T.rename(time.fromisoformat)
            .rename_axis("time")
            .reset_index(),
            "Variance": self.model.variance.rename_axis("source").reset_index(name="variance"),
        }
