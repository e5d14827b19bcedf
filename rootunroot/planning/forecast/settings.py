"""What to forecast, and what the planner knows of those days."""

from functools import partial
from typing import Annotated

from pydantic import BeforeValidator

from rootunroot.arrivals.calls.filters import Date
from rootunroot.dates import MINUTES_A_DAY
from rootunroot.planning.calendar import (
    Calendar,
    checked_lines,
    parse_adjustment,
    parse_closure,
    parse_opening,
)
from rootunroot.setting import Settings, setting

MOST_DAYS_AHEAD = 92  # A quarter.

Lines = tuple[str, ...]
Openings = Annotated[Lines, BeforeValidator(partial(checked_lines, "opening", parse_opening))]
Closures = Annotated[Lines, BeforeValidator(partial(checked_lines, "closed", parse_closure))]
Adjustments = Annotated[Lines, BeforeValidator(partial(checked_lines, "adjust", parse_adjustment))]


class ForecastSettings(Settings):
    """Which days to forecast, in what intervals, and under what calendar."""

    minutes: int = setting(
        30, "Interval", "The length of an interval.", unit="min", ge=1, le=MINUTES_A_DAY
    )
    days: int = setting(7, "Days ahead", "How many days to forecast.", ge=1, le=MOST_DAYS_AHEAD)
    start: Date | None = setting(
        None,
        "First day",
        "The first day to forecast.",
        metavar="YYYY-MM-DD",
        empty="where the data ends",
        is_saved=False,
    )
    so_far: str = setting(
        "",
        "Counts so far",
        "The first day's counts from opening, an interval at a time. They update the rest of it.",
        metavar="12,30,41",
        is_saved=False,
    )
    group: str | None = setting(
        None,
        "Split by",
        "A column, such as the queue. Each of its values gets a forecast, and they add up.",
        metavar="COLUMN",
        empty="all together",
    )
    opening: Openings = setting(
        (),
        "Opening hours",
        'Hours in place of those found in the data: "mon-fri 8-18", "sun closed", or a half day '
        'such as "2026-12-24 8-13".',
        metavar="DAYS 8-18",
    )
    closed: Closures = setting(
        (),
        "Closed on",
        "Coming dates on which it is closed: 2026-12-25, or 2026-12-25..2026-12-28.",
        metavar="YYYY-MM-DD",
    )
    adjust: Adjustments = setting(
        (),
        "Adjustments",
        'What you know and the data does not: "tue +20%", a set total such as "2026-03-10 =5000", '
        'or "2026-03-10 +50% 9-12".',
        metavar="DAYS +20%",
    )

    def forecast_part(self) -> "ForecastSettings":
        """Of wider settings, such as a plan's: those that the forecast depends on."""
        return ForecastSettings.picked_from(self.written())

    @property
    def calendar(self) -> Calendar:
        """The opening hours, closures and adjustments, parsed."""
        return Calendar.parse(self.opening, self.closed, self.adjust)
