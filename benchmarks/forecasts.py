"""Forecasts of real series 1 to 28 days ahead, against Chronos-2 and the four-week mean"""

import time
from pathlib import Path

import numpy as np
import pandas as pd

import rootunroot as ru

from . import chronos_peer
from .measure import print_table
from .real_series import DATA, Series, real_series

_LEVEL = 0.8
_HEADER = [
    *("RMSE", "x Chronos-2", "x four-week mean", "without holidays, x Chronos-2"),
    *("80% ranges held", "ms", "times faster"),
]


def _open_days(series: Series, table: pd.DataFrame) -> pd.DataFrame:
    """Chronos does best without the weekdays that are always closed."""
    return table[table.index.day_of_week.isin(series.table.dropna(how="all").index.day_of_week)]


def _asked(series: Series) -> list[Path]:
    return [
        chronos_peer.ask(_open_days(series, past).to_numpy().ravel(), _open_days(series, then).size)
        for past, then in series.splits()
    ]


def _ours(past: pd.DataFrame, dates: pd.DatetimeIndex, holidays: str | None) -> np.ndarray:
    """The mean, lower and upper of each day and interval."""
    model = ru.fit_days(past, holidays=holidays)
    return np.stack([model.forecast(date, _LEVEL).to_numpy() for date in dates]).transpose(2, 0, 1)


def _four_week_mean(past: pd.DataFrame, dates: pd.DatetimeIndex) -> np.ndarray:
    past = past.dropna(how="all")
    last = past.groupby(past.index.day_of_week).tail(4)
    return last.groupby(last.index.day_of_week).mean().loc[dates.day_of_week].to_numpy()


def _row(series: Series) -> list:
    squares = []
    held = []
    seconds = []
    for (past, then), answer in zip(series.splits(), _asked(series), strict=True):
        then = _open_days(series, then)
        chronos = np.load(answer)
        actual = then.to_numpy()
        unaided = _ours(past, then.index, None)[0]
        start = time.process_time()
        mean, lower, upper = _ours(past, then.index, series.holidays)
        seconds.append([time.process_time() - start, chronos["seconds"]])
        peer = np.maximum(chronos["deciles"].mean(axis=1), 0).reshape(actual.shape)
        forecasts = (mean, peer, _four_week_mean(past, then.index), unaided)
        squares.append([np.nanmean((forecast - actual) ** 2) for forecast in forecasts])
        held.append(((lower.round() <= actual) & (actual <= upper.round()))[np.isfinite(actual)])
    ours, peer, rule, unaided = np.sqrt(np.mean(squares, axis=0))
    our_time, peer_time = np.median(seconds, axis=0)
    ratios = [peer / ours, rule / ours, peer / unaided]
    coverage = np.concatenate(held).mean()
    return [series.name, ours, *ratios, coverage, 1000 * our_time, peer_time / our_time]


def main() -> None:
    every = real_series()
    for series in every:
        _asked(series)
    chronos_peer.answer_all()
    for is_tuning, title in ((True, "Used in choosing constants"), (False, "Only reported")):
        rows = [_row(series) for series in every if series.is_tuning == is_tuning]
        means = np.exp(np.log([row[2:] for row in rows]).mean(axis=0))
        print_table([title, *_HEADER], [*rows, ["geometric mean", "", *means]])
        print()
    if DATA.is_dir():
        table = ru.read_arrivals(DATA / "us_bank_5min_2003/bank_calls_wide.csv").table(5)
        scores = ru.backtest(table)[["mean_daily_rmse", "rmse", "coverage"]]
        rows = ([method, *(f"{x:.2f}" for x in row)] for method, *row in scores.itertuples())
        print_table(["US bank, 5 minutes, a day ahead", *scores.columns], rows)
