"""Counts under filters, against pandas on the rows themselves."""

import numpy as np
import pandas as pd
import pytest

import rootunroot as ru
from rootunroot.teaching.simulate import call_log

QUEUES = ["Billing", "Support", "Sales"]


@pytest.mark.parametrize("ahead", [False, True])
def test_random_filters_keep_the_same_rows_as_pandas(rng, ahead):
    log = call_log(days=20, volume=0.4)
    whole = ru.read_arrivals(log)
    if ahead:
        whole.rows.count_ahead("queue")
    for _ in range(25):
        start, end = rng.integers(0, 96, 2) / 4
        weekdays = rng.choice(7, rng.integers(1, 8), replace=False).tolist()
        queues = rng.choice(QUEUES, rng.integers(1, 4), replace=False).tolist()
        part = whole.select(hours=(start, end), weekdays=weekdays, where={"queue": queues})

        shifted = log["call time"] - pd.Timedelta(hours=start)
        is_open = shifted - shifted.dt.normalize() < pd.Timedelta(hours=(end - start) % 24 or 24)
        is_kept = is_open & shifted.dt.day_of_week.isin(weekdays) & log["queue"].isin(queues)
        kept = log["call time"][is_kept]
        receipt = part.receipt
        assert (receipt.used, receipt.skipped) == (len(kept), len(log) - len(kept))
        assert receipt.per_hour == np.bincount(kept.dt.hour, minlength=24).tolist()
        if len(kept):
            assert (receipt.first, receipt.last) == (kept.min().isoformat(), kept.max().isoformat())
            assert part.select(axis="week").scatter(50).total == len(kept)


def test_a_call_in_two_queues_counts_once_after_counting_ahead():
    log = call_log(days=3).rename(lambda row: row + 1).reset_index(names="call id")
    arrivals = ru.read_arrivals(pd.concat([log, log.assign(queue="Overflow")]), id="call id")
    arrivals.rows.count_ahead("queue")
    assert arrivals.select(where={"queue": [*QUEUES, "Overflow"]}).receipt.arrivals == len(log)
    assert arrivals.select(where={"queue": "Overflow"}).receipt.arrivals == len(log)
