"""Short ways to make calls, and to see what the reader makes of a table."""

import re

import numpy as np
import pandas as pd
import pytest

import rootunroot as ru

MONDAY = pd.Timestamp("2025-03-03")


def times(rng, n, days=14, hours=(8, 20), unit="s"):
    seconds = 86_400 * rng.integers(0, days, n) + rng.integers(3600 * hours[0], 3600 * hours[1], n)
    return (MONDAY + pd.to_timedelta(np.sort(seconds), unit="s")).floor(unit)


def slots(days=14, minutes=30, hours=(8, 20)):
    starts = np.arange(60 * hours[0], 60 * hours[1], minutes) + 1440 * np.arange(days)[:, None]
    return MONDAY + pd.to_timedelta(starts.ravel(), unit="min")


def demand(rng, starts, peak=50):
    return rng.poisson(peak * (0.3 + np.sin(np.pi * starts.hour / 24) ** 4))


def total(source, **options):
    receipt = ru.read_arrivals(source, **options).receipt
    assert receipt.rows == receipt.used + receipt.merged + receipt.skipped
    return receipt.arrivals


def offered_totals(source, **options):
    """The totals on a question's answers, each checked against what that answer then gives."""
    with pytest.raises(ru.Question) as asked:
        ru.read_arrivals(source, **options)
    totals = []
    for label, keywords in asked.value.answers.items():
        totals.append(int(re.findall(r"([\d,]+) arrivals", label)[-1].replace(",", "")))
        assert round(total(source, **options, **keywords)) == totals[-1]
    return totals
