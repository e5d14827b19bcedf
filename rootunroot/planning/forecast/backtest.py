"""Forecasts of past days, each made from the days before it alone, against two simple rules."""

import numpy as np
import pandas as pd

from rootunroot.errors import InputError

from .history import FEWEST_DAYS, History
from .model import fit_days

METHODS = ("this model", "weekday mean", "same day last week")

_FEWEST_TRAINING_DAYS = FEWEST_DAYS + 5
_FEWEST_TESTED_DAYS = 5


def backtest(
    table: pd.DataFrame, days: int = 64, window: int = 100, level: float = 0.95
) -> pd.DataFrame:
    """A row a method, over the last `days` open days, each forecast from the `window` before it.

    RMSE is the mean over days of the error in an interval. WAPE and bias are shares of the calls.
    The Poisson floor is the RMSE that would remain if the true rates were known.
    """
    history = History.of(table)
    dates = pd.DatetimeIndex(history.days.astype("datetime64[D]"))
    first = max(_FEWEST_TRAINING_DAYS, len(dates) - days)
    if len(dates) - first < min(_FEWEST_TESTED_DAYS, days):
        needed = _FEWEST_TRAINING_DAYS + _FEWEST_TESTED_DAYS
        raise InputError(
            f"A backtest needs at least {needed} open days, and there are {len(dates)}."
        )
    counts, weekdays = history.counts, dates.day_of_week.to_numpy()
    calendar = pd.DataFrame(counts, dates, history.intervals).asfreq("D")
    forecasts, inside = [], []
    for today in range(first, len(dates)):
        start = max(today - window, 0)
        ours = fit_days(calendar[dates[start] : dates[today] - pd.Timedelta(days=1)]).forecast(
            dates[today], level
        )
        alike = pd.DataFrame(counts[start:today][weekdays[start:today] == weekdays[today]]).reindex(
            columns=range(counts.shape[1])
        )
        last = alike.ffill().iloc[-1] if len(alike) else alike.mean()
        forecasts.append(
            [ours["mean"].to_numpy(), alike.mean().fillna(0).to_numpy(), last.fillna(0).to_numpy()]
        )
        inside.append(
            (ours["lower"].to_numpy() <= counts[today])
            & (counts[today] <= ours["upper"].to_numpy())
        )

    actual = counts[first:]
    errors = np.swapaxes(forecasts, 0, 1) - actual
    scores = {
        "rmse": np.sqrt(np.nanmean(errors**2, axis=2)).mean(axis=1),
        "wape": np.nansum(np.abs(errors), axis=(1, 2)) / np.nansum(actual),
        "bias": np.nansum(errors, axis=(1, 2)) / np.nansum(actual),
        "coverage": [np.array(inside)[np.isfinite(actual)].mean(), np.nan, np.nan],
    }
    frame = pd.DataFrame(scores, pd.Index(METHODS, name="method"))
    frame.loc["Poisson floor", "rmse"] = np.sqrt(np.nanmean(actual, axis=1)).mean()
    return frame.assign(days=len(actual))
