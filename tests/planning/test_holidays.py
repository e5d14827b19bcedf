import holidays
import numpy as np
import pandas as pd
import pytest

import rootunroot as ru
from tests.planning.counts import counts, usual

US = holidays.country_holidays("US", years=range(2025, 2029))


def on_holidays(table, shift=0):
    return np.array([date - pd.Timedelta(days=shift) in US for date in table.index])


@pytest.mark.parametrize("factor", [1, 0.6, 1.4])
def test_a_new_holiday_is_like_those_on_which_it_was_open(rng, factor):
    table = counts(rng, usual(273))
    table[on_holidays(table)] = (factor * table[on_holidays(table)]).round()
    table.loc["2025-07-04"] = 0
    columbus_day = ru.fit_days(table, holidays="US").total("2025-10-13")
    assert columbus_day["mean"] == pytest.approx(1200 * factor, rel=0.1)


def test_only_a_holiday_that_was_itself_closed_is_closed(rng):
    table = counts(rng, usual(273))
    table[on_holidays(table)] = np.nan
    model = ru.fit_days(table, holidays="US")
    new, monday = model.total("2025-10-13"), model.total("2025-10-20")
    assert new["mean"] == pytest.approx(monday["mean"], rel=0.05)
    assert new["upper"] - new["lower"] > 3 * (monday["upper"] - monday["lower"])
    assert not model.total("2026-01-19").any()


def test_a_holiday_that_was_left_out_was_not_closed(rng):
    model = ru.fit_days(counts(rng, usual(273)), "US", without=["2025-01-20"])
    assert model.total("2026-01-19")["mean"] > 1000


def test_eves_keep_their_half_day_and_days_after_their_rush(rng):
    table = counts(rng, usual(273))
    table.iloc[on_holidays(table, -1), 6:] = 0
    table[on_holidays(table, 1)] = (1.5 * table[on_holidays(table, 1)]).round()
    model = ru.fit_days(table, holidays="US")
    eve, ordinary = (model.forecast(date)["mean"] for date in ("2025-11-26", "2025-11-19"))
    assert eve[:6].sum() == pytest.approx(ordinary[:6].sum(), rel=0.12)
    assert eve[6:].sum() < 0.1 * ordinary[6:].sum()
    assert model.total("2025-11-12")["mean"] == pytest.approx(1500, rel=0.1)
    assert "Day after Memorial Day: " in "".join(model.unusual["why"])


@pytest.mark.parametrize("region", ["US", None])
def test_each_holiday_leans_on_itself_in_past_years(rng, region):
    table = counts(rng, usual(1390))
    for name in ("Christmas Day", "Thanksgiving Day", "Martin Luther King Jr. Day"):
        is_it = np.array([US.get(date) == name for date in table.index])
        table[is_it] = (0.2 * table[is_it]).round()
    table[table.index.strftime("%m-%d") == "01-01"] = np.nan
    model = ru.fit_days(table, holidays=region)
    assert model.total("2028-12-25")["mean"] == pytest.approx(0.2 * 1200, rel=0.25)
    assert model.total("2029-01-15")["mean"] == pytest.approx(0.2 * 1200, rel=0.25)
    assert not model.total("2029-01-01").any()
    # In each past year, the fourth Thursday of November was also its last.
    assert model.total("2028-11-30")["mean"] == pytest.approx(1000, rel=0.1)
    assert model.total("2029-02-19")["mean"] == pytest.approx(1200, rel=0.1)


def test_a_billing_day_comes_round_each_month(rng):
    table = counts(rng, usual(182))
    table[table.index.day == 17] *= 2
    model = ru.fit_days(table)
    assert model.total("2025-07-17")["mean"] == pytest.approx(2000, rel=0.1)
    assert model.total("2025-07-22")["mean"] == pytest.approx(1000, rel=0.06)


@pytest.mark.parametrize("region", ["Atlantis", 5, ["2025-01-01"]])
def test_an_unknown_region_is_refused(rng, region):
    with pytest.raises(ru.InputError) as caught:
        ru.fit_days(counts(rng, usual(28)), holidays=region)
    assert caught.value.field == "holidays"


def test_the_us_bank_is_open_on_columbus_day(real_data):
    file = real_data / "us_bank_5min_2003/bank_calls_wide.csv"
    outlook = ru.forecast(ru.read_arrivals(file, holidays="US", until="2003-10-03"), days=10)
    assert outlook.totals()["mean"].iloc[-1] == pytest.approx(35_300, rel=0.05)
    assert list(outlook.unseen_holidays.values()) == ["Columbus Day"]


def test_the_technion_bank_is_quiet_on_the_eve_of_yom_kippur(real_data):
    table = ru.read_arrivals(real_data / "technion_6min_1999/counts_wide.csv").table(30)
    eve = ru.fit_days(table[:"1999-08-31"], holidays="IL").total("1999-09-19")
    assert eve["lower"] < table.loc["1999-09-19"].sum() < eve["mean"] < 700
