"""What to forecast."""

from rootunroot.arrivals.calls.filters import Date
from rootunroot.dates import MINUTES_A_DAY
from rootunroot.setting import Settings, setting

MOST_DAYS_AHEAD = 92  # A quarter.


class ForecastSettings(Settings):
    """Which days to forecast, in what intervals."""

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
