"""The forecast's numerical routines, against independent references, and odd tables."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.signal import lfilter

import rootunroot as ru
from rootunroot.planning.forecast.fitting.drift import Chance, Drift, DriftPrior
from rootunroot.planning.forecast.ranges import count_quantile, count_range

PRIOR = DriftPrior(shares=(0.1, 0.1, 0.1, 0.1), strength=0.7, days=60)


def distribution(mean, dispersion):
    if dispersion == 1:
        return stats.poisson(mean)
    return stats.nbinom(mean / (dispersion - 1), 1 / dispersion)


@pytest.mark.parametrize("dispersion", [1, 1.5, 4])
def test_quantiles_and_ranges_agree_with_scipy(dispersion):
    means = np.geomspace(0.05, 5000, 200)
    exact = distribution(means, dispersion)
    for share in (0.1, 0.9):
        errors = count_quantile(means, dispersion * means, share) - exact.ppf(share)
        assert np.abs(errors).max() <= 1
        assert np.mean(errors == 0) > 0.9
    lower, upper = count_range(means, dispersion * means, 0.8)
    held = exact.cdf(np.floor(upper)) - exact.cdf(np.ceil(lower) - 1)
    assert held[means > 0.3].mean() == pytest.approx(0.8, abs=0.02)
    assert held.min() > 0.65


def test_the_drifts_variances_are_found_across_gaps(rng):
    carry = np.exp(-1 / 14)
    slow = lfilter([np.sqrt(1 - carry**2)], [1, -carry], rng.normal(size=(700, 12)), axis=0)
    is_seen = (np.arange(700) % 7 < 5) & (rng.random(700) < 0.9)
    drift = Drift.of(
        slow + 2 * rng.normal(size=slow.shape), is_seen * 1.0, [0, 12], Chance(4, 100), PRIOR
    )
    assert drift.white[0] == pytest.approx(4, rel=0.1)
    assert drift.parts.sum() == pytest.approx(1, rel=0.3)
    assert drift.parts.argmax() == 1


def test_the_drifts_forecast_is_the_conditional_mean(rng):
    values, precision = rng.normal(size=(50, 2)).cumsum(axis=0), rng.uniform(0.2, 2, 50)
    precision[[7, 30, 49]] = 0
    drift = Drift.of(values, precision, [0, 2], Chance(1, 100), PRIOR)
    days = np.append(np.flatnonzero(precision), 49 + 6)
    lags = np.abs(days[:, None] - days)
    kernels = [np.exp(-lags / memory) for memory in (2, 14, 150, 70)]
    kernels[-1] *= lags % 7 == 0
    joint = np.tensordot(drift.parts[0], kernels, 1)
    gain = np.linalg.solve(
        joint[:-1, :-1] + np.diag(drift.white / precision[days[:-1]]), joint[-1, :-1]
    )
    mean, variance = drift.ahead(np.array([6]))
    np.testing.assert_allclose(mean[0], gain @ values[days[:-1]])
    assert variance[0, 0] == pytest.approx(joint[-1, -1] - gain @ joint[-1, :-1])


def odd_table(seed):
    """Any size and scale, with gaps, bursts, closures and days that never vary."""
    rng = np.random.default_rng(seed)
    days, intervals = rng.choice([12, 15, 23, 60, 400]), rng.choice([1, 2, 5, 24])
    rates = np.outer(rng.lognormal(0, rng.choice([0, 0.2, 2]), days), rng.gamma(0.7, 1, intervals))
    rates *= 10 ** rng.uniform(-1, 6)
    cells = np.ceil(rates) if rng.random() < 0.2 else rng.poisson(rates).astype(float)
    blank = rng.choice([0, np.nan])
    cells[rng.random(cells.shape) < rng.choice([0, 0.05, 0.5])] = blank
    cells[rng.random(days) < rng.choice([0, 0.3])] = blank
    cells[(rng.random(7) < rng.choice([0, 0.4]))[np.arange(days) % 7]] = blank
    start = rng.integers(days)
    cells[start : start + rng.choice([0, 9, 40]), rng.integers(intervals) :] = blank
    return pd.DataFrame(cells, pd.date_range("2024-12-10", periods=days))


def check_table(seed):
    table = odd_table(seed)
    try:
        model = ru.fit_days(table, holidays=[None, "US", "JP"][seed % 3])
    except ru.InputError as error:
        assert "history" in str(error)
        return
    for ahead in (1, 2, 9, 24, 90):
        date = table.index[-1] + pd.Timedelta(days=ahead)
        so_far = table.iloc[0, :2].dropna() if ahead == 2 else None
        mean, lower, upper = model.forecast(date, so_far=so_far).to_numpy().T
        assert np.isfinite(upper).all()
        assert ((lower >= 0) & (lower <= mean) & (mean <= upper)).all()
        assert mean.sum() <= 20 * table.sum(axis=1).max()
        assert model.total(date, so_far=so_far)["mean"] == pytest.approx(mean.sum())
    assert np.isfinite(model.variance).all()
    assert len(model.residuals) == len(model.expected)
    assert "intervals" in repr(model)


@pytest.mark.slow
@given(st.integers(0, 10**6))
def test_any_table_gives_a_sound_forecast_or_asks_for_more_history(seed):
    check_table(seed)
