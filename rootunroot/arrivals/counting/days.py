"""The counts as a table of days by intervals."""

from typing import TYPE_CHECKING

import numpy as np

from rootunroot.arrivals.calls.selection import Selection
from rootunroot.dates import MINUTES_A_DAY, clock_text
from rootunroot.errors import InputError, is_number

from .binning import Binning

if TYPE_CHECKING:
    import pandas as pd


def days_table(selection: Selection, minutes: int) -> "pd.DataFrame":
    """Counts with a row a date and a column an interval's start; NaN where unobserved."""
    import pandas as pd

    if selection.rows.layout.kind != "stamps":
        raise InputError("A table of days needs dates, and this data has none.")
    unit = max(selection.rows.rounding[0] // 60, 1)
    if not is_number(minutes) or minutes <= 0 or MINUTES_A_DAY % minutes or minutes % unit:
        raise InputError(
            f"minutes must divide a day and be a multiple of {unit}; got {minutes!r}.", "minutes"
        )
    start, end = (second // 60 for second in selection.seconds)
    starts = np.arange(start // minutes * minutes, end, minutes)
    by_day = Binning(selection, "day")
    counts, watched = by_day.between(60.0 * np.append(np.maximum(starts, start), end))
    dates = pd.DatetimeIndex(by_day.origins.astype("datetime64[D]"), name="date")
    labels = [clock_text(minute % MINUTES_A_DAY / 60) for minute in starts]
    frame = pd.DataFrame(np.where(watched > 0, counts, np.nan), dates, labels).asfreq("D")
    return frame[frame.index.day_of_week.isin(selection.filters.weekdays or range(7))]
