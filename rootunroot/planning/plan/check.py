"""What a plan promised, beside what the calls that came would have got from it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.dates import MINUTES_A_DAY, date_of
from rootunroot.errors import InputError, check_choice
from rootunroot.planning.queues.settings import StaffingSettings
from rootunroot.planning.replay.replay import changes_of, run
from rootunroot.planning.replay.traffic import Traffic, traffic_on
from rootunroot.planning.timetable import Timetable
from rootunroot.service.result import Service

from .rosters import OwnRoster, read_roster

_SEED = 0  # That of `replay`, so that both give the same figures.

REPLAY_SETTINGS = (
    "within_seconds",
    "handle_seconds",
    "wrap_seconds",
    "callers_give_up",
    "patience_seconds",
    "shrinkage",
)
ASSUMPTIONS = (
    "The replay takes one queue, first come first served, with every planned agent there and able "
    "to take any call. Calls keep their own times and handle times where the file has them; "
    "otherwise those are drawn at random. Patience is always drawn at random. Nobody rings again."
)


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """A plan, replayed on the calls that came.

    Its figures are `forecast_calls` and `offered`; the service level `promised`, `achieved` in the
    replay and, where the file says, `actual`; the replay's `abandoned` share; and `agent_hours`.

    Attributes:
        planned: The plan's rows, on the dates that have calls.
        replayed: The replay's full result.
        actual: What callers really got on those dates.
        minutes: The length of the plan's intervals.
        is_saved: Whether it was a saved plan, not one made from the days before.
    """

    planned: pd.DataFrame
    replayed: Service
    actual: Service
    minutes: int
    is_saved: bool

    @cached_property
    def dates(self) -> pd.DatetimeIndex:
        """The days that were replayed."""
        return self._by_date.index

    @cached_property
    def totals(self) -> pd.Series:
        """The figures over all the days."""
        promised = _promised(self.planned.assign(all=0), "all").iloc[0]
        return _figures(promised, self.replayed.totals, self.actual.totals, pd.Series).astype(float)

    def by(self, what: str) -> pd.DataFrame:
        """The figures for each "date", or each "time" of day."""
        check_choice("what", what, ("date", "time"))
        return self._by_date.copy() if what == "date" else self._by_time.copy()

    @cached_property
    def _by_date(self) -> pd.DataFrame:
        return self._by("date")

    @cached_property
    def _by_time(self) -> pd.DataFrame:
        return self._by("time")

    def _by(self, what: str) -> pd.DataFrame:
        minutes = self.minutes if what == "time" else None
        promised = _promised(self.planned, what)
        replayed = self.replayed.by(what, minutes)
        actual = self.actual.by(what, minutes).reindex(replayed.index)
        frame = _figures(promised.reindex(replayed.index), replayed, actual, pd.DataFrame)
        return frame[(frame["offered"] > 0) | (frame["agent_hours"] > 0)]

    def __repr__(self) -> str:
        totals = self.totals
        promise = f" against a promise of {totals['promised']:.0%}"
        return (
            f"From {self.dates[0]:%d %b} to {self.dates[-1]:%d %b %Y}, the plan would have "
            f"answered {totals['achieved']:.0%} of {totals['offered']:,.0f} calls within "
            f"{self.replayed.within_seconds:g} s{promise if totals['promised'] >= 0 else ''}."
        )


def check(
    calls: Arrivals, saved_plan: Any, settings: StaffingSettings | None = None, **keywords: Any
) -> Check:
    """Replay newer calls on a plan that was saved before they came.

    Args:
        calls: What `read_arrivals` gave. It must cover some of the plan's dates.
        saved_plan: The CSV or workbook of `rootunroot staff`, or `Plan.intervals`. Any dated
            roster will do, but has no promise to compare with.
        keywords: The settings that the plan was made with: `within_seconds`, `handle_seconds`,
            `wrap_seconds`, `callers_give_up`, `patience_seconds` and `shrinkage`.
            They override `settings`.
    """
    if not isinstance(calls, Arrivals):
        raise InputError("calls must be what read_arrivals gives.", "calls")
    chosen = (settings or StaffingSettings()).changed(**keywords)
    roster = read_roster(saved_plan, "saved_plan")
    if roster.is_weekly:
        raise InputError("A saved plan needs dates, and this has only weekdays.", "saved_plan")
    return Came.during(roster.own_grid(), calls).check(roster, chosen, is_saved=True)


class Came(NamedTuple):
    """The calls that came on a plan's dates, ready to be replayed on any agents.

    Attributes:
        calls: All that were given. They say how patient callers are.
        those: The ones on these dates.
        seen: Their counts, NaN where nothing was observed.
        traffic: Each offered one.
    """

    calls: Arrivals
    those: Arrivals
    seen: Timetable
    traffic: Traffic

    @classmethod
    def during(cls, grid: Timetable, calls: Arrivals) -> "Came":
        """Those of `calls` that came on the dates of `grid`."""
        # A plan covers holidays too, so the filter that names them must not hide them.
        if calls.filters.holidays:
            calls = replace(calls, filters=calls.filters.model_copy(update={"holidays": None}))
        table = calls.table(grid.minutes).dropna(how="all")
        dates = grid.frame.index.intersection(table.index)
        if dates.empty:
            raise InputError(
                f"The plan is for {date_of(grid.days[0])} to {date_of(grid.days[-1])}, and none "
                "of these calls came then. Load an export that covers the plan's dates.",
                "saved_plan",
            )
        seen = Timetable.of(table.loc[dates], "calls", grid.minutes)
        those = calls.select(since=dates[0].date(), until=dates[-1].date())
        return cls(calls, those, seen, traffic_on(seen, those, _SEED))

    def check(self, roster: OwnRoster, settings: StaffingSettings, is_saved: bool) -> Check:
        """Replay them on the roster, and set that beside what it promised for the same time."""
        seen, rows = self.seen, roster.rows
        place = seen.interval_at((MINUTES_A_DAY * rows["day"] + rows["start"]).to_numpy())
        is_seen = (place >= 0) & np.isfinite(seen.values[place])
        row, column = np.divmod(place[is_seen], len(seen.offsets))
        planned = rows[is_seen].assign(date=seen.frame.index[row], time=seen.frame.columns[column])
        if roster.is_gross:
            planned["agents"] *= 1 - settings.shrinkage
        agents = roster.on(seen, settings.shrinkage).round()
        replayed = run(self.calls, self.traffic, changes_of(seen, agents.ravel()), settings, _SEED)
        actual = self.those.service(settings.within_seconds, needs=())
        return Check(planned, replayed, actual, seen.minutes, is_saved)


def _promised(planned: pd.DataFrame, key: str) -> pd.DataFrame:
    rated = planned["calls"].where(planned["service_level"].notna())
    parts = {
        "calls": planned["calls"],
        "rated": rated,
        "in_time": rated * planned["service_level"],
        "agent_hours": planned["agents"] * (planned["end"] - planned["start"]) / 60,
    }
    sums = pd.DataFrame(parts).groupby(planned[key]).sum(min_count=1)
    return sums.assign(promised=sums["in_time"] / sums["rated"])


def _figures(
    promised: pd.DataFrame, replayed: pd.DataFrame, actual: pd.DataFrame, kind: type
) -> pd.DataFrame:
    return kind(
        {
            "forecast_calls": promised["calls"],
            "offered": replayed["offered"],
            "promised": promised["promised"],
            "achieved": replayed["service_level"],
            "actual": actual["service_level"],
            "abandoned": replayed["abandon_rate"],
            "agent_hours": promised["agent_hours"],
        }
    )
