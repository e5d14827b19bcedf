"""A planner's own roster, or a saved plan, read from a file or a table."""

import re
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rootunroot.arrivals import sql
from rootunroot.arrivals.files.table import Table, listed
from rootunroot.arrivals.files.wide import as_long
from rootunroot.arrivals.read import with_tables
from rootunroot.core.arrays import Floats, Ints
from rootunroot.dates import MINUTES_A_DAY, WEEKDAYS, clock_text
from rootunroot.errors import InputError
from rootunroot.planning.queues.settings import MOST_AGENTS
from rootunroot.planning.timetable import Timetable

FORMS = (
    "Give a grid of days by intervals; or the columns date, time and agents; or date, start, end "
    "and people. A weekday may stand for the date."
)

_MOST_ROWS = 600_000  # A year of minutes.
_MOST_DAYS = 800  # Two years. A longer span comes from a mistyped date.
_LAST_DAY = 84_370  # The end of 2200.
_FIRST_MONDAY = 4  # In days from 1970. Weekdays are given the dates of that week.
# Words in a column's name, the likeliest first.
_NAMES = {
    "day": ("date", "day", "weekday", "column 1"),
    "break_start": ("break start",),
    "start": ("time", "interval", "start", "from", "hour"),
    "end": ("end", "until", "to", "finish"),
    "agents": ("agents", "phones", "count"),
    "people": ("people", "on duty", "staff", "scheduled", "rostered"),
    "calls": ("calls",),
    "service_level": ("service level",),
    "paid_hours": ("paid hours",),
}
_CLOCK = r"(?i)^(\d{1,2})(?:[:.h](\d\d))?(?::\d\d)?(?![\d/.])\s*([ap])?"


@dataclass(frozen=True, eq=False)
class OwnRoster:
    """Spells of work, a row each: its `day`, its `start` and `end` in minutes, and its `agents`.

    `is_gross` is 1 where those are people before shrinkage, and not agents on the phones.
    A saved plan also has each row's `calls` and `service_level`. Rows add up where they overlap.
    """

    COLUMNS: ClassVar = ["day", "start", "end", "agents", "is_gross", "calls", "service_level"]

    rows: pd.DataFrame

    def __post_init__(self) -> None:
        rows = self.rows.reindex(columns=self.COLUMNS)
        is_usable = (
            rows["day"].between(0, _LAST_DAY)
            & rows["start"].between(0, rows["end"])
            & (rows["end"] <= 2 * MINUTES_A_DAY)
            & (rows["agents"].abs() <= MOST_AGENTS)
        )
        if rows.empty or not is_usable.all() or np.ptp(rows["day"]) > _MOST_DAYS:
            raise InputError(
                f"A roster's dates must lie within {_MOST_DAYS} days of each other, in the years "
                "1970 to 2200. Look for a mistyped date."
            )
        object.__setattr__(self, "rows", rows.astype({"day": int, "start": int, "end": int}))

    @classmethod
    def of_plan(cls, intervals: pd.DataFrame, grid: Timetable) -> "OwnRoster":
        """From a plan's table, which has a row for each interval of `grid`."""
        day, start = np.divmod(grid.starts, MINUTES_A_DAY)
        kept = intervals[["agents", "calls", "service_level"]]
        return cls(kept.assign(day=day, start=start, end=start + grid.minutes))

    @property
    def is_weekly(self) -> bool:
        """Whether it names weekdays, not dates."""
        return bool(self.rows["day"].max() < _FIRST_MONDAY + 7)

    def is_repeated_for(self, grid: Timetable) -> bool:
        """Whether it has dates, and they begin too late or end too soon for those with work."""
        days = grid.days[grid.frame.sum(axis=1) > 0]
        own = self.rows["day"]
        return not self.is_weekly and bool(((days < own.min()) | (days > own.max())).any())

    @property
    def is_gross(self) -> bool:
        """Whether it counts people at work, of whom shrinkage takes some off the phones."""
        return bool((self.rows["is_gross"] == 1).any())

    def on(self, grid: Timetable, shrinkage: float) -> Floats:
        """The mean agents on the phones. Dates beyond its own repeat its first or last week."""
        first, last = self.rows["day"].min(), self.rows["day"].max()
        if self.is_weekly:
            first, last = _FIRST_MONDAY, _FIRST_MONDAY + 6
        days = np.arange(grid.days[0] - 1, grid.days[-1] + 2)
        like = np.where(days > last, last - (last - days) % 7, days)
        like = np.where(days < first, first + (days - first) % 7, like)
        rows = pd.DataFrame({"on": days, "day": like}).merge(self.rows)
        midnight = MINUTES_A_DAY * (rows["on"].to_numpy() - days[0])
        steps = np.zeros(MINUTES_A_DAY * (len(days) + 3))
        np.add.at(steps, midnight + rows["start"], rows["agents"])
        np.add.at(steps, midnight + rows["end"], -rows["agents"])
        worked = np.append(0, steps.cumsum().cumsum())
        starts = grid.starts - MINUTES_A_DAY * days[0]
        mean = (worked[starts + grid.minutes] - worked[starts]) / grid.minutes
        if self.is_gross:
            mean *= 1 - shrinkage
        return mean.round(6).clip(min=0).reshape(grid.frame.shape)

    def own_grid(self) -> Timetable:
        """Its own dates, whole, in intervals that all its spells keep to."""
        edges = self.rows[["start", "end"]].to_numpy().ravel()
        minutes = int(np.gcd.reduce(np.append(edges, 60)))
        days = np.arange(self.rows["day"].min(), self.rows["day"].max() + 1)
        labels = [clock_text(minute / 60) for minute in range(0, MINUTES_A_DAY, minutes)]
        empty = pd.DataFrame(0.0, pd.DatetimeIndex(days.astype("datetime64[D]")), labels)
        return Timetable.of(empty, "roster")


def read_roster(source: Any, field: str = "roster") -> OwnRoster:
    """A roster, from a path, an open file or a table. Errors carry `field`."""
    if isinstance(source, OwnRoster):
        return source
    try:
        return with_tables(source, lambda files: _from_cells(_cells(files[0])))
    except InputError as error:
        raise InputError(str(error), field) from None


def _cells(tables: list[Table]) -> pd.DataFrame:
    """The known columns, as text. In a workbook, those of the sheet that has the most of them."""
    table = max(map(as_long, tables), key=lambda table: len(_roles(table)))
    roles = _roles(table)
    if "start" not in roles or not {"agents", "people", "end"} & set(roles):
        raise InputError(f"The roster has the columns {listed(table.columns)}. {FORMS}")
    chosen = ", ".join(f"trim(c{place}::VARCHAR)" for place in roles.values())
    rows = sql.fetch(f"SELECT {chosen} FROM {table.source} LIMIT {_MOST_ROWS + 1}")
    if len(rows) > _MOST_ROWS:
        raise InputError(f"The roster has over {_MOST_ROWS:,} rows. Give fewer days.")
    cells = pd.DataFrame(rows, columns=list(roles), dtype="str").replace("", np.nan)
    return cells.dropna(subset="start")


def _roles(table: Table) -> dict[str, int]:
    names = [re.sub(r"[\W_]+", " ", name.lower()).strip() for name in table.columns]
    if table.is_grid:
        places = (0, len(names) - 2) if names[-2] == "interval" else (len(names) - 2, 0)
        return {"day": places[0], "start": places[1], "agents": len(names) - 1}
    roles: dict[str, int] = {}
    for role, words in _NAMES.items():
        exact = [names.index(word) for word in words if word in names]
        partly = [i for word in words for i, name in enumerate(names) if word in name.split()]
        if role in ("start", "end"):
            partly = [i for i in partly if (role == "end") == ("end" in names[i].split())]
        elif role not in ("agents", "people"):
            partly = []
        if free := [place for place in exact + partly if place not in roles.values()]:
            roles[role] = free[0]
    return roles


def _from_cells(cells: pd.DataFrame) -> OwnRoster:
    if cells.empty:
        raise InputError(f"The roster has no rows. {FORMS}")
    stamps = cells["start"].str.extract(r"^(\d+[-/.]\d+[-/.]\d+)[ T](.+)")
    if stamps.notna().all(axis=None):
        cells = cells.assign(start=stamps[1], day=cells.get("day", stamps[0]))
    rows = pd.DataFrame({"start": _minutes(cells["start"]) % MINUTES_A_DAY}, cells.index)
    if "end" in cells:
        ends = cells["end"].str.replace(r"^\d+[-/.]\d+[-/.]\d+[ T]", "", regex=True)
        length = (_minutes(ends) - rows["start"] - 1) % MINUTES_A_DAY + 1
    else:
        clocks = np.unique(rows["start"])
        length = np.diff(clocks, append=clocks[0] + MINUTES_A_DAY).min()
    rows["end"] = rows["start"] + length
    counts = cells.get("agents", cells.get("people"))
    rows["agents"] = 1.0 if counts is None else _numbers(counts).fillna(0)
    rows["is_gross"] = float("agents" not in cells)
    for name in {"calls", "service_level", "paid_hours"} & set(cells):
        rows[name] = _numbers(cells[name])
    if {"break_start", "paid_hours"} <= set(cells):
        rows = pd.concat([rows, _breaks(rows, cells["break_start"].dropna())])
    if "day" in cells:
        rows["day"] = _days(cells["day"].ffill().bfill().fillna(""))
    else:
        rows = rows.merge(pd.DataFrame({"day": _FIRST_MONDAY + np.arange(7)}), how="cross")
    return OwnRoster(rows.reset_index(drop=True))


def _breaks(rows: pd.DataFrame, clocks: pd.Series) -> pd.DataFrame:
    """The breaks in a table of shifts, as spells with the people taken away."""
    shifts = rows.loc[clocks.index]
    start = shifts["start"] + (_minutes(clocks) - shifts["start"]) % MINUTES_A_DAY
    unpaid = shifts["end"] - shifts["start"] - 60 * shifts["paid_hours"] / shifts["agents"]
    end = start + unpaid.clip(lower=0).fillna(0).round().astype(int)
    return pd.DataFrame({"start": start, "end": end, "agents": -shifts["agents"]})


def _require(is_read: pd.Series, cells: pd.Series, what: str) -> None:
    if not is_read.all():
        raise InputError(f"The roster has {str(cells[~is_read].iloc[0])[:40]!r} for {what}.")


def _minutes(cells: pd.Series) -> pd.Series:
    parts = cells.str.extract(_CLOCK)
    hours = parts[0].astype(float)
    hours = hours.where(parts[2].isna(), hours % 12 + 12 * (parts[2].str.lower() == "p"))
    minutes = parts[1].astype(float).fillna(0)
    _require((minutes < 60) & (60 * hours + minutes <= MINUTES_A_DAY), cells, "a time of day")
    return (60 * hours + minutes).astype(int)


def _numbers(cells: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(cells.str.replace(",", "."), errors="coerce")
    _require(numbers.between(0, MOST_AGENTS) | cells.isna(), cells, "a number")
    return numbers.astype(float)


def _days(cells: pd.Series) -> pd.Series:
    """Days from 1970. If day and month could be either way round, the dates run close together."""
    numbers = {name[:size].lower(): n for n, name in enumerate(WEEKDAYS) for size in (3, 9)}
    weekdays = cells.str.lower().map(numbers)
    if weekdays.notna().all():
        return _FIRST_MONDAY + weekdays.astype(int)
    texts = pd.Series(cells.unique())
    readings = [pd.to_datetime(texts.str[:10], format="%Y-%m-%d", errors="coerce")]
    if readings[0].hasnans:
        readings = [
            pd.to_datetime(texts, format="mixed", dayfirst=is_first, errors="coerce", utc=True)
            for is_first in (True, False)
        ]
    _require(readings[0].notna() & texts.str.contains(r"\d\D+\d"), texts, "a date")
    days: list[Ints] = [
        dates.dt.tz_localize(None).to_numpy().astype("datetime64[D]").astype(np.int64)
        for dates in readings
    ]
    days.sort(key=np.ptp)
    if np.ptp(days[0]) == np.ptp(days[-1]) and (days[0] != days[-1]).any():
        raise InputError(f"The roster's date {texts[0]} can be read two ways. Write YYYY-MM-DD.")
    return cells.map(dict(zip(texts, days[0], strict=True)))
