"""Simulated counts whose truth is known."""

import numpy as np
import pandas as pd

import rootunroot as ru

MONDAY = pd.Timestamp("2025-01-06")
HOURS = [f"{hour:02}:00" for hour in range(8, 20)]
SHARES = (1.2 + np.sin(np.arange(12) / 2.5)) / (1.2 + np.sin(np.arange(12) / 2.5)).sum()
WEEK = np.array([1.2, 1, 1, 1, 0.9, 0.5, 0.4])


def day(number):
    return MONDAY + pd.Timedelta(days=number)


def usual(days, level=1000):
    """Each day's mean, from a Monday on."""
    return level * WEEK[np.arange(days) % 7]


def counts(rng, volumes, deviation=0.05):
    """Hourly counts on days of these mean volumes."""
    volumes = volumes * rng.lognormal(-(deviation**2) / 2, deviation, len(volumes))
    dates = pd.date_range(MONDAY, periods=len(volumes))
    return pd.DataFrame(rng.poisson(np.outer(volumes, SHARES)).astype(float), dates, HOURS)


def report(table, **options):
    """The table, read back as a report of intervals."""
    cells = table.stack().dropna()
    starts = [f"{date:%Y-%m-%d} {clock}" for date, clock in cells.index]
    return ru.read_arrivals(
        pd.DataFrame({"start": starts, "calls": cells.to_numpy(int)}), **options
    )


def stamps(rng, days, per_day, opens=8, closes=20):
    """Arrivals, even over the opening hours."""
    numbers = np.repeat(np.arange(days), rng.poisson(per_day, days))
    hours = np.sort(24 * numbers + rng.uniform(opens, closes, len(numbers)))
    return pd.Series(MONDAY + pd.to_timedelta((3600 * hours).astype(int), unit="s"))
