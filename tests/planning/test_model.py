import numpy as np
import pandas as pd
import pytest

import rootunroot as ru

LABELS = [f"{8 + k // 2:02d}:{30 * (k % 2):02d}" for k in range(24)]
SHAPE = 60 * (1.2 + np.sin(np.arange(24) / 5))
LEVELS = np.array([1.4, 1, 1, 1, 0.9, 0.5, 0])


def simulated(rng, days=140, scale=1.0, day_deviation=0.1):
    """Closed on Sundays and on Saturday afternoons, with a volume that persists from day to day."""
    dates, volume = pd.date_range("2026-01-05", periods=days), np.zeros(days)
    for day in range(1, days):
        volume[day] = 0.6 * volume[day - 1] + 0.8 * day_deviation * rng.normal()
    rates = scale * np.outer(LEVELS[dates.day_of_week] * np.exp(volume), SHAPE)
    rates[dates.day_of_week == 5, 12:] = 0
    table = pd.DataFrame(rng.poisson(rates).astype(float), dates, LABELS)
    table[dates.day_of_week == 6] = np.nan
    return table


@pytest.mark.parametrize("scale", [0.05, 1, 20])
def test_ranges_cover_and_the_weekday_mean_is_not_better(rng, scale):
    scores = ru.backtest(simulated(rng, 220, scale), days=100)
    assert 0.915 < scores.loc["this model", "coverage"] < 0.985
    assert abs(scores.loc["this model", "bias"]) < 0.03
    assert scores.loc["this model", "rmse"] < scores.loc["weekday mean", "rmse"] * (
        0.95 if scale > 1 else 1
    )


def test_daily_totals_are_covered_a_week_ahead(rng):
    inside = []
    for _ in range(40):
        table = simulated(rng, 76)
        model = ru.fit_days(table[:70])
        for date, counts in table[70:].iterrows():
            total = model.total(date)
            assert total["mean"] == pytest.approx(model.forecast(date)["mean"].sum())
            inside.append(total["lower"] <= counts.sum() <= total["upper"])
    assert 0.88 < np.mean(inside) < 0.995


def test_closed_hours_and_days_forecast_zero(rng):
    model = ru.fit_days(simulated(rng))
    saturday = model.forecast("2026-05-30")
    assert (saturday["mean"][:12] > 20).all()
    assert not saturday[12:].to_numpy().any()
    assert not model.forecast("2026-05-31").to_numpy().any()
    assert not model.total("2026-05-27", closed=["2026-05-27"]).any()


def test_the_day_after_a_holiday_is_like_a_monday(rng):
    table = simulated(rng, 141, day_deviation=0.01)
    table.iloc[-1] = np.nan
    tuesday = ru.fit_days(table).total("2026-05-26")["mean"]
    assert tuesday == pytest.approx(1.4 * SHAPE.sum(), rel=0.04)
    assert ru.fit_days(table[:-1]).total("2026-05-26")["mean"] == pytest.approx(
        SHAPE.sum(), rel=0.04
    )


def test_the_morning_updates_the_afternoon(rng):
    model = ru.fit_days(simulated(rng))
    usual = model.forecast("2026-05-25")
    updated = model.forecast("2026-05-25", so_far=(1.25 * usual["mean"][:8]).round())
    assert (updated["mean"] / usual["mean"])[8:].mean() == pytest.approx(1.22, abs=0.05)
    assert (
        (updated["upper"] - updated["lower"]) / updated["mean"]
        < (usual["upper"] - usual["lower"]) / usual["mean"]
    ).all()


def test_outages_and_surges_are_listed_and_do_not_bend_the_fit(rng):
    table = simulated(rng)
    spoiled = table.copy()
    spoiled.iloc[135] *= 3
    spoiled.iloc[100, 10] = 0
    clean, model = ru.fit_days(table), ru.fit_days(spoiled)
    found = model.unusual.set_index(["date", "interval"])
    assert found.loc[(table.index[135], "all day"), "seen"] == spoiled.iloc[135].sum()
    assert found.loc[(table.index[100], "13:00"), "expected"] > 80
    assert len(found) <= 3
    np.testing.assert_allclose(model.shapes, clean.shapes, rtol=0.05)


def test_the_variance_is_split_as_it_was_made(rng):
    variance = ru.fit_days(simulated(rng, 350, day_deviation=0.2)).variance
    assert variance["poisson"] == pytest.approx(0.25, abs=0.005)
    assert variance["day"] == pytest.approx(0.01 * 0.9 * SHAPE.mean(), rel=0.35)
    assert variance["shape"] < 0.03


def test_a_backtest_never_sees_the_future(rng):
    table = simulated(rng, 62)
    by_hand = [
        ru.fit_days(table[:day]).forecast(table.index[day])["mean"] - table.iloc[day]
        for day in range(57, 62)
    ]
    by_hand[-1] = by_hand[-1][:12]  # A Saturday, whose closed afternoon is not scored.
    scores = ru.backtest(table, days=5).loc["this model"]
    assert scores["rmse"] == pytest.approx(np.sqrt(np.mean(np.concatenate(by_hand) ** 2)))
    daily = [np.sqrt(np.mean(errors**2)) for errors in by_hand]
    assert scores["mean_daily_rmse"] == pytest.approx(np.mean(daily))


def test_too_little_history_says_how_much_is_needed(rng):
    with pytest.raises(ValueError, match=r"two weeks .* There are 6 open days"):
        ru.fit_days(simulated(rng, 7))
    with pytest.raises(ValueError, match="at least 20 open days"):
        ru.backtest(simulated(rng, 21))
    assert ru.fit_days(simulated(rng, 14)).total("2026-01-19")["mean"] > SHAPE.sum()


def test_the_us_bank(real_data):
    scores = ru.backtest(
        ru.read_arrivals(real_data / "us_bank_5min_2003/bank_calls_wide.csv").table(5)
    )
    others = scores.loc[["weekday mean", "same day last week", "Poisson floor"], "mean_daily_rmse"]
    assert others.tolist() == pytest.approx([20.9, 28.4, 13.9], abs=0.1)
    assert scores.loc["this model", "mean_daily_rmse"] <= 17.6
    assert 0.93 <= scores.loc["this model", "coverage"] <= 0.97


def test_the_technion_bank(real_data):
    scores = ru.backtest(
        ru.read_arrivals(real_data / "technion_6min_1999/counts_wide.csv").table(30)
    )
    assert scores.loc["this model", "rmse"] < 0.9 * scores.loc["weekday mean", "rmse"]
