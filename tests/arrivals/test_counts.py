"""Reports are told from logs, and the right column is counted."""

import numpy as np
import pandas as pd
import pytest

import rootunroot as ru
from rootunroot.arrivals.guessing import excerpt
from tests.exports.reading import MONDAY, demand, offered_totals, slots, times, total

STARTS = slots()


def report(**columns):
    return pd.DataFrame({"start": STARTS, **columns})


def by_queue(**queues):
    return pd.concat([report(queue=name, calls=calls) for name, calls in queues.items()])


@pytest.mark.parametrize("n", [400, 20_000])
@pytest.mark.parametrize("name", ["calls", "puhelut"])
def test_the_manuals_warehouse_query(rng, n, name):
    queues = rng.choice(list("ABC"), n, p=[0.7, 0.25, 0.05])
    log = pd.DataFrame({"start": times(rng, n, days=2, unit="min"), "queue": queues})
    assert total(log.value_counts().reset_index(name=name)) == n


def test_series_with_numbers_for_names_in_any_order(rng):
    sensors = [
        report(sensor=100 + i, zone=i % 3, lukema=demand(rng, STARTS, 1 + 3 * i)) for i in range(12)
    ]
    table = pd.concat(sensors).query("lukema > 0").sample(frac=1, random_state=1)
    assert total(table) == table.lukema.sum()


@pytest.mark.parametrize("unit", ["min", "15min", "h", "D"])
def test_a_rounded_log_is_no_report(rng, unit):
    n = 900
    numbers = {"Talk": rng.integers(2, 9, n), "Vehicle count": 1 + rng.poisson(0.8, n)}
    money = rng.gamma(2, 9, n).round(2)
    assert total(pd.DataFrame({"at": times(rng, n, unit=unit), **numbers, "Total": money})) == n


def test_taxis_take_a_slot_each_and_are_no_series(rng):
    starts = slots(minutes=15)
    is_hired = rng.random((30, len(starts))) < 0.45
    taxi, slot = np.nonzero(is_hired)
    trips = {"Trip ID": [f"t{i}" for i in range(len(slot))], "Taxi": [f"x{i}" for i in taxi]}
    numbers = {
        "Trip Total": rng.gamma(2, 9, len(slot)).round(2),
        "pax": 1 + rng.poisson(1, len(slot)),
    }
    assert total(pd.DataFrame({"at": starts[slot], **trips, **numbers})) == len(slot)


@pytest.mark.parametrize("missing", [-1, 9999, "", 1e308])
def test_a_stand_in_for_a_count_is_skipped(rng, missing):
    calls = demand(rng, STARTS)
    assert total(report(x=[missing, *calls[1:]])) == calls[1:].sum()


def test_counts_that_are_not_whole(rng):
    calls = (demand(rng, STARTS) * 1.07).round(1)
    assert total(report(calls=calls)) == pytest.approx(calls.sum())


@pytest.mark.parametrize("mean", [1010, 4000])
def test_points_that_mark_thousands(rng, mean):
    calls = rng.poisson(mean, len(STARTS))
    assert total(report(x=[f"{n:,}".replace(",", ".") for n in calls])) == calls.sum()


def test_three_decimals_are_asked_about(rng):
    means = 5 + demand(rng, STARTS) + rng.random(len(STARTS))
    thousands, decimals = offered_totals(report(calls=[f"{mean:.3f}" for mean in means]))
    assert (thousands, decimals) == pytest.approx((1000 * means.sum(), means.sum()), rel=1e-3)


def test_staff_weather_and_outcomes_are_not_the_count(rng):
    calls = demand(rng, STARTS)
    decoys = {
        "total_agents": rng.poisson(9, len(calls)),
        "Calls answered": rng.binomial(calls, 0.9),
    }
    assert total(report(**decoys, a=10 + STARTS.day, b=STARTS.hour, tarjotut=calls)) == calls.sum()


def test_a_total_beside_its_parts(rng):
    parts = {name: demand(rng, STARTS) for name in ("p", "q", "r")}
    assert total(report(**parts, s=sum(parts.values()))) == sum(parts.values()).sum()


def test_parts_without_a_total_can_be_added(rng):
    answered, lost = demand(rng, STARTS), rng.poisson(4, len(STARTS))
    totals = offered_totals(report(**{"ACD Calls": answered, "Aban Calls": lost}))
    assert totals == [answered.sum(), lost.sum(), answered.sum() + lost.sum(), len(STARTS)]


@pytest.mark.parametrize("label", ["All queues", "Kaikki", None])
def test_rows_that_add_up_the_others(rng, label):
    a, b = demand(rng, STARTS), demand(rng, STARTS, 3)
    table = pd.concat([by_queue(a=a, b=b), report(queue=label, calls=a + b)])
    assert total(table) == (a + b).sum()


def test_totals_at_two_levels(rng):
    a, b, c = (demand(rng, STARTS) for _ in range(3))
    totals = {"North total": a + b, "South total": c, "Company total": a + b + c}
    assert total(by_queue(a=a, b=b, c=c, **totals)) == (a + b + c).sum()


def test_a_total_of_more_than_the_rows_shown_is_asked_about(rng):
    a, b = demand(rng, STARTS), demand(rng, STARTS)
    totals = offered_totals(by_queue(a=a, b=b, **{"All lines": 2 * a + b}))
    assert totals == [(2 * a + b).sum(), (a + b).sum(), (3 * a + 2 * b).sum()]


def test_a_row_for_each_measure(rng):
    calls = demand(rng, STARTS)
    measures = {"Offered": calls, "Answered": calls - calls // 9, "AHT": 200 + calls}
    assert offered_totals(by_queue(**measures))[0] == calls.sum()


def test_a_count_repeated_for_each_kind_of_weather(rng):
    calls = demand(rng, STARTS, 900)
    table = report(weather="rain", traffic_volume=calls)
    assert total(pd.concat([table, table[::4].assign(weather="mist")])) == calls.sum()


def test_turnstiles(rng):
    """Two labels name a counter. One is reset, one replaced, and one runs backwards."""
    tables, entries = [], 0
    for number in range(24):
        at = slots(7, 240, (0, 24)) + pd.Timedelta(hours=number // 4 % 3)
        rises = demand(rng, at, 300)[:-1]
        readings = rng.integers(10**6, 10**8) + np.append(0, rises.cumsum())
        entries += rises.sum()
        if number == 5:
            readings[20:] -= readings[19]
        elif number == 6:
            readings[20:] += 10**9
            entries -= rises[19]
        elif number == 7:
            readings = 10**9 - readings
        labels = {"C/A": f"A{number // 4}", "SCP": f"0-{number % 4}", "DESC": "REGULAR"}
        table = pd.DataFrame({**labels, "at": at, "ENTRIES": readings, "EXITS": readings // 2})
        audits = table.iloc[3:6].assign(DESC="RECOVR AUD")
        tables += [table, audits] if number > 7 else [table]
    arrivals = ru.read_arrivals(pd.concat(tables))
    assert (arrivals.receipt.count, arrivals.receipt.arrivals) == ("ENTRIES", entries)


def test_a_meters_rise_belongs_to_the_interval_before_it(rng):
    starts = slots(3, 60, (0, 24))
    calls = demand(rng, starts)
    meter = pd.DataFrame({"at": starts, "reading": 5000 + calls.cumsum() - calls})
    np.testing.assert_array_equal(
        ru.read_arrivals(meter).table(60).to_numpy().ravel()[:-1], calls[:-1]
    )
    assert total(meter, cumulative=False) == meter.reading.sum()


def test_totals_that_restart_daily_are_asked_about(rng):
    calls = demand(rng, STARTS)
    so_far = calls.reshape(14, -1).cumsum(axis=1).ravel()
    assert offered_totals(report(calls=so_far)) == [calls.sum(), so_far.sum()]
    assert total(report(**{"Calls so far": so_far})) == calls.sum()


def test_intervals_stamped_a_little_late(rng):
    calls = demand(rng, STARTS)
    late = STARTS + pd.to_timedelta(rng.integers(0, 9, len(STARTS)), unit="s")
    table = ru.read_arrivals(pd.DataFrame({"at": late, "x": calls})).table(30)
    np.testing.assert_array_equal(table.to_numpy().ravel(), calls)


def test_a_series_that_passes_through_1970(rng):
    days, births = pd.date_range("1969-12-01", periods=60), rng.poisson(300, 60)
    assert total(pd.DataFrame({"day": days, "births": births})) == births.sum()


def test_monthly_counts(rng):
    counts = rng.poisson(500, 36)
    months = pd.date_range(MONDAY, periods=36, freq="MS")
    assert total(pd.DataFrame({"month": months, "x": counts})) == counts.sum()


def test_cumulative_needs_counts(rng):
    with pytest.raises(ru.InputError, match="needs a column of counts"):
        ru.read_arrivals(pd.DataFrame({"at": times(rng, 50)}), cumulative=True)


def test_rows_sent_twice(rng):
    table = by_queue(a=demand(rng, STARTS), b=demand(rng, STARTS))
    assert total(pd.concat([table, table[::9]])) == table.calls.sum()


def test_a_total_that_comes_after_the_excerpt(rng, monkeypatch):
    monkeypatch.setattr(excerpt, "_MOST_ROWS", 1000)
    starts = slots(days=50)
    a, b = demand(rng, starts), demand(rng, starts)
    rows = {"at": np.tile(starts, 3), "line": np.repeat(list("pqr"), len(a))}
    assert total(pd.DataFrame({**rows, "calls": np.r_[a, b, a + b]})) == (a + b).sum()


def test_counts_of_plain_numbers_are_never_guessed():
    table = pd.DataFrame({"height": [150, 171, 163, 188], "n": [4, 9, 7, 1]})
    receipt = ru.read_arrivals(table, count="n").receipt
    assert (receipt.time, receipt.count) == (["height"], "n")
    assert ru.read_arrivals(table, time="height").receipt.count is None
