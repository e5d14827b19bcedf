"""The coming days' arrivals, by interval."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.dates import MINUTES_A_DAY

from .model import DaysModel, fit_days
from .settings import ForecastSettings

_ONE_DEVIATION = 0.6827  # A normal variable lies within one standard deviation this often.


def forecast(arrivals: Arrivals, **settings: Any) -> "Outlook":
    """Forecast the days after the data. The keywords are those of `ForecastSettings`."""
    return Outlook(arrivals, ForecastSettings(**settings))


@dataclass(frozen=True, eq=False)
class Outlook:
    """Tables with a row a coming date and a column an interval."""

    arrivals: Arrivals
    settings: ForecastSettings

    @cached_property
    def minutes(self) -> int:
        """As asked or, where the data's own intervals do not fit that, the next that does."""
        unit = max(self.arrivals.rows.rounding[0] // 60, 1)
        lengths = range(self.settings.minutes, MINUTES_A_DAY + 1)
        return next(m for m in lengths if not (MINUTES_A_DAY % m or m % unit))

    @cached_property
    def history(self) -> pd.DataFrame:
        """The counts that the model learns from."""
        return self.arrivals.table(self.minutes)

    @cached_property
    def model(self) -> DaysModel:
        """The model of the history."""
        return fit_days(self.history)

    @cached_property
    def dates(self) -> pd.DatetimeIndex:
        """The days that are forecast."""
        first = self.settings.start or self.history.index[-1] + pd.Timedelta(days=1)
        return pd.date_range(first, periods=self.settings.days, name="date")

    def _table(self, column: str, level: float) -> pd.DataFrame:
        rows = [self.model.forecast(day, level)[column] for day in self.dates]
        return pd.DataFrame(rows, self.dates)

    @cached_property
    def mean(self) -> pd.DataFrame:
        """The expected arrivals."""
        return self._table("mean", _ONE_DEVIATION)

    @cached_property
    def open_minutes(self) -> pd.DataFrame:
        """How much of each interval is open."""
        return (self.mean > 0) * float(self.minutes)

    @cached_property
    def is_past(self) -> pd.DataFrame:
        """Whether the interval is over."""
        return self.mean < 0

    @cached_property
    def rate_cv(self) -> pd.DataFrame:
        """The rate's standard deviation over its mean, apart from Poisson noise."""
        half = (self._table("upper", _ONE_DEVIATION) - self._table("lower", _ONE_DEVIATION)) / 2
        return (np.sqrt((half**2 - self.mean).clip(lower=0)) / self.mean).fillna(0)

    def quantile(self, share: float) -> pd.DataFrame:
        """The count that each interval stays under on this share of days."""
        return self._table("upper" if share > 0.5 else "lower", abs(2 * share - 1))
