"""Backtests on real counts, and the time to fit and forecast against statsmodels' MSTL"""

from pathlib import Path

import numpy as np
import pandas as pd
from statsmodels.tsa.seasonal import MSTL

import rootunroot as ru
from rootunroot.teaching.simulate import call_log

from .measure import median_ms, print_table

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
FILES = {"us_bank_5min_2003/bank_calls_wide.csv": 5, "technion_6min_1999/counts_wide.csv": 30}


def main() -> None:
    for name, minutes in FILES.items() if DATA.is_dir() else ():
        scores = ru.backtest(ru.read_arrivals(DATA / name).table(minutes)).drop(columns="days")
        print_table(
            [name, *scores.columns], ([m, f"{r[0]:.2f}", *r[1:]] for m, *r in scores.itertuples())
        )
        print()
    arrivals = ru.read_arrivals(
        call_log(days=140, volume=30), hours="07:00-21:05", weekdays="mon-fri"
    )
    table = arrivals.table(5)
    tomorrow, series = table.index[-1] + pd.offsets.BDay(), np.sqrt(table.to_numpy().ravel())
    peer, ours = median_ms(
        lambda: MSTL(series, periods=(169, 845)).fit(),
        lambda: ru.fit_days(table).forecast(tomorrow),
        rounds=1,
    )
    print_table(
        ["days x intervals", "MSTL, ms", "fit and forecast, ms", "times faster"],
        [["{} x {}".format(*table.shape), peer, ours, peer / ours]],
    )
